#include "proof/slopes.hpp"

#include <algorithm>
#include <ranges>

namespace gavel {
namespace {

constexpr std::size_t most_variables = 64;
constexpr std::size_t most_nodes = 20'000;
/// What counts as touching an obstacle.
constexpr double nearness = 0x1p-200;

/// Something that may keep a variable from moving where `distance` is zero.
struct Obstacle {
  NodeId source;  ///< It is in the way only of this node's variables, or with `no_node` of all.
  NodeId distance;
};

class SlopeFinder {
 public:
  SlopeFinder(const Model& model, std::span<const NodeId> fixed)
      : model_(model), fixed_(fixed), found_{model.graph, {}, {}} {}

  std::optional<Lemmas> find() && {
    std::vector<NodeId> roots{model_.cost};
    for (const Row& row : model_.rows) {
      const bool strict = graph()[row.margin].op == Op::Strict;
      roots.push_back(strict ? graph()[row.margin].args[0] : row.margin);
      obstacles_.push_back({strict ? no_node : roots.back(), roots.back()});
    }
    order_ = graph().schedule(roots);
    std::erase_if(order_, [&](NodeId id) { return !graph()[id].varies; });
    if (order_.size() > most_nodes) return std::nullopt;
    if (!std::ranges::all_of(order_, [&](NodeId id) { return note_obstacle(id); })) {
      return std::nullopt;
    }
    differentiate();
    for (const NodeId id : order_) {
      if (graph()[id].op == Op::Variable && slopes_[id] != no_node) add_margins(id);
    }
    return found_.slopes.empty() ? std::nullopt : std::optional(std::move(found_));
  }

 private:
  Graph& graph() { return found_.graph; }
  NodeId apply(Op op, NodeId a, NodeId b = 0) { return graph().apply(op, a, b); }

  /// Returns false for an operation that this does not cover.
  bool note_obstacle(NodeId id) {
    const Node node = graph()[id];
    const auto [a, b, unused] = node.args;
    const auto note_pole = [&](NodeId operand) {
      if (graph()[operand].varies) obstacles_.push_back({no_node, apply(Op::Abs, operand)});
    };
    switch (node.op) {
      case Op::Abs: obstacles_.push_back({id, id}); return true;
      case Op::Sqrt: obstacles_.push_back({id, a}); return true;
      case Op::Log: note_pole(a); return true;
      case Op::Div: note_pole(b); return true;
      case Op::Pow: {
        const Rational* exponent = graph().literal(b);
        if (exponent == nullptr || !is_integer(*exponent) || *exponent < 1) note_pole(a);
        return !graph()[b].varies;
      }
      default: {
        constexpr std::array smooth = {Op::Variable, Op::Neg, Op::Add, Op::Sub,  Op::Mul,
                                       Op::Sin,      Op::Cos, Op::Exp, Op::Atan, Op::Tanh};
        return std::ranges::find(smooth, node.op) != smooth.end();
      }
    }
  }

  /// Of a node with respect to its first operand, or its second.
  NodeId derivative(NodeId id, bool second) {
    const Node node = graph()[id];
    const auto [a, b, unused] = node.args;
    const NodeId one = graph().constant(1);
    switch (node.op) {
      case Op::Neg: return graph().constant(-1);
      case Op::Sub: return graph().constant(second ? -1 : 1);
      case Op::Mul: return second ? a : b;
      case Op::Div: return second ? apply(Op::Neg, apply(Op::Div, id, b)) : apply(Op::Div, one, b);
      case Op::Pow: return apply(Op::Mul, b, apply(Op::Pow, a, apply(Op::Sub, b, one)));
      case Op::Sin: return apply(Op::Cos, a);
      case Op::Cos: return apply(Op::Neg, apply(Op::Sin, a));
      case Op::Exp: return id;
      case Op::Log: return apply(Op::Div, one, a);
      case Op::Sqrt: return apply(Op::Div, graph().constant(0.5), id);
      case Op::Abs: return apply(Op::Sign, a);
      case Op::Atan: return apply(Op::Div, one, apply(Op::Add, one, apply(Op::Mul, a, a)));
      case Op::Tanh: return apply(Op::Sub, one, apply(Op::Mul, id, id));
      default: return one;
    }
  }

  void differentiate() {
    slopes_.assign(model_.graph.size(), no_node);
    slopes_[model_.cost] = graph().constant(1);
    for (const NodeId id : std::views::reverse(order_)) {
      const Node node = graph()[id];
      for (unsigned k = 0; k < arity(node.op) && slopes_[id] != no_node; ++k) {
        if (!graph()[node.args[k]].varies) continue;
        NodeId& sum = slopes_[node.args[k]];
        const NodeId part = apply(Op::Mul, slopes_[id], derivative(id, k == 1));
        sum = sum == no_node ? part : apply(Op::Add, sum, part);
      }
    }
  }

  void add_margins(NodeId x) {
    const Variable& variable = model_.variables[graph()[x].index()];
    if (variable.integer || fixed_[graph()[x].index()] != no_node) return;
    std::vector<bool> moves(model_.graph.size());
    for (const NodeId id : order_) {
      moves[id] =
          id == x || std::ranges::any_of(graph()[id].operands(),
                                         [&](NodeId operand) -> bool { return moves[operand]; });
    }
    const auto unless_blocked = [&](NodeId margin, NodeId distance) {
      for (const auto [source, other] : obstacles_) {
        if (source == no_node || moves[source]) distance = apply(Op::Min, distance, other);
      }
      const NodeId blocked =
          apply(Op::Strict, apply(Op::Sub, graph().constant(nearness), distance));
      return apply(Op::MaxDefined, margin, blocked);
    };
    const NodeId upward = unless_blocked(slopes_[x], apply(Op::Sub, variable.upper, x));
    const NodeId falling = apply(Op::Neg, slopes_[x]);
    found_.slopes.push_back(
        {graph()[x].index(), upward, unless_blocked(falling, apply(Op::Sub, x, variable.lower))});
  }

  const Model& model_;
  std::span<const NodeId> fixed_;
  Lemmas found_;
  std::vector<NodeId> order_;
  std::vector<Obstacle> obstacles_;
  std::vector<NodeId> slopes_;  // Of the cost, with respect to each node.
};

}  // namespace

std::optional<Lemmas> find_slopes(const Model& model, std::span<const NodeId> fixed) {
  const auto bounded = [](const Variable& variable) { return variable.width != no_node; };
  if (!model.objective || model.variables.size() > most_variables ||
      !std::ranges::all_of(model.variables, bounded)) {
    return std::nullopt;
  }
  return SlopeFinder(model, fixed).find();
}

}  // namespace gavel
