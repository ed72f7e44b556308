#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "gavel/gavel.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

using Cells = std::vector<std::string>;

std::string table(const std::vector<Cells>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Cells& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      widths[k] = std::max(widths[k], display_width(row[k]));
    }
  }
  std::string text = "\n";
  for (const Cells& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      text += "  " + row[k];
      if (k + 1 < row.size()) text.append(widths[k] - display_width(row[k]), ' ');
    }
    text += '\n';
  }
  return text;
}

std::string duration(double seconds) {
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", seconds * 1000)
                          : fmt::format("{:.2f} s", seconds);
}

std::string objective_line(std::optional<double> objective) {
  return objective ? fmt::format("objective: {}\n", *objective) : "";
}

std::string tolerance_line(bool uses_tolerance) {
  return uses_tolerance ? "it leans on the tolerance of ==, so it may be no exact solution\n" : "";
}

/// Every digit is shown, since a rounded point need not be a solution.
std::string point_table(const Point& point, std::string_view heading) {
  if (point.names.empty()) return "";
  std::vector<Cells> rows{{"variable", std::string(heading)}};
  for (std::size_t k = 0; k < point.names.size(); ++k) {
    rows.push_back({printable(point.names[k], 80), fmt::format("{}", point.values[k])});
  }
  return table(rows);
}

std::string constraint_table(const std::vector<ConstraintReport>& constraints) {
  if (constraints.empty()) return "";
  std::vector<Cells> rows{{"constraint", "holds", "margin", "value", "as written"}};
  for (const ConstraintReport& constraint : constraints) {
    const auto cell = [&](std::optional<double> value) -> std::string {
      if (value) return fmt::format("{:.6g}", *value + 0.0);
      return "-";
    };
    const char* holds = constraint.satisfied == true ? "yes" : "NO";
    rows.push_back({printable(constraint.name), constraint.satisfied ? holds : "undecided",
                    cell(constraint.margin), cell(constraint.value), constraint.excerpt});
  }
  return table(rows);
}

std::string_view ending(StopReason reason) {
  switch (reason) {
    case StopReason::solution: return "Stopped at the first solution";
    case StopReason::proof: return "Proved";
    case StopReason::target: return "Reached the target";
    case StopReason::restarts: return "Stopped when restarts found nothing better";
    case StopReason::time_limit: return "Stopped by the time limit";
    case StopReason::max_evals: return "Stopped by the limit on evaluations";
    case StopReason::interrupted: return "Interrupted";
    case StopReason::empty_domain: return "Some variable's bounds hold no integer, or no double";
  }
  return {};
}

std::string_view meaning(Verdict verdict) {
  switch (verdict) {
    case Verdict::feasible:
      return "this point meets every bound and constraint, checked rigorously";
    case Verdict::optimal:
      return "this point is a solution, and none beats it by more than the gap";
    case Verdict::infeasible: return "no real point within the bounds is a solution";
    case Verdict::unknown: return "no solution was found, which does not show that there is none";
  }
  return {};
}

std::string conflict_table(const Result& result) {
  if (result.conflict.empty() && !result.conflict_needs_objective) {
    return "\nSome integer variable's bounds hold no integer.\n";
  }
  std::vector<Cells> rows{
      {result.conflict_is_minimal ? "minimal conflict" : "conflict", "as written"}};
  for (const std::size_t k : result.conflict) {
    rows.push_back({printable(result.constraints[k].name), result.constraints[k].excerpt});
  }
  if (result.conflict_needs_objective) rows.push_back({"(objective)", "it has to be defined"});
  return table(rows);
}

std::string region_table(const std::vector<VariableRange>& region) {
  if (region.empty()) return "";
  std::vector<Cells> rows{{"still open", "from", "to"}};
  for (const auto& [name, lower, upper] : region) {
    rows.push_back({printable(name, 80), fmt::format("{}", lower), fmt::format("{}", upper)});
  }
  return table(rows);
}

