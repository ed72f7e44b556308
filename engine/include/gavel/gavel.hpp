#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "gavel/black_box.hpp"  // IWYU pragma: export
#include "gavel/error.hpp"      // IWYU pragma: export
#include "gavel/expr.hpp"       // IWYU pragma: export
#include "gavel/options.hpp"    // IWYU pragma: export
#include "gavel/point.hpp"      // IWYU pragma: export
#include "gavel/problem.hpp"    // IWYU pragma: export
#include "gavel/report.hpp"     // IWYU pragma: export
#include "gavel/result.hpp"     // IWYU pragma: export
#include "gavel/sweep.hpp"      // IWYU pragma: export

namespace gavel {

/// Searches for a point, and reports one only once it is shown to meet the problem as written.
///
/// Finding none is an answer, `Verdict::unknown`. Throws `InputError` for reversed bounds or a bad
/// option, and `BackendError` if the back end cannot run. Here and below, the caller's rounding
/// mode neither matters nor changes.
[[nodiscard]] Result solve(const Problem& problem, const Options& options = {});

/// Decides rigorously whether `point` is a solution, and gives each constraint's margin.
[[nodiscard]] Evaluation evaluate(const Problem& problem, const Point& point);

/// Evaluates points on SIMD lanes, in floating point, which proves nothing. `points` holds one
/// after another, each with a value for every variable. Bounds play no part.
[[nodiscard]] Batch evaluate_batch(const Problem& problem, std::span<const double> points);

/// Runs `solve` on each back end that this machine has, each with the whole time limit.
[[nodiscard]] Comparison compare(const Problem& problem, const Options& options = {});

/// Checks a certificate that `solve` wrote, trusting nothing in it and nothing of the prover.
/// Throws `InputError` only if the file cannot be read or the problem's bounds are wrong.
/// Zero threads means every core. A stop request leaves the certificate not shown to hold.
[[nodiscard]] Verification verify(const Problem& problem, const std::filesystem::path& certificate,
                                  int threads = 0, const std::stop_token& stop = {});

/// One line of JSON, as the program prints it with `--json`.
[[nodiscard]] std::string to_json(const Result& result);
[[nodiscard]] std::string to_json(const Evaluation& evaluation);
[[nodiscard]] std::string to_json(const Comparison& comparison);
[[nodiscard]] std::string to_json(const Verification& verification);

/// The problem as a problem file, whatever it was read from.
[[nodiscard]] std::string to_json(const Problem& problem);

/// The point of a result for `problem`, as Wolfram Language rules with exact values.
[[nodiscard]] std::string to_wolfram(const Problem& problem, const Result& result);
/// The .sol file with which a solver answers an .nl file.
[[nodiscard]] std::string to_ampl(const Problem& problem, const Result& result);

/// The tables that the program prints without `--json`.
[[nodiscard]] std::string to_text(const Result& result);
[[nodiscard]] std::string to_text(const Evaluation& evaluation);
[[nodiscard]] std::string to_text(const Comparison& comparison);
[[nodiscard]] std::string to_text(const Verification& verification);

[[nodiscard]] std::string_view to_string(Verdict verdict);
[[nodiscard]] std::string_view to_string(StopReason reason);
[[nodiscard]] std::string_view to_string(Backend backend);

std::ostream& operator<<(std::ostream& stream, Verdict verdict);
/// With every digit.
std::ostream& operator<<(std::ostream& stream, const Point& point);

[[nodiscard]] std::string_view version();

}  // namespace gavel
