#include "model/model.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace gavel {
namespace {

/// Keeps the centre finite where margins have no upper limit.
constexpr int most_scales_to_spare = 10;

using Folded = tsl::robin_map<NodeId, NodeId>;

/// Folds a condition from its comparisons upward. Conditions may be too deep to recurse into.
template <class OfComparison, class OfJunction>
NodeId fold_condition(const Graph& graph, NodeId condition, Folded& folded,
                      OfComparison of_comparison, OfJunction of_junction) {
  if (!is_junction(graph[condition].op)) return of_comparison(Node(graph[condition]));
  std::vector<std::pair<NodeId, bool>> pending{{condition, false}};
  std::vector<NodeId> results;
  while (!pending.empty()) {
    const auto [id, sides_done] = pending.back();
    pending.pop_back();
    const Node node = graph[id];
    if (!is_junction(node.op)) {
      results.push_back(of_comparison(node));
    } else if (const auto known = folded.find(id); known != folded.end()) {
      results.push_back(known->second);
    } else if (!sides_done) {
      pending.insert(pending.end(), {{id, true}, {node.args[1], false}, {node.args[0], false}});
    } else {
      const NodeId right = results.back();
      results.pop_back();
      results.back() = folded[id] = of_junction(node.op, results.back(), right);
    }
  }
  return results.back();
}

NodeId margin_of(Graph& graph, NodeId condition, Folded& folded, bool ties_violate) {
  const auto of_comparison = [&](const Node& node) {
    if (node.op == Op::Equal) throw std::logic_error("a constraint's equality has to be a Near");
    NodeId margin = graph.apply(Op::Sub, node.args[1], node.args[0]);
    if (node.op == Op::Near || node.op == Op::NotEqual) margin = graph.apply(Op::Abs, margin);
    if (node.op == Op::Near) return graph.apply(Op::Sub, node.args[2], margin);
    return ties_violate && node.op != Op::LessEqual ? graph.apply(Op::Strict, margin) : margin;
  };
  return fold_condition(graph, condition, folded, of_comparison, [&](Op op, NodeId a, NodeId b) {
    return graph.apply(op == Op::And ? Op::Min : Op::MaxDefined, a, b);
  });
}

/// Each part of a conjunction is a row of its own, and so is each side of an equality: unlike
/// their minimum, the parts are smooth.
void add_rows(Graph& graph, NodeId condition, std::size_t constraint, Folded& folded,
              std::vector<Row>& rows) {
  std::vector<NodeId> pending{condition};
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    const Node node = graph[id];
    if (node.op == Op::And) {
      pending.insert(pending.end(), {node.args[1], node.args[0]});
    } else if (node.op == Op::Near) {
      const NodeId difference = graph.apply(Op::Sub, node.args[1], node.args[0]);
      const double room = nearest_double(*graph.literal(node.args[2]));
      rows.push_back({graph.apply(Op::Sub, node.args[2], difference), constraint, room});
      rows.push_back({graph.apply(Op::Add, node.args[2], difference), constraint, room});
    } else {
      rows.push_back({margin_of(graph, id, folded, /*ties_violate=*/true), constraint});
    }
  }
}

}  // namespace

std::optional<double> Variable::coordinate_of(double value) const {
  if (choices.empty()) return value;
  const auto found = std::ranges::lower_bound(choices, value, {}, &Choice::nearest);
  if (found == choices.end() || found->nearest != value) return std::nullopt;
  return found - choices.begin();
}

void Model::add_variable(Variable variable) {
  if (variable.lower != no_node && variable.upper != no_node) {
    variable.width = graph.apply(Op::Sub, variable.upper, variable.lower);
  }
  variables.push_back(std::move(variable));
}

