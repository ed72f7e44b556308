#include "search/judge.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gavel {
namespace {

/// A scaled violation below this may be mere rounding.
constexpr double hair = 1e-7;
/// A relative gain below this is not worth a check.
constexpr double negligible_gain = 1e-11;
/// The share of the gap that may be given up for a point with room for rounding.
constexpr double price_of_room = 0.1;

double size_of(double cost) { return std::max(1.0, std::abs(cost)); }

}  // namespace

Judge::Judge(const Landscape& landscape, Penalties& penalties, const Options& options,
             const Deadline& deadline)
    : landscape_(&landscape),
      penalties_(&penalties),
      deadline_(&deadline),
      gap_(options.gap),
      target_cost_(options.target),
      evaluator_(landscape.program) {
  if (target_cost_) target_cost_ = landscape.model.oriented(*target_cost_);
}

/// The worst that it may be.
double Judge::cost_of(const Solution& solution) const {
  const Interval objective = solution.check.objective.ends;
  return landscape_->model.maximize ? -objective.low : objective.high;
}

bool Judge::reaches_target(const Solution& solution) const {
  return target_cost_ && cost_of(solution) <= *target_cost_;
}

bool Judge::promising(double cost) const {
  if (!best_) return true;
  if (!std::isfinite(cost)) return false;
  const bool crosses_target = target_cost_ && cost <= *target_cost_ && cost < cost_to_beat_;
  return crosses_target || cost + negligible_gain * std::max(std::abs(cost), 1e-6) < cost_to_beat_;
}

bool Judge::consider(const Candidate& candidate, Allowance& allowance) {
  const double violation = penalties_->violation(candidate.outputs);
  if (closest_.empty() || violation < least_violation_) {
    closest_ = candidate.point;
    least_violation_ = violation;
  }
  // Fast arithmetic also finds a point undefined on the very edge of a domain, or by overflow.
  const bool plausible = violation <= hair || (!best_ && least_violation_ == infinity);
  if (!plausible || !promising(candidate.cost())) return false;

  // Some problems offer near misses without end, which must not starve the search.
  const std::uint64_t misses = misses_in_a_row_++;
  const std::uint64_t interval = std::max<std::uint64_t>(1, std::bit_floor(misses / 8));
  std::optional<Solution> solution;
  if (misses % interval == 0) {
    solution = best_version_of(candidate, allowance);
  } else if (violation == 0 && misses % std::max<std::uint64_t>(1, interval / 64) == 0) {
    solution = verified(candidate.point);
  }
  if (solution) return keep_if_better(std::move(*solution), candidate.cost());
  if (deadline_->passed() && violation == 0 &&
      (!unchecked_ || candidate.cost() < unchecked_->cost())) {
    unchecked_ = candidate;
  }
  return false;
}

void Judge::adopt(const std::vector<double>& point, const Deadline& deadline) {
  if (point.size() != landscape_->variables()) return;
  Solution solution{point, landscape_->verifier.check(point, Effort::verdict, deadline)};
  const double cost = cost_of(solution);
  if (solution.check.solution) keep_if_better(std::move(solution), cost);
}

void Judge::check_last_candidate(const Deadline& deadline) {
  if (!unchecked_) return;
  Check check = landscape_->verifier.check(unchecked_->point, Effort::verdict, deadline);
  if (check.solution) keep_if_better({unchecked_->point, std::move(check)}, unchecked_->cost());
}

bool Judge::keep_if_better(Solution solution, double candidate_cost) {
  const double cost = cost_of(solution);
  const bool better = !best_ || (std::isfinite(cost) &&
                                 (cost < cost_of(*best_) || !std::isfinite(cost_of(*best_))));
  if (!better) return false;
  misses_in_a_row_ = 0;
  // What room cost is not worth winning back.
  const bool paid_for_room = cost - candidate_cost <= price_of_room * gap_ * size_of(cost);
  cost_to_beat_ = paid_for_room && !target_cost_ ? std::min(cost, candidate_cost) : cost;
  if (!std::isfinite(cost)) cost_to_beat_ = infinity;
  const bool fruitful = !best_ || cost < last_fruitful_cost_ - gap_ * size_of(cost);
  if (fruitful) last_fruitful_cost_ = cost_to_beat_;
  best_ = std::move(solution);
  return fruitful;
}

std::optional<Solution> Judge::verified(std::vector<double> point) const {
  Check check = landscape_->verifier.check(point, Effort::verdict, *deadline_);
  if (!check.solution) return std::nullopt;
  return Solution{std::move(point), std::move(check)};
}

