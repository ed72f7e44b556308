#include "verify/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace gavel {
namespace {

constexpr std::size_t roots_per_constraint = 3;
/// The relative accuracy of a number that is shown.
constexpr double report_accuracy = 1e-4;
/// Up to this many operations, MPFR is cheap enough to give every solution's objective exactly.
constexpr std::size_t small_plan = 5000;

std::vector<NodeId> roots_of(const Model& model) {
  std::vector<NodeId> roots;
  for (const Constraint& constraint : model.constraints) {
    roots.insert(roots.end(), {constraint.condition, constraint.margin, constraint.value});
  }
  if (model.objective) roots.push_back(*model.objective);
  return roots;
}

bool is_narrow(Interval ends, double accuracy, double least_size) {
  const double size = std::max(std::abs(ends.middle()), least_size);
  return ends.low == ends.high || (std::isfinite(ends.width()) && ends.width() <= accuracy * size);
}

/// Files what is learnt of each root in a `Check`, and says whether that root needs no more.
class Recorder {
 public:
  Recorder(Check& check, Effort effort, bool exact_objective)
      : check_(&check),
        report_accuracy_(effort == Effort::digits ? 0 : report_accuracy),
        objective_accuracy_(effort == Effort::digits || exact_objective ? 0 : 1e-9) {}

  /// `ends` are the doubles nearest to the ends of the root's range.
  [[nodiscard]] bool record(std::size_t root, Definedness state, Interval ends) const {
    const std::size_t k = root / roots_per_constraint;
    if (k == check_->constraints.size()) {
      return estimate(check_->objective, state, ends, objective_accuracy_);
    }
    ConstraintCheck& constraint = check_->constraints[k];
    switch (root % roots_per_constraint) {
      case 0:
        if (state == Definedness::undefined) constraint.satisfied = false;
        if (state == Definedness::defined && ends.low == ends.high) {
          constraint.satisfied = ends.low == 1;
        }
        return constraint.satisfied.has_value();
      case 1: return estimate(constraint.margin, state, ends, report_accuracy_);
      default: return estimate(constraint.value, state, ends, report_accuracy_);
    }
  }

 private:
  static bool estimate(Estimate& estimate, Definedness state, Interval ends, double accuracy) {
    if (state == Definedness::undecided) return false;
    estimate = {state, ends};
    return state == Definedness::undefined || is_narrow(ends, accuracy, 0);
  }

  Check* check_;
  double report_accuracy_;
  double objective_accuracy_;
};

/// It can only take the user's code at its word.
void take_on_trust(const Model& model, const Opaque& opaque, std::span<const double> point,
                   Check& check) {
  std::vector<double> outputs(opaque.outputs);
  opaque.evaluate(point, outputs);
  const auto estimate = [](double value) {
    return Estimate{std::isfinite(value) ? Definedness::defined : Definedness::undefined,
                    {value, value}};
  };
  if (model.objective) check.objective = estimate(model.oriented(outputs[0]));
  std::vector<double> margins(model.constraints.size(), infinity);
  for (std::size_t k = 0; k < model.rows.size(); ++k) {
    double& margin = margins[model.rows[k].constraint];
    margin = std::min(margin, outputs[1 + k]);
  }
  for (std::size_t k = 0; k < margins.size(); ++k) {
    const double value = outputs[1 + model.rows.size() + k];
    const double margin = std::isnan(value) ? value : margins[k];
    check.constraints[k] = {margin >= 0, estimate(margin), estimate(value), 0};
  }
}

bool fails(const Check& check) {
  return !check.faults.empty() ||
         std::ranges::any_of(check.constraints,
                             [](const auto& constraint) { return constraint.satisfied == false; });
}

}  // namespace

std::optional<double> Estimate::value() const {
  if (state != Definedness::defined || !is_narrow(ends, report_accuracy, 1e-6)) return std::nullopt;
  return ends.low <= 0 && ends.high >= 0 ? 0 : ends.middle();
}

Verifier::Verifier(const Model& model, const Domain& domain)
    : model_(&model),
      domain_(&domain),
      roots_(roots_of(model)),
      plan_(model.graph, roots_, domain.fixed) {}

Check Verifier::check(std::span<const double> point, Effort effort,
                      const Deadline& deadline) const {
  Check check;
  check.constraints.resize(model_->constraints.size());
  check_bounds(point, check);
  try {
    if (!model_->opaque) {
      enclose_roots(point, effort, deadline, check);
    } else if (check.faults.empty()) {
      take_on_trust(*model_, *model_->opaque, point, check);
    }
  } catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): what was learnt so far stands.
  }
  if (model_->objective && check.objective.state != Definedness::defined) {
    check.faults.emplace_back(check.objective.state == Definedness::undefined
                                  ? "the objective is undefined"
                                  : "the objective could not be shown to be defined");
  }
  const auto satisfied = [](const ConstraintCheck& c) { return c.satisfied == true; };
  const auto has_room = [](const ConstraintCheck& c) { return c.margin.ends.low >= 2 * c.noise; };
  check.solution = check.faults.empty() && std::ranges::all_of(check.constraints, satisfied);
  check.roomy = check.solution && std::ranges::all_of(check.constraints, has_room);
  return check;
}

void Verifier::check_bounds(std::span<const double> point, Check& check) const {
  for (std::size_t k = 0; k < point.size(); ++k) {
    const Extent& extent = domain_->extents[k];
    const Variable& variable = model_->variables[k];
    const char* fault = nullptr;
    if (variable.integer && point[k] != std::floor(point[k])) {
      fault = "is not an integer";
    } else if (!(point[k] >= extent.lower && point[k] <= extent.upper)) {
      fault = extent.sharp ? "is outside its bounds" : "could not be shown to be within its bounds";
    }
    if (fault != nullptr) {
      check.faults.push_back(fmt::format("{} = {} {}", printable(variable.name), point[k], fault));
    }
  }
}

void Verifier::enclose_roots(std::span<const double> point, Effort effort, const Deadline& deadline,
                             Check& check) const {
  const Recorder recorder(check, effort, size() <= small_plan);
  const auto values = plan_.enclose(IntervalArithmetic{}, point, deadline);
  std::vector<std::size_t> open;
  std::vector<NodeId> open_nodes;
  for (std::size_t root = 0; root < roots_.size(); ++root) {
    if (recorder.record(root, values[root].state, values[root].range)) continue;
    open.push_back(root);
    open_nodes.push_back(roots_[root]);
  }
  for (ConstraintCheck& constraint : check.constraints) {
    if (constraint.margin.state == Definedness::defined) {
      constraint.noise = constraint.margin.ends.width();
    }
  }
  if (effort == Effort::verdict && fails(check)) return;

  settle_precisely(model_->graph, open_nodes, domain_->fixed, point, deadline,
                   [&](std::size_t k, const auto& value, const PreciseArithmetic& arithmetic) {
                     return recorder.record(open[k], value.state,
                                            arithmetic.rounded(value.range, MPFR_RNDN));
                   });
}

}  // namespace gavel