std::string proof_lines(const Result& result) {
  std::string text = result.bound ? fmt::format("bound: {}\n", *result.bound) : "";
  if (result.boxes > 0 && result.stopped_by != StopReason::proof &&
      result.stopped_by != StopReason::solution) {
    text +=
        fmt::format("excluded: {:.4f}% of the volume\n", std::floor(result.excluded * 1e6) / 1e4);
  }
  if (const std::optional<CertificateReport>& report = result.certificate) {
    text += report->written ? fmt::format("certificate: written, {} bytes\n", report->bytes)
                            : fmt::format("certificate: none was written: {}\n", report->reason);
  }
  return text;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Verdict verdict) {
  return stream << to_string(verdict);
}

std::ostream& operator<<(std::ostream& stream, const Point& point) {
  for (std::size_t k = 0; k < point.names.size(); ++k) {
    stream << fmt::format("{}{} = {}", k == 0 ? "" : ", ", point.names[k], point.values.at(k));
  }
  return stream;
}

std::string to_text(const Result& result) {
  constexpr std::string_view on_trust =
      "this point meets the constraints, checked only in floating point";
  const std::string tables =
      result.verdict == Verdict::infeasible
          ? conflict_table(result)
          : point_table(result.point, "value") + point_table(result.closest, "closest") +
                constraint_table(result.constraints) + region_table(result.open_region);
  return fmt::format("{}: {}\n{}{}{}\n{}: {} evaluations and {} boxes in {} on {}, seed {}.\n",
                     to_string(result.verdict),
                     result.rigorous || !result.has_point() ? meaning(result.verdict) : on_trust,
                     tolerance_line(result.uses_tolerance) + objective_line(result.objective),
                     proof_lines(result), tables, ending(result.stopped_by), result.evaluations,
                     result.boxes, duration(result.seconds), to_string(result.backend),
                     result.seed);
}

std::string to_text(const Evaluation& evaluation) {
  const bool fails = std::ranges::any_of(
      evaluation.constraints,
      [](const ConstraintReport& constraint) { return constraint.satisfied == false; });
  std::string text =
      fails || !evaluation.faults.empty() ? "not a solution\n" : "not shown to be a solution\n";
  if (evaluation.solution) {
    text = "solution: this point meets every bound and constraint, checked rigorously\n";
  }
  for (const std::string& fault : evaluation.faults) text += "  " + fault + '\n';
  return text + tolerance_line(evaluation.uses_tolerance) + objective_line(evaluation.objective) +
         point_table(evaluation.point, "value") + constraint_table(evaluation.constraints);
}

std::string to_text(const Verification& verification) {
  if (!verification.holds) return fmt::format("rejected: {}\n", verification.reason);
  std::string text = fmt::format("the certificate holds\n{}: {}\n", to_string(verification.verdict),
                                 meaning(verification.verdict));
  if (verification.bound && verification.gap) {
    text += fmt::format("bound: {}\ngap: {}\n", *verification.bound, *verification.gap);
  }
  return fmt::format("{}{}\nChecked {} boxes in {}.\n", text,
                     point_table(verification.point, "value"), verification.boxes,
                     duration(verification.seconds));
}

std::string to_text(const Comparison& comparison) {
  std::vector<Cells> rows{{"back end", "verdict", "objective", "time", "start-up", "transfer",
                           "compute", "evals/s", "disagreement"}};
  for (const Comparison::Run& run : comparison.runs) {
    const Result& result = run.result;
    rows.push_back(
        {fmt::format("{} ({})", to_string(result.backend), result.device),
         std::string(to_string(result.verdict)),
         result.objective ? fmt::format("{:.10g}", *result.objective) : "-",
         duration(result.seconds), duration(result.times.startup), duration(result.times.transfer),
         duration(result.times.compute),
         fmt::format("{:.3g}", static_cast<double>(result.evaluations) / result.seconds),
         fmt::format("{:.2g}{}", run.disagreement, run.within_rounding ? "" : " (too large)")});
  }
  std::string text = comparison.agree ? "the back ends agree\n" : "the back ends DISAGREE\n";
  text += table(rows);
  if (!comparison.left_out.empty()) text += '\n';
  for (const Comparison::Omission& omission : comparison.left_out) {
    text += fmt::format("{} was left out: {}\n", to_string(omission.backend), omission.reason);
  }
  return text;
}

}  // namespace gavel
