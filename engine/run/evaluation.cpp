#include "run/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gavel/gavel.hpp"
#include "support/float_environment.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

std::vector<double> in_model_order(const Model& model, const Point& point) {
  if (point.names.size() != model.variables.size() || point.values.size() != point.names.size()) {
    throw InputError(
        fmt::format("error: the point needs one name and one value for each of {} variables",
                    model.variables.size()));
  }
  std::vector<double> values;
  for (const Variable& variable : model.variables) {
    const std::size_t k = values.size();
    values.push_back(point.names[k] == variable.name ? point.values[k] : point.at(variable.name));
    if (!std::isfinite(values.back())) {
      throw InputError(
          fmt::format("error: the value of '{}' is not finite", printable(variable.name)));
    }
    const std::optional<double> coordinate = variable.coordinate_of(values.back());
    if (!coordinate) {
      throw InputError(fmt::format("error: {} is not among the values of '{}'", values.back(),
                                   printable(variable.name)));
    }
    values.back() = *coordinate;
  }
  return values;
}

/// Whether a solution is shown to need no tolerance.
bool is_exact(const Model& model, const Domain& domain, std::span<const double> point,
              const Deadline& deadline) {
  std::vector<NodeId> conditions;
  for (const Constraint& constraint : model.constraints) {
    if (constraint.exact != constraint.condition) conditions.push_back(constraint.exact);
  }
  if (conditions.empty()) return true;
  try {
    const auto values =
        Plan(model.graph, conditions, domain.fixed).enclose(IntervalArithmetic{}, point, deadline);
    if (std::ranges::any_of(values,
                            [](auto& value) { return value.defined() && value.range.high == 0; }))
      return false;
    const PreciseArithmetic arithmetic(precisions[1]);
    return std::ranges::all_of(
        Plan(model.graph, conditions, domain.fixed).enclose(arithmetic, point, deadline),
        [&](auto& value) {
          return value.defined() && arithmetic.signs(value.range).only_positive();
        });
  } catch (const OutOfTime&) {
    return false;
  }
}

}  // namespace

Evaluation describe(const Model& model, const Domain& domain, std::span<const double> point,
                    const Check& check, const Deadline& deadline) {
  Evaluation evaluation{
      .solution = check.solution,
      .uses_tolerance = check.solution && !is_exact(model, domain, point, deadline),
      .point = {},
      .objective = check.objective.value(),
      .constraints = {},
      .faults = check.faults};
  for (std::size_t k = 0; k < model.variables.size(); ++k) {
    evaluation.point.names.push_back(model.variables[k].name);
    evaluation.point.values.push_back(model.variables[k].shown(point[k]) +
                                      0.0);  // No negative zero.
  }
  for (std::size_t k = 0; k < model.constraints.size(); ++k) {
    const ConstraintCheck& found = check.constraints[k];
    evaluation.constraints.push_back({model.constraints[k].name, model.constraints[k].excerpt,
                                      found.value.value(), found.margin.value(), found.satisfied});
  }
  return evaluation;
}

Evaluation evaluate(const Problem& problem, const Point& point) {
  const DefaultFloatEnvironment environment;
  const Model& model = problem.model();
  const std::vector<double> values = in_model_order(model, point);
  const Domain domain(model, {});
  return describe(model, domain, values, Verifier(model, domain).check(values, Effort::digits, {}),
                  {});
}

}  // namespace gavel
