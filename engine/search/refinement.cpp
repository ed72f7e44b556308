#include "search/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace gavel {
namespace {

constexpr std::size_t most_waiting = 64;
constexpr std::size_t most_remembered = 256;
/// Points are in one place if no variable differs by more than this many length scales.
constexpr double same_place = 1e-3;

// How far inside to aim. Depth costs an optimum accuracy, and a mere solution nothing.
constexpr double optimum_depth = 1e-12;
constexpr double solution_depth = 1e-6;

double worst_violation(const Candidate& candidate) {
  double worst = 0;
  for (const double margin : std::span(candidate.outputs).subspan(1)) {
    worst = std::max(worst, -margin);
  }
  return worst;
}

}  // namespace

void refine(const Landscape& landscape, PointEvaluator& evaluator, std::size_t turn,
            Candidate& candidate, Allowance& allowance, const Deadline& deadline) {
  std::size_t runs = 0;
  const auto run = [&](bool lower_cost, double depth) {
    run_slsqp(landscape, evaluator,
              {.lower_cost = lower_cost,
               .depth = depth,
               .stops_inside = !landscape.model.objective,
               .keeps_off_cliffs = turn % 2 == 0,
               .turn = turn + runs++},
              candidate, allowance, deadline);
  };
  if (!landscape.model.objective) {
    // A run that gains orders of magnitude has left its scales behind, so another follows.
    double before = 0;
    do {
      before = worst_violation(candidate);
      run(false, solution_depth);
    } while (!candidate.seems_feasible() && worst_violation(candidate) < before / 1000);
    return;
  }
  // Two inequalities that together make an equality leave no depth to aim for.
  const double depth = turn % 4 == 3 ? 0 : optimum_depth;
  constexpr int most_rounds = 3;
  for (int round = 0; round < most_rounds; ++round) {  // Each round rescales and forgets curvature.
    const double before = candidate.cost();
    run(true, depth);
    if (!candidate.seems_feasible()) run(false, optimum_depth);
    const bool settled = std::abs(candidate.cost() - before) <= 1e-9 * std::abs(before);
    if (settled || !candidate.seems_feasible()) return;
  }
}

std::vector<double> kicked(const Landscape& landscape, std::vector<double> point,
                           std::uint64_t seed) {
  std::mt19937_64 words(seed);
  const auto uniform = [&] { return static_cast<double>(words() >> 11) * 0x1p-53; };
  if (uniform() < 0.25) {
    const double reach = std::ldexp(0.25, -static_cast<int>(words() % 7));
    for (std::size_t k = 0; k < point.size(); ++k) {
      point[k] += (2 * uniform() - 1) * reach * landscape.length_scale(k, point[k]);
    }
    return point;
  }
  do {
    const std::size_t k = words() % point.size();
    const Gene& gene = landscape.genes[k];
    if (gene.integer && uniform() < 0.75) {
      point[k] += point[k] == gene.lower || (point[k] < gene.upper && uniform() < 0.5) ? 1 : -1;
    } else if (uniform() < 0.3) {
      std::swap(point[k], point[words() % point.size()]);
    } else if (gene.wide) {
      point[k] += (2 * uniform() - 1) * landscape.length_scale(k, point[k]);
    } else {
      point[k] = std::lerp(gene.lower, gene.upper, uniform());
    }
  } while (uniform() < 0.5);
  return point;
}

void RefinementQueue::add(Entry entry) {
  if (!std::isfinite(entry.fitness)) return;
  const auto earlier = std::ranges::find(entries_, entry.life, &Entry::life);
  if (earlier != entries_.end()) entries_.erase(earlier);
  if (visited(entry.candidate.point)) return;
  entries_.push_back(std::move(entry));
  if (entries_.size() > 2 * most_waiting) keep_fittest();
}

void RefinementQueue::keep_fittest() {
  std::ranges::stable_sort(entries_, {}, &Entry::fitness);
  entries_.resize(std::min(entries_.size(), most_waiting));
}

std::vector<RefinementQueue::Entry> RefinementQueue::take(std::size_t count) {
  keep_fittest();
  std::vector<Entry> taken;
  for (Entry& entry : std::exchange(entries_, {})) {
    if (taken.size() == count) break;
    if (visited(entry.candidate.point)) continue;
    mark_visited(entry.candidate.point);
    taken.push_back(std::move(entry));
  }
  return taken;
}

void RefinementQueue::mark_visited(std::span<const double> point) {
  if (visited_.size() == most_remembered) visited_.pop_back();
  visited_.emplace_front(point.begin(), point.end());
}

bool RefinementQueue::visited(std::span<const double> point) const {
  std::vector<double> reaches(point.size());
  for (std::size_t k = 0; k < point.size(); ++k) {
    reaches[k] =
        landscape_->genes[k].integer ? 0 : same_place * landscape_->length_scale(k, point[k]);
  }
  return std::ranges::any_of(visited_, [&](const std::vector<double>& other) {
    for (std::size_t k = 0; k < point.size(); ++k) {
      if (std::abs(point[k] - other[k]) > reaches[k]) return false;
    }
    return true;
  });
}

}  // namespace gavel