void Model::add_constraint(Constraint constraint) {
  constraint.margin = margin_of(graph, constraint.condition, margins_, /*ties_violate=*/false);
  add_rows(graph, constraint.condition, constraints.size(), row_margins_, rows);
  const auto exactly = [&](const Node& node) {
    return graph.apply(node.op == Op::Near ? Op::Equal : node.op, node.args[0], node.args[1]);
  };
  constraint.exact =
      fold_condition(graph, constraint.condition, exact_conditions_, exactly,
                     [&](Op op, NodeId a, NodeId b) { return graph.apply(op, a, b); });
  constraints.push_back(std::move(constraint));
}

void Model::set_objective(NodeId expression, bool maximizing) {
  objective = expression;
  maximize = maximizing;
  cost = maximizing ? graph.apply(Op::Neg, expression) : expression;
}

std::vector<NodeId> Model::search_outputs() const {
  std::vector<NodeId> outputs{cost};
  for (const Row& row : rows) outputs.push_back(row.margin);
  return outputs;
}

bool Model::has_doubts() const {
  return objective_doubt != no_node ||
         std::ranges::any_of(constraints, [](const Constraint& c) { return c.doubt != no_node; });
}

NodeId with_tolerance(Graph& graph, NodeId condition, NodeId tolerance) {
  const auto loosely = [&](const Node& node) {
    const auto [a, b, unused] = node.args;
    return node.op == Op::Equal ? graph.apply(Op::Near, a, b, tolerance)
                                : graph.apply(node.op, a, b);
  };
  Folded folded;
  return fold_condition(graph, condition, folded, loosely,
                        [&](Op op, NodeId a, NodeId b) { return graph.apply(op, a, b); });
}

Model loosened(const Model& model) {
  Model result = model;
  Graph& graph = result.graph;
  result.constraints.clear();
  result.rows.clear();
  for (Constraint constraint : model.constraints) {
    if (const NodeId doubt = std::exchange(constraint.doubt, no_node); doubt != no_node) {
      constraint.condition = graph.apply(Op::Or, constraint.condition, doubt);
    }
    result.add_constraint(std::move(constraint));
  }
  if (const NodeId doubt = std::exchange(result.objective_doubt, no_node); doubt != no_node) {
    const NodeId unbeatable = graph.constant(Rational(largest_double) * 2);
    const NodeId zero = graph.constant(0);
    const NodeId in_doubt =
        graph.apply(Op::If, doubt, unbeatable, graph.apply(Op::Div, zero, zero));
    const NodeId gain = graph.apply(Op::MaxDefined, graph.apply(Op::Neg, model.cost), in_doubt);
    result.set_objective(model.maximize ? gain : graph.apply(Op::Neg, gain), model.maximize);
  }
  return result;
}

Model centered(const Model& model, std::span<const double> scales) {
  Model result = model;
  Graph& graph = result.graph;
  const NodeId share = graph.leaf(Op::Variable, model.variables.size());
  result.add_variable(
      {.name = "", .lower = graph.constant(0), .upper = graph.constant(most_scales_to_spare)});
  // The objective no longer counts, but it has to stay defined.
  const NodeId nothing = graph.apply(Op::Mul, graph.constant(0), model.cost);
  result.set_objective(graph.apply(Op::Add, share, nothing), /*maximizing=*/true);
  result.constraints.clear();
  result.rows.clear();

  for (std::size_t k = 0; k < model.constraints.size(); ++k) {
    const NodeId spare = graph.apply(Op::Mul, graph.constant(scales[k]), share);
    const auto tightened = [&](const Node& node) {
      const auto [a, b, tolerance] = node.args;
      if (node.op == Op::Near) return graph.apply(Op::Near, a, b, tolerance);
      if (node.op != Op::NotEqual) return graph.apply(node.op, graph.apply(Op::Add, a, spare), b);
      return graph.apply(Op::Less, spare, graph.apply(Op::Abs, graph.apply(Op::Sub, a, b)));
    };
    Constraint constraint = model.constraints[k];
    Folded folded;
    constraint.condition =
        fold_condition(graph, constraint.condition, folded, tightened,
                       [&](Op op, NodeId a, NodeId b) { return graph.apply(op, a, b); });
    result.add_constraint(std::move(constraint));
  }
  return result;
}

}  // namespace gavel