std::optional<Solution> Judge::best_version_of(const Candidate& candidate, Allowance& allowance) {
  const Check check = landscape_->verifier.check(candidate.point, Effort::verdict, *deadline_);
  std::optional<Solution> solution;
  if (check.solution) solution = Solution{candidate.point, check};

  if (!check.roomy) {
    std::optional<Solution> moved = moved_inside(candidate, check, allowance);
    const auto worth_it = [&](const Solution& bare, const Solution& other) {
      const double loss = cost_of(other) - cost_of(bare);
      return other.check.roomy && loss <= price_of_room * gap_ * size_of(cost_of(bare)) &&
             (reaches_target(other) || !reaches_target(bare));
    };
    if (moved && (!solution || worth_it(*solution, *moved))) solution = std::move(moved);
  }
  if (!solution) solution = snapped(candidate);
  if (!solution) {
    distrust_ties(candidate, check);
    solution = integer_neighbour(candidate, allowance);
  }

  const bool near_target = solution && target_cost_ && !reaches_target(*solution) &&
                           cost_of(*solution) - *target_cost_ <= hair * size_of(*target_cost_);
  if (near_target) {
    if (auto round = snapped(candidate); round && reaches_target(*round)) return round;
  }
  return solution;
}

std::optional<Solution> Judge::moved_inside(Candidate candidate, const Check& check,
                                            Allowance& allowance) {
  std::vector<double> extra_margins;
  for (const ConstraintCheck& constraint : check.constraints) {
    extra_margins.push_back(std::isfinite(constraint.noise) ? 8 * constraint.noise : 0);
  }
  std::optional<Solution> solution;
  for (const double depth : {1e-13, 1e-10}) {
    const std::vector<double> before = candidate.point;
    run_slsqp(*landscape_, evaluator_, {.depth = depth, .extra_margins = extra_margins}, candidate,
              allowance, *deadline_);
    if (candidate.point == before) continue;
    std::optional<Solution> moved = verified(candidate.point);
    if (moved && moved->check.roomy) return moved;
    if (!solution) solution = std::move(moved);
  }
  return solution;
}

/// Where a problem leaves no room at all, its solution is often a short binary fraction.
std::optional<Solution> Judge::snapped(const Candidate& candidate) const {
  std::vector<double> previous = candidate.point;
  for (const int bits : {36, 16}) {
    std::vector<double> point = candidate.point;
    for (std::size_t k = 0; k < point.size(); ++k) {
      const Gene& gene = landscape_->genes[k];
      if (gene.integer || gene.lower == gene.upper) continue;
      const int exponent = std::ilogb(landscape_->length_scale(k, point[k])) - bits;
      const double rounded = std::ldexp(std::round(std::ldexp(point[k], -exponent)), exponent);
      point[k] = std::clamp(rounded, gene.lower, gene.upper);
    }
    if (std::exchange(previous, point) == point) continue;
    if (auto solution = verified(std::move(point))) return solution;
  }
  return std::nullopt;
}

/// Doubles take `0.1 * n > 0.3` to hold at n = 3, and the islands would keep coming back to it.
void Judge::distrust_ties(const Candidate& candidate, const Check& check) {
  const std::vector<Row>& rows = landscape_->model.rows;
  for (std::size_t k = 1; k <= rows.size(); ++k) {
    const ConstraintCheck& constraint = check.constraints[rows[k - 1].constraint];
    const double margin = candidate.outputs[k];
    const bool is_tie =
        margin >= 0 && margin <= std::min(constraint.noise, hair * penalties_->spreads()[k]);
    if (constraint.satisfied == false && is_tie && rows[k - 1].room == infinity) {
      penalties_->distrust(k, margin);
    }
  }
}

/// An integer cannot move by a hair, so it takes a whole step.
std::optional<Solution> Judge::integer_neighbour(const Candidate& candidate, Allowance& allowance) {
  constexpr std::size_t most_neighbours = 256;
  std::vector<Candidate> neighbours;
  std::size_t tried = 0;
  for (std::size_t k = 0; k < candidate.point.size() && tried < most_neighbours; ++k) {
    const Gene& gene = landscape_->genes[k];
    for (const double value : {candidate.point[k] - 1, candidate.point[k] + 1}) {
      if (!gene.integer || value < gene.lower || value > gene.upper) continue;
      if (!allowance.covers(1) || deadline_->passed()) return std::nullopt;
      ++allowance.evaluations;
      ++tried;
      Candidate neighbour = candidate;
      neighbour.point[k] = value;
      evaluator_.evaluate(neighbour.point, neighbour.outputs);
      if (neighbour.seems_feasible()) neighbours.push_back(std::move(neighbour));
    }
  }
  std::ranges::stable_sort(neighbours, {}, &Candidate::cost);
  for (Candidate& neighbour : neighbours) {
    if (!promising(neighbour.cost())) break;
    if (auto solution = verified(std::move(neighbour.point))) return solution;
  }
  return std::nullopt;
}

}  // namespace gavel
