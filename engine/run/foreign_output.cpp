#include <fmt/format.h>

#include "formats/problem_file.hpp"
#include "formats/wolfram/rules.hpp"
#include "gavel/gavel.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

std::string summary_of(const Result& result) {
  std::string text(to_string(result.verdict));
  if (result.objective) text += fmt::format("; objective {}", *result.objective);
  if (result.bound) text += fmt::format("; bound {}", *result.bound);
  if (result.uses_tolerance) text += "; leans on the tolerance of ==";
  return text;
}

/// AMPL's `solve_result_num`. Modelling systems take all that is below 200 for optimal.
int code_of(const Model& model, const Result& result) {
  switch (result.verdict) {
    case Verdict::optimal: return 0;
    case Verdict::feasible: return model.objective ? 400 : 0;
    case Verdict::infeasible: return 200;
    default: return 470;
  }
}

}  // namespace

std::string to_json(const Problem& problem) { return write_problem_file(problem.model()); }

std::string to_wolfram(const Problem& problem, const Result& result) {
  const DefaultFloatEnvironment environment;
  return fmt::format("(* {} *)\n{}\n", summary_of(result),
                     result.has_point()
                         ? wolfram::write_rules(problem.model(), result.point)
                         : fmt::format("Missing[\"{}\"]", to_string(result.verdict)));
}

std::string to_ampl(const Problem& problem, const Result& result) {
  const Model& model = problem.model();
  if (model.ampl_echo.empty()) throw InputError("error: the problem was not read from an .nl file");
  std::string text = fmt::format("Gavel {}: {}\n\nOptions\n", version(), summary_of(result));
  // A second option of 3 would call for one more number, which only AMPL's own solvers use.
  std::vector<long> echo = model.ampl_echo;
  if (echo.size() > 2 && echo[1] == 3) echo[1] = 1;
  text += fmt::format("{}\n{}\n0\n{}\n{}\n", echo.size() - 1, fmt::join(echo, "\n"),
                      model.variables.size(), result.point.values.size());
  for (const double value : result.point.values) text += fmt::format("{}\n", value);
  return text + fmt::format("objno 0 {}\n", code_of(model, result));
}

}  // namespace gavel
