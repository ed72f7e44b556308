#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <vector>

#include "numeric/operations.hpp"
#include "numeric/rational.hpp"

namespace gavel {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// Spreads the bits of `value` over a running hash.
[[nodiscard]] inline std::size_t mix_hash(std::size_t hash, std::size_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

struct Node {
  Op op = Op::Constant;
  bool varies = false;  ///< Whether it depends on a variable.
  /// The operands. A leaf keeps its index in the first.
  std::array<NodeId, 3> args{};

  [[nodiscard]] std::span<const NodeId> operands() const { return {args.data(), arity(op)}; }
  [[nodiscard]] std::uint32_t index() const { return args[0]; }
  friend bool operator==(const Node&, const Node&) = default;
};

/// Expressions that share their equal parts. It rewrites nothing, and its constants are exact.
class Graph {
 public:
  /// Makes room for what a text of this length is likely to need.
  void reserve_for(std::size_t characters);

  NodeId constant(const Rational& value) { return constant(Rational(value)); }
  NodeId constant(Rational&& value);
  /// A Pi, Variable or Uniform.
  NodeId leaf(Op op, std::size_t index = 0);
  NodeId apply(Op op, NodeId a, NodeId b = 0, NodeId c = 0);

  /// Copies an expression from another graph, with each parameter as its value.
  /// `images` says what has been copied, or is to be replaced, and gains the rest.
  NodeId copy(const Graph& from, NodeId root, tsl::robin_map<NodeId, NodeId>& images);

  /// A new parameter, distinct from every other node.
  NodeId parameter(NodeId value);
  /// `value` must not depend on a variable or on `parameter`.
  void rebind(NodeId parameter, NodeId value) { nodes_[parameter].args[0] = value; }

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// The node's value if it is a Constant, and null if not.
  [[nodiscard]] const Rational* literal(NodeId id) const {
    return nodes_[id].op == Op::Constant ? &literals_[nodes_[id].index()] : nullptr;
  }

  /// The nodes that `roots` need, each after its operands.
  [[nodiscard]] std::vector<NodeId> schedule(std::span<const NodeId> roots) const;
  /// How often each node is a root, or an operand of a node in `order`.
  [[nodiscard]] std::vector<std::uint32_t> count_uses(std::span<const NodeId> order,
                                                      std::span<const NodeId> roots) const;

 private:
  struct NodeHash {
    std::size_t operator()(const Node& node) const;
  };

  NodeId append(const Node& node);
  NodeId intern(const Node& node);

  std::vector<Node> nodes_;
  std::deque<Rational> literals_;
  tsl::robin_map<std::uint32_t, NodeId> constants_by_hash_;
  /// The first node whose newest operand this is. Most nodes are found here, without hashing.
  std::vector<NodeId> first_user_;
  tsl::robin_map<Node, NodeId, NodeHash> others_;
};

}  // namespace gavel
