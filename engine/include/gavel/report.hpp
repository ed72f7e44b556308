#pragma once

#include <filesystem>
#include <string>

#include "gavel/sweep.hpp"

namespace gavel {

/// One page that needs nothing else. A result shows its convergence if it has a history.
[[nodiscard]] std::string to_html(const Problem& problem, const Result& result);
[[nodiscard]] std::string to_html(const Problem& problem, const Comparison& comparison);
[[nodiscard]] std::string to_html(const Problem& problem, const Sweep& sweep);

/// Throws `InputError` unless `save_report` could write there. Only a report is ever replaced.
void check_report_path(const std::filesystem::path& path);
void save_report(const std::filesystem::path& path, std::string_view page);

}  // namespace gavel
