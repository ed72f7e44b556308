#pragma once

#include <string_view>

#include "model/model.hpp"
#include "support/deadline.hpp"
#include "support/source.hpp"

namespace gavel {

/// Reads a JSON problem file. Throws `InputError` and `OutOfTime`.
[[nodiscard]] Model read_problem_file(Source source, const Deadline& deadline = {});

/// Gives a parameter the value of a constant expression. Throws `InputError`.
void set_parameter(Model& model, std::string_view name, std::string_view value);

}  // namespace gavel
