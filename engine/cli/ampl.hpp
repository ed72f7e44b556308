#pragma once

// `gavel STUB -AMPL [NAME=VALUE]...`, by which AMPL, Pyomo and JuMP call a solver.

#include <filesystem>

#include "arguments.hpp"

namespace gavel::cli {

[[nodiscard]] bool is_ampl_call(const std::vector<std::string>& words);

/// Options also come from the variable `gavel_options`. `time_limit=5` is `--time-limit 5`.
[[nodiscard]] std::optional<Arguments> parse_ampl_call(const std::vector<std::string>& words);

/// Writes the .sol file that goes with `model_file`.
void write_answer(std::filesystem::path model_file, std::string_view answer);

}  // namespace gavel::cli
