#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "checker/enclosures.hpp"
#include "checker/plain.hpp"
#include "model/model.hpp"

namespace gavel::checker {

/// Says why a certificate does not hold.
class Rejection : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A problem as margins, made afresh from its conditions as they were read. A margin holds where
/// it is defined and not negative.
class Statement {
 public:
  explicit Statement(const Model& model);

  /// A variable whose bounds are equal becomes that constant. With a point, so does each other.
  std::vector<NodeId> copy_to(Plain& plain, std::span<const NodeId> roots,
                              std::span<const double> point = {}) const;

  /// Holds every real point within the bounds.
  [[nodiscard]] Box bounds() const;
  /// Margins that hold just where the variables are within their bounds, and whole if need be.
  [[nodiscard]] std::vector<NodeId> bound_margins();

  /// Whether each margin is shown to hold at the point, and whether one is shown to fail.
  [[nodiscard]] bool all_hold(std::span<const NodeId> margins, std::span<const double> point) const;
  [[nodiscard]] bool one_fails(std::span<const NodeId> margins,
                               std::span<const double> point) const;

  std::span<const Variable> variables;
  /// The model's graph. More formulas may be added to it.
  Graph graph;
  /// The cost, and then margins that hold together just where the constraints do.
  std::vector<NodeId> outputs;

 private:
  void add_rows(const Model& model);
  [[nodiscard]] std::optional<bool> decide(std::span<const NodeId> margins,
                                           std::span<const double> point) const;

  std::vector<std::size_t> fixed_;
};

}  // namespace gavel::checker
