#pragma once

#include <span>
#include <vector>

#include "checker/statement.hpp"

namespace gavel::checker {

/// Margins which say that no variable can be moved to lower the cost. Not every solution meets
/// them, but if any solution costs less than some number, so does one that meets them all.
/// docs/proofs.md gives the argument.
class Descent {
 public:
  /// `rows` equal the statement's outputs. Throws `Rejection` if the argument does not apply.
  Descent(Statement& statement, std::span<const NodeId> rows);

  /// The cost's derivative, wherever nothing is in the variable's way.
  [[nodiscard]] NodeId slope(std::size_t variable);
  /// Raising the variable does not help, and lowering it does not. `slope` extends `slope()`.
  [[nodiscard]] std::array<NodeId, 2> margins(std::size_t variable, NodeId slope);

 private:
  /// Where `distance` is zero, this may hold back the variables of `holder`, or with `no_node` all.
  struct Obstacle {
    NodeId holder;
    NodeId distance;
  };

  [[nodiscard]] std::array<NodeId, 2> partials_of(NodeId id);
  void note_obstacle(NodeId id);

  Graph* graph_;
  std::span<const Variable> variables_;
  std::vector<NodeId> order_;
  std::vector<Obstacle> obstacles_;
  tsl::robin_map<NodeId, NodeId> slopes_;
};

}  // namespace gavel::checker
