#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gavel/options.hpp"
#include "search/penalties.hpp"
#include "search/slsqp.hpp"
#include "verify/verifier.hpp"

namespace gavel {

/// A point that the verifier has accepted.
struct Solution {
  std::vector<double> point;
  Check check;
};

/// Keeps the best verified point, and the closest miss. Nothing else makes a `Solution`.
class Judge {
 public:
  Judge(const Landscape& landscape, Penalties& penalties, const Options& options,
        const Deadline& deadline);

  /// Verifies the candidate if it promises to be the best yet. One that misses by a hair, or has
  /// no room for rounding, is moved inside and tried again. Returns whether the best point
  /// improved by more than the gap.
  bool consider(const Candidate& candidate, Allowance& allowance);
  /// Verifies a point that an earlier run kept, just as it is.
  void adopt(const std::vector<double>& point, const Deadline& deadline);
  /// Verifies, by a later deadline, the best candidate that came too late to be checked.
  void check_last_candidate(const Deadline& deadline);

  [[nodiscard]] const std::optional<Solution>& best() const { return best_; }
  [[nodiscard]] std::optional<double> best_cost() const {
    return best_ ? std::optional(cost_of(*best_)) : std::nullopt;
  }
  [[nodiscard]] bool reached_target() const { return best_ && reaches_target(*best_); }
  [[nodiscard]] const std::vector<double>& closest() const { return closest_; }
  [[nodiscard]] double least_violation() const { return least_violation_; }

 private:
  void distrust_ties(const Candidate& candidate, const Check& check);
  bool keep_if_better(Solution solution, double candidate_cost);
  [[nodiscard]] double cost_of(const Solution& solution) const;
  [[nodiscard]] bool reaches_target(const Solution& solution) const;
  [[nodiscard]] bool promising(double cost) const;
  [[nodiscard]] std::optional<Solution> verified(std::vector<double> point) const;
  [[nodiscard]] std::optional<Solution> best_version_of(const Candidate& candidate,
                                                        Allowance& allowance);
  [[nodiscard]] std::optional<Solution> moved_inside(Candidate candidate, const Check& check,
                                                     Allowance& allowance);
  [[nodiscard]] std::optional<Solution> snapped(const Candidate& candidate) const;
  [[nodiscard]] std::optional<Solution> integer_neighbour(const Candidate& candidate,
                                                          Allowance& allowance);

  const Landscape* landscape_;
  Penalties* penalties_;
  const Deadline* deadline_;
  double gap_;
  std::optional<double> target_cost_;
  PointEvaluator evaluator_;
  std::optional<Solution> best_;
  double cost_to_beat_ = infinity;  // In fast arithmetic.
  double last_fruitful_cost_ = infinity;
  std::optional<Candidate> unchecked_;
  std::vector<double> closest_;
  double least_violation_ = infinity;
  std::uint64_t misses_in_a_row_ = 0;
};

}  // namespace gavel
