#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/graph.hpp"

namespace gavel::checker {

/// Formulas in few operations, with whatever is exactly a rational plus a rational multiple of pi
/// worked out. Each keeps its value and its domain, and its operands have lower numbers.
///
/// Div has one operand, given twice, and is its reciprocal. A comparison is of its operand with
/// zero. `Strict(a)` is `a` where that is positive, and is undefined elsewhere. A condition is
/// true where it is positive: one in a certificate need not be 0 or 1.
class Plain {
 public:
  /// Sees each node as it is made, and may return an equal one to be used in its place.
  using Merge = std::function<NodeId(NodeId)>;

  Plain() = default;
  explicit Plain(Merge merge) : merge_(std::move(merge)) {}

  /// Copies formulas. `variables` has what takes each variable's place.
  std::vector<NodeId> copy(const Graph& source, std::span<const NodeId> roots,
                           std::span<const NodeId> variables);

  NodeId number(const Rational& value) { return merge_(graph_.constant(value)); }
  NodeId variable(std::size_t index) { return merge_(graph_.leaf(Op::Variable, index)); }
  /// One of the operations of a problem, with its usual operands.
  NodeId apply(Op op, NodeId a, NodeId b = 0, NodeId c = 0);

  [[nodiscard]] const Graph& graph() const { return graph_; }

 private:
  struct Exact {
    Rational rational;
    Rational pi_multiple;
  };

  [[nodiscard]] std::optional<Exact> exact(NodeId id) const;
  [[nodiscard]] static std::optional<Exact> folded(Op op, const Exact& a, const Exact& b);
  NodeId node_of(const Exact& value);
  NodeId primitive(Op op, NodeId a, NodeId b);
  NodeId quotient(NodeId a, NodeId b);
  NodeId power(NodeId base, NodeId exponent);

  Merge merge_ = std::identity();
  Graph graph_;
  tsl::robin_map<NodeId, Exact> with_pi_;
};

}  // namespace gavel::checker
