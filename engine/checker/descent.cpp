#include "checker/descent.hpp"

#include <tsl/robin_set.h>

#include <algorithm>
#include <ranges>

namespace gavel::checker {
namespace {

/// Any positive number would do.
constexpr double nearness = 0x1p-200;

Rejection not_covered() {
  return Rejection{"the certificate's slopes say nothing of this problem"};
}

}  // namespace

Descent::Descent(Statement& statement, std::span<const NodeId> rows)
    : graph_(&statement.graph), variables_(statement.variables) {
  Graph& graph = *graph_;
  for (const Variable& variable : variables_) {
    if (variable.lower == no_node || variable.upper == no_node) throw not_covered();
  }
  const auto loose = [&](NodeId id) { return graph[id].op == Op::Strict ? graph[id].args[0] : id; };
  std::vector<NodeId> roots{statement.outputs[0]};
  for (std::size_t k = 1; k < statement.outputs.size(); ++k) {
    const NodeId margin = statement.outputs[k];
    roots.push_back(loose(margin));
    obstacles_.push_back({margin == loose(margin) ? margin : no_node, rows[k]});
  }
  order_ = graph.schedule(roots);
  std::erase_if(order_, [&](NodeId id) { return !graph[id].varies; });

  slopes_[roots[0]] = graph.constant(1);
  for (const NodeId id : std::views::reverse(order_)) {
    note_obstacle(id);
    const std::array<NodeId, 2> partials = partials_of(id);
    const Node node = graph[id];
    for (unsigned k = 0; k < arity(node.op) && slopes_.contains(id); ++k) {
      if (!graph[node.args.at(k)].varies) continue;
      const NodeId part = graph.apply(Op::Mul, slopes_.at(id), partials.at(k));
      const auto [sum, is_first] = slopes_.try_emplace(node.args.at(k), part);
      if (!is_first) sum.value() = graph.apply(Op::Add, sum->second, part);
    }
  }
}

/// Each operation here is continuous on a closed set, unless it notes an obstacle to all.
std::array<NodeId, 2> Descent::partials_of(NodeId id) {
  Graph& graph = *graph_;
  const auto [a, b, unused] = graph[id].args;
  const NodeId one = graph.constant(1);
  const NodeId minus_one = graph.constant(-1);
  const auto inverse = [&](NodeId x) { return graph.apply(Op::Div, one, x); };
  const auto times = [&](NodeId x, NodeId y) { return graph.apply(Op::Mul, x, y); };
  switch (graph[id].op) {
    case Op::Variable:
    case Op::Add: return {one, one};
    case Op::Sub: return {one, minus_one};
    case Op::Neg: return {minus_one};
    case Op::Mul: return {b, a};
    case Op::Div: return {inverse(b), times(minus_one, times(id, inverse(b)))};
    case Op::Sin: return {graph.apply(Op::Cos, a)};
    case Op::Cos: return {times(minus_one, graph.apply(Op::Sin, a))};
    case Op::Exp: return {id};
    case Op::Log: return {inverse(a)};
    case Op::Sqrt: return {times(graph.constant(0.5), inverse(id))};
    case Op::Abs: return {graph.apply(Op::Sign, a)};
    case Op::Atan: return {inverse(graph.apply(Op::Add, one, times(a, a)))};
    case Op::Tanh: return {graph.apply(Op::Sub, one, times(id, id))};
    case Op::Pow:
      if (graph[b].varies) throw not_covered();
      return {times(b, graph.apply(Op::Pow, a, graph.apply(Op::Sub, b, one)))};
    default: throw not_covered();
  }
}

void Descent::note_obstacle(NodeId id) {
  Graph& graph = *graph_;
  const Op op = graph[id].op;
  const auto [a, b, unused] = graph[id].args;
  if (op == Op::Abs) obstacles_.push_back({id, id});
  if (op == Op::Sqrt) obstacles_.push_back({id, a});
  const Rational* exponent = op == Op::Pow ? graph.literal(b) : nullptr;
  const bool is_product = exponent != nullptr && exponent->get_den() == 1 && *exponent >= 1;
  const NodeId operand = op == Op::Div ? b : a;
  if ((op == Op::Div || op == Op::Log || (op == Op::Pow && !is_product)) && graph[operand].varies) {
    obstacles_.push_back({no_node, graph.apply(Op::Abs, operand)});
  }
}

NodeId Descent::slope(std::size_t variable) {
  const auto found = slopes_.find(graph_->leaf(Op::Variable, variable));
  if (found == slopes_.end() || variables_[variable].integer) throw not_covered();
  return found->second;
}

std::array<NodeId, 2> Descent::margins(std::size_t variable, NodeId slope) {
  Graph& graph = *graph_;
  const NodeId x = graph.leaf(Op::Variable, variable);
  tsl::robin_set<NodeId> moving{x, no_node};
  for (const NodeId id : order_) {
    const auto moves = [&](NodeId operand) { return moving.contains(operand); };
    if (std::ranges::any_of(graph[id].operands(), moves)) moving.insert(id);
  }
  std::array margins{slope, graph.apply(Op::Neg, slope)};
  std::array distances{graph.apply(Op::Sub, variables_[variable].upper, x),
                       graph.apply(Op::Sub, x, variables_[variable].lower)};
  for (std::size_t k = 0; k < 2; ++k) {
    NodeId& distance = distances.at(k);
    for (const auto [holder, other] : obstacles_) {
      if (moving.contains(holder)) distance = graph.apply(Op::Min, distance, other);
    }
    const NodeId closeness = graph.apply(Op::Sub, graph.constant(nearness), distance);
    margins.at(k) = graph.apply(Op::MaxDefined, margins.at(k), graph.apply(Op::Strict, closeness));
  }
  return margins;
}

}  // namespace gavel::checker
