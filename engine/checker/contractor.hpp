#pragma once

#include <optional>
#include <span>
#include <vector>

#include "checker/enclosures.hpp"

namespace gavel::checker {

/// An output that helps with a box. It joins a combination if its multiplier is positive.
struct Hint {
  std::size_t output = 0;
  double multiplier = 0;
};

/// Shrinks boxes without losing a point at which every margin is defined and not negative.
class Contractor {
 public:
  Contractor(const Graph& graph, std::span<const NodeId> margins);

  /// Returns false if there is no such point. Wrong hints can only make it shrink less.
  [[nodiscard]] bool shrink(Box& box, std::span<const Hint> hints);

  /// The variables in the margins that the last call was hinted to use.
  [[nodiscard]] std::span<const NodeId> variables_seen() const { return variables_; }

 private:
  [[nodiscard]] bool carry_back(std::span<const NodeId> order);
  [[nodiscard]] bool carry(const Node& node, const Range& result);
  [[nodiscard]] bool carry_choice(NodeId a, NodeId b, const Range& result);
  [[nodiscard]] bool narrow(NodeId id, const Range& limits);
  [[nodiscard]] const Range& range_of(NodeId id) const;
  [[nodiscard]] bool cut(const Form& margin);

  const Graph* graph_;
  std::span<const NodeId> margins_;
  Enclosures values_;
  std::vector<NodeId> roots_;
  std::vector<NodeId> variables_;
  /// By node: if set, every such point defines it, and gives it a value in this range.
  std::vector<std::optional<Range>> narrowed_;
  /// By variable: the places in the box, within -1 to 1, that may hold such a point.
  std::vector<Range> places_;
};

}  // namespace gavel::checker
