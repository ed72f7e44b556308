#pragma once

#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel::foreign {

/// Turns comparisons of a variable with a constant into bounds. They never cross, so that
/// comparisons which conflict are a problem with no solution and not an error.
class BoundFinder {
 public:
  BoundFinder(Model& model, const Deadline& deadline);

  /// Returns whether the bounds now say all that the comparison does. A strict one says more.
  bool take(const Node& comparison);
  /// Call it last.
  void finish();

 private:
  struct Ends {
    double lower = -infinity;
    double upper = infinity;
  };

  bool limit(std::size_t variable, bool is_upper, NodeId constant, double value);
  double value_of(NodeId constant);
  [[nodiscard]] NodeId tighter(NodeId old_bound, NodeId constant, bool is_upper);

  Model* model_;
  const Deadline* deadline_;
  std::vector<Ends> ends_;  // The doubles nearest to the bounds.
  tsl::robin_map<NodeId, double> values_;
  std::vector<Node> taken_;
};

/// Finds the bounds afresh, for the parameters' present values. What cannot be a bound now becomes
/// a constraint.
void bound_again(Model& model);

}  // namespace gavel::foreign
