#include "formats/foreign/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "formats/foreign/doubts.hpp"
#include "verify/rigorous.hpp"

namespace gavel::foreign {

BoundFinder::BoundFinder(Model& model, const Deadline& deadline)
    : model_(&model), deadline_(&deadline), ends_(model.variables.size()) {}

bool BoundFinder::take(const Node& comparison) {
  const Graph& graph = model_->graph;
  const auto [a, b, unused] = comparison.args;
  const bool is_upper = graph[a].op == Op::Variable;
  const Node variable = graph[is_upper ? a : b];
  const NodeId constant = is_upper ? b : a;
  if (comparison.op == Op::NotEqual || variable.op != Op::Variable || graph[constant].varies) {
    return false;
  }
  // A variable is fixed only by bounds that can be shown to be equal.
  if (comparison.op == Op::Equal && graph.literal(constant) == nullptr) return false;
  const double value = value_of(constant);
  if (!std::isfinite(value) || !limit(variable.index(), is_upper, constant, value)) return false;
  const auto note = [&](NodeId lesser, NodeId greater) {
    taken_.push_back({.op = Op::LessEqual, .args = {lesser, greater}});
  };
  note(a, b);
  if (comparison.op != Op::Equal) return comparison.op == Op::LessEqual;
  if (!limit(variable.index(), !is_upper, constant, value)) return false;
  note(b, a);
  return true;
}

void BoundFinder::finish() {
  for (Variable& variable : std::exchange(model_->variables, {})) {
    variable.width = no_node;
    model_->add_variable(std::move(variable));
  }
  if (!model_->parameters.empty()) model_->bounding_constraints = std::move(taken_);
}

void bound_again(Model& model) {
  for (Variable& variable : model.variables) {
    if (!variable.is_from_code) variable.lower = variable.upper = no_node;
  }
  const Deadline never;
  BoundFinder bounds(model, never);
  for (const Node& comparison : std::exchange(model.bounding_constraints, {})) {
    if (bounds.take(comparison)) continue;
    const auto [a, b, unused] = comparison.args;
    model.add_constraint({.name = 'c' + std::to_string(model.constraints.size() + 1),
                          .excerpt = "(a bound)",
                          .condition = model.graph.apply(Op::LessEqual, a, b),
                          .value = model.graph[a].varies ? a : b});
  }
  bounds.finish();
  add_doubts(model, Outside::complex, never);
}

double BoundFinder::value_of(NodeId constant) {
  const auto [entry, added] = values_.try_emplace(constant);
  if (added) entry.value() = constant_value(model_->graph, constant, *deadline_);
  return entry->second;
}

bool BoundFinder::limit(std::size_t variable, bool is_upper, NodeId constant, double value) {
  Variable& bounded = model_->variables[variable];
  auto& [lower, upper] = ends_[variable];
  // Doubles that are alike do not tell which of two constants is the greater.
  const bool is_apart = is_upper ? value > lower : value < upper;
  if (!is_apart && constant != (is_upper ? bounded.lower : bounded.upper)) return false;
  NodeId& bound = is_upper ? bounded.upper : bounded.lower;
  bound = tighter(bound, constant, is_upper);
  (is_upper ? upper : lower) = is_upper ? std::min(upper, value) : std::max(lower, value);
  return true;
}

NodeId BoundFinder::tighter(NodeId old_bound, NodeId constant, bool is_upper) {
  if (old_bound == no_node || old_bound == constant) return constant;
  const Rational* before = model_->graph.literal(old_bound);
  const Rational* now = model_->graph.literal(constant);
  if (before != nullptr && now != nullptr) {
    return (*now < *before) == is_upper ? constant : old_bound;
  }
  return model_->graph.apply(is_upper ? Op::Min : Op::Max, old_bound, constant);
}

}  // namespace gavel::foreign
