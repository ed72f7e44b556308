#include "run/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gavel/gavel.hpp"
#include "support/float_environment.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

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
                            [](auto& value) { return value.defined() && value.range.high == 0; })) {
      return false;
    }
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

std::vector<double> coordinates_of(const Model& model, const Point& point,
                                   std::vector<double> coordinates) {
  const bool is_whole = coordinates.empty();
  if (point.values.size() != point.names.size() ||
      (is_whole && point.names.size() != model.variables.size())) {
    throw InputError(
        fmt::format("error: the point needs one name and one value for each of {} variables",
                    model.variables.size()));
  }
  coordinates.resize(model.variables.size(), undefined);
  tsl::robin_map<std::string_view, std::size_t> positions;
  for (const Variable& variable : model.variables) {
    positions.emplace(variable.name, positions.size());
  }
  for (std::size_t k = 0; k < point.names.size(); ++k) {
    const auto refuse = [&](std::string_view cause) {
      return InputError(fmt::format("error: '{}' {}", printable(point.names[k]), cause));
    };
    const auto position = positions.find(point.names[k]);
    if (position == positions.end()) throw refuse("is no variable, or is given twice");
    if (!std::isfinite(point.values[k])) throw refuse("has a value that is not finite");
    const std::optional<double> coordinate =
        model.variables[position->second].coordinate_of(point.values[k]);
    if (!coordinate) {
      throw refuse(fmt::format("does not have {} among its values", point.values[k]));
    }
    coordinates[position->second] = *coordinate;
    positions.erase(position);
  }
  return coordinates;
}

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
  const std::vector<double> values = coordinates_of(model, point);
  const Domain domain(model, {});
  return describe(model, domain, values, Verifier(model, domain).check(values, Effort::digits, {}),
                  {});
}

}  // namespace gavel
