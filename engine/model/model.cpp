#include "model/model.hpp"

#include <stdexcept>
#include <utility>

namespace gavel {
namespace {

/// Keeps the centre finite where margins have no upper limit.
constexpr int most_scales_to_spare = 10;

bool is_junction(Op op) { return op == Op::And || op == Op::Or; }

/// Folds a condition from its comparisons upward. Conditions may be too deep to recurse into.
template <class OfComparison, class OfJunction>
NodeId fold_condition(const Graph& graph, NodeId condition, OfComparison of_comparison,
                      OfJunction of_junction) {
  std::vector<std::pair<NodeId, bool>> pending{{condition, false}};
  std::vector<NodeId> results;
  while (!pending.empty()) {
    const auto [id, sides_done] = pending.back();
    pending.pop_back();
    const Node node = graph[id];
    if (!is_junction(node.op)) {
      results.push_back(of_comparison(node));
    } else if (!sides_done) {
      pending.insert(pending.end(), {{id, true}, {node.args[1], false}, {node.args[0], false}});
    } else {
      const NodeId right = results.back();
      results.pop_back();
      results.back() = of_junction(node.op, results.back(), right);
    }
  }
  return results.back();
}

NodeId margin_of(Graph& graph, NodeId condition, bool ties_violate) {
  const auto of_comparison = [&](const Node& node) {
    if (node.op == Op::Equal) throw std::logic_error("a constraint's equality has to be a Near");
    NodeId margin = graph.apply(Op::Sub, node.args[1], node.args[0]);
    if (node.op == Op::Near || node.op == Op::NotEqual) margin = graph.apply(Op::Abs, margin);
    if (node.op == Op::Near) return graph.apply(Op::Sub, node.args[2], margin);
    return ties_violate && node.op != Op::LessEqual ? graph.apply(Op::Strict, margin) : margin;
  };
  return fold_condition(graph, condition, of_comparison, [&](Op op, NodeId a, NodeId b) {
    return graph.apply(op == Op::And ? Op::Min : Op::MaxDefined, a, b);
  });
}

/// Each part of a conjunction is a row of its own, and so is each side of an equality: unlike
/// their minimum, the parts are smooth.
void add_rows(Graph& graph, NodeId condition, std::size_t constraint, std::vector<Row>& rows) {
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
      rows.push_back({margin_of(graph, id, /*ties_violate=*/true), constraint});
    }
  }
}

}  // namespace

void Model::add_variable(Variable variable) {
  if (variable.lower != no_node && variable.upper != no_node) {
    variable.width = graph.apply(Op::Sub, variable.upper, variable.lower);
  }
  variables.push_back(std::move(variable));
}

void Model::add_constraint(Constraint constraint) {
  constraint.margin = margin_of(graph, constraint.condition, /*ties_violate=*/false);
  add_rows(graph, constraint.condition, constraints.size(), rows);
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
    constraint.condition =
        fold_condition(graph, constraint.condition, tightened,
                       [&](Op op, NodeId a, NodeId b) { return graph.apply(op, a, b); });
    result.add_constraint(std::move(constraint));
  }
  return result;
}

}  // namespace gavel
