#pragma once

#include <vector>

#include "model/model.hpp"
#include "numeric/interval.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// The doubles that a variable may take.
struct Extent {
  double lower = -largest_double;
  double upper = largest_double;
  /// False if a bound is so close to a double that it could not be told on which side it lies.
  /// That double is then left out.
  bool sharp = true;

  [[nodiscard]] bool empty() const { return !(lower <= upper); }
};

/// A model's bounds, for the present values of its parameters.
struct Domain {
  /// Throws `InputError` for reversed bounds, or an undefined bound or parameter; and `OutOfTime`.
  Domain(const Model& model, const Deadline& deadline);

  std::vector<Extent> extents;
  /// Each holds every real value that its variable may take. Its ends cross if there is none.
  std::vector<Interval> hulls;
  /// The constant that a variable with equal bounds stands for, or `no_node`. Its extent is the
  /// double nearest to that constant.
  std::vector<NodeId> fixed;
};

}  // namespace gavel
