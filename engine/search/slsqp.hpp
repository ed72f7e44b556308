#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/jacobian.hpp"
#include "search/landscape.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// A point and its outputs in fast arithmetic.
struct Candidate {
  [[nodiscard]] double cost() const { return outputs[0]; }
  /// Whether it is defined and meets every row, as far as fast arithmetic can tell.
  [[nodiscard]] bool seems_feasible() const;

  std::vector<double> point;
  std::vector<double> outputs;
};

/// What refinement may spend, and has spent.
struct Allowance {
  [[nodiscard]] bool covers(std::uint64_t more) const { return more <= limit - evaluations; }

  std::uint64_t limit = 0;
  std::uint64_t evaluations = 0;
  double work = 0;  ///< Roughly nanoseconds, but counted, so that it is the same in every run.
};

struct SlsqpGoal {
  /// False asks only for a nearby point that meets the rows, or comes as close as it can.
  bool lower_cost = false;
  /// How far inside each row to aim, in length scales. SLSQP tends to approach from outside.
  double depth = 0;
  /// Whether the run is over at the first point inside, which may be all that there is room for.
  bool stops_inside = false;
  /// A further margin to aim for, by constraint; may be empty.
  std::span<const double> extra_margins{};
  /// Whether to stay on this side of each cliff. A slope gives no warning of one.
  bool keeps_off_cliffs = false;
  /// Shifts the blocks, when there are too many variables to move at once.
  std::size_t turn = 0;
};

/// Runs NLopt's SLSQP on the continuous variables, scaled at `candidate`, which it replaces
/// by the best point that it sees.
void run_slsqp(const Landscape& landscape, PointEvaluator& evaluator, const SlsqpGoal& goal,
               Candidate& candidate, Allowance& allowance, const Deadline& deadline);

}  // namespace gavel
