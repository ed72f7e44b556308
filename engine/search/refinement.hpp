#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "search/slsqp.hpp"

namespace gavel {

/// Takes a candidate to a nearby local optimum or, with no objective, to a nearby solution.
/// `turn` numbers the refinements, and varies their tactics.
void refine(const Landscape& landscape, PointEvaluator& evaluator, std::size_t turn,
            Candidate& candidate, Allowance& allowance, const Deadline& deadline);

/// A point near a good one but in another basin, to be refined in its turn: all variables move a
/// little, or a few are swapped or drawn afresh. An integer most often takes one step.
/// The result may be out of bounds.
[[nodiscard]] std::vector<double> kicked(const Landscape& landscape, std::vector<double> point,
                                         std::uint64_t seed);

/// The elites that wait for refinement: the fittest, and no two from one place.
class RefinementQueue {
 public:
  struct Entry {
    Candidate candidate;
    double fitness = 0;
    std::size_t island = 0;
    std::uint64_t life = 0;  ///< Of the island, which may restart before the result comes back.
  };

  explicit RefinementQueue(const Landscape& landscape) : landscape_(&landscape) {}

  /// Replaces the earlier entry of the same life, if there is one.
  void add(Entry entry);
  /// Up to `count` entries, fittest first and not near anything visited. Drops the rest.
  [[nodiscard]] std::vector<Entry> take(std::size_t count);
  void mark_visited(std::span<const double> point);

 private:
  [[nodiscard]] bool visited(std::span<const double> point) const;
  void keep_fittest();

  const Landscape* landscape_;
  std::vector<Entry> entries_;
  std::deque<std::vector<double>> visited_;
};

}  // namespace gavel
