#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "model/simplify.hpp"

namespace gavel {
namespace {

/// A sine and cosine pair costs about as much as eight expansions, and a sum has two parts.
constexpr std::uint32_t fewest_angles_to_share_a_part = 3;
constexpr unsigned highest_multiple = 8;

/// A sine and a cosine.
using Pair = std::pair<NodeId, NodeId>;

bool is_wave(Op op) { return op == Op::Sin || op == Op::Cos; }

/// Whether a small absolute error in an operand stays small in the result.
bool keeps_absolute_accuracy(Op op) {
  constexpr std::array safe = {Op::Add, Op::Sub, Op::Mul, Op::Neg,    Op::Abs,       Op::Min,
                               Op::Max, Op::Sin, Op::Cos, Op::Strict, Op::MaxDefined};
  return std::ranges::find(safe, op) != safe.end();
}

class AngleExpander {
 public:
  AngleExpander(Graph& graph, std::span<const NodeId> roots)
      : graph_(graph),
        order_(graph.schedule(roots)),
        tolerant_(graph.size(), true),
        sharers_(graph.size()) {
    std::vector<bool> counted(graph.size());
    for (const NodeId id : std::views::reverse(order_)) {
      const Node& node = graph[id];
      if (!tolerant_[id] || !keeps_absolute_accuracy(node.op)) {
        for (const NodeId operand : node.operands()) tolerant_[operand] = false;
      }
      if (!is_wave(node.op) || counted[node.args[0]]) continue;
      counted[node.args[0]] = true;
      const NodeId angle = unsigned_angle(node.args[0]);
      sharers_[angle] += fewest_angles_to_share_a_part;  // Its own pair is wanted anyway.
      if (!tolerant_[id]) continue;
      for (const NodeId part : parts_of(angle)) ++sharers_[part];
    }
  }

  void rewrite(std::vector<NodeId>& roots, const Deadline& deadline) {
    const auto expands = [&](NodeId id) {
      return is_wave(graph_[id].op) && tolerant_[id] && splits(unsigned_angle(graph_[id].args[0]));
    };
    if (std::ranges::none_of(order_, expands)) return;
    images_.resize(graph_.size());
    for (std::size_t k = 0; k < order_.size(); ++k) {
      deadline.poll(k);
      const NodeId id = order_[k];
      Node node = graph_[id];
      if (expands(id)) {
        const auto [sine, cosine] = pair_of(node.args[0], 0);
        images_[id] = node.op == Op::Sin ? sine : cosine;
        continue;
      }
      for (NodeId& operand : std::span(node.args).first(arity(node.op))) operand = images_[operand];
      images_[id] =
          node == graph_[id] ? id : graph_.apply(node.op, node.args[0], node.args[1], node.args[2]);
    }
    for (NodeId& root : roots) root = images_[root];
  }

 private:
  [[nodiscard]] NodeId unsigned_angle(NodeId angle) const {
    return graph_[angle].op == Op::Neg ? graph_[angle].args[0] : angle;
  }

  /// The factor of a small whole multiple, and otherwise zero.
  [[nodiscard]] unsigned multiplier_of(NodeId angle) const {
    const Node& node = graph_[angle];
    const Rational* factor = node.op == Op::Mul ? graph_.literal(node.args[0]) : nullptr;
    const bool is_small =
        factor != nullptr && is_integer(*factor) && *factor > 1 && *factor <= highest_multiple;
    return is_small ? factor->get_num().get_ui() : 0;
  }

  /// The two parts of a sum, the base of a multiple twice, or nothing.
  [[nodiscard]] std::vector<NodeId> parts_of(NodeId angle) const {
    const auto [a, b, unused] = graph_[angle].args;
    const Op op = graph_[angle].op;
    if (op == Op::Add || op == Op::Sub) return {a, b};
    if (multiplier_of(angle) > 0) return {b, b};
    return {};
  }

  [[nodiscard]] bool splits(NodeId angle) const {
    const std::vector<NodeId> parts = parts_of(angle);
    return !parts.empty() && std::ranges::all_of(parts, [&](NodeId part) {
      return sharers_[part] >= fewest_angles_to_share_a_part;
    });
  }

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than `deepest`.
  Pair pair_of(NodeId angle, int depth) {
    constexpr int deepest = 3;
    const Op op = graph_[angle].op;
    if (op == Op::Neg && depth == 0) {
      const auto [sine, cosine] = pair_of(unsigned_angle(angle), depth + 1);
      return {graph_.apply(Op::Neg, sine), cosine};
    }
    if (depth == deepest || !splits(angle)) {
      return {graph_.apply(Op::Sin, images_[angle]), graph_.apply(Op::Cos, images_[angle])};
    }
    const std::vector<NodeId> parts = parts_of(angle);
    const Pair first = pair_of(parts[0], depth + 1);
    const unsigned multiplier = multiplier_of(angle);
    if (multiplier == 0) return joined(op, first, pair_of(parts[1], depth + 1));
    Pair multiple = first;
    for (unsigned bit = std::bit_floor(multiplier) / 2; bit > 0; bit /= 2) {
      multiple = joined(Op::Add, multiple, multiple);
      if ((multiplier & bit) != 0) multiple = joined(Op::Add, multiple, first);
    }
    return multiple;
  }

  /// The pair of a sum or a difference.
  Pair joined(Op op, Pair left, Pair right) {
    const auto [sin_a, cos_a] = left;
    const auto [sin_b, cos_b] = right;
    const auto times = [&](NodeId a, NodeId b) { return graph_.apply(Op::Mul, a, b); };
    const auto combined = [&](bool minus, NodeId a, NodeId b, NodeId c, NodeId d) {
      const NodeId first = times(a, b);
      return graph_.apply(minus ? Op::Sub : Op::Add, first, times(c, d));
    };
    return {combined(op == Op::Sub, sin_a, cos_b, cos_a, sin_b),
            combined(op != Op::Sub, cos_a, cos_b, sin_a, sin_b)};
  }

  Graph& graph_;
  std::vector<NodeId> order_;
  std::vector<bool> tolerant_;  // No user divides by it, takes its root, or the like.
  std::vector<std::uint32_t> sharers_;
  std::vector<NodeId> images_;
};

}  // namespace

Formulas expand_angles(Formulas formulas, const Deadline& deadline) {
  AngleExpander(formulas.graph, formulas.roots).rewrite(formulas.roots, deadline);
  return formulas;
}

}  // namespace gavel
