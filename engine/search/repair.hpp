#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "search/penalties.hpp"
#include "search/repair_tape.hpp"

namespace gavel {

/// The host's side of repair: when it starts, and how much of it there is.
class Repair {
 public:
  Repair(const Landscape& landscape, const Shape& shape, const Penalties& penalties);

  /// Earns as much work as the islands did, or far more while walkers have come closer than they.
  /// Work is in the units of `Allowance::work`. Compiling is paid for out of it too.
  void follow(double islands_work);
  void note_elite(double violation) { least_by_islands_ = std::min(least_by_islands_, violation); }
  void note_walker(double violation) { least_by_walkers_ = std::min(least_by_walkers_, violation); }

  /// The next walk that has been paid for, if any. It takes at most `evaluations`.
  [[nodiscard]] std::optional<Walk> plan(std::size_t most_teams, std::uint64_t evaluations,
                                         const Deadline& deadline);
  /// The best point in a walk's reports; empty if there is none.
  [[nodiscard]] std::vector<double> best_of(std::span<const double> reports) const;
  /// Whether it has yet to show what it can do.
  [[nodiscard]] bool is_on_trial() const;
  /// Of the last walk planned.
  [[nodiscard]] double work() const { return work_; }

  /// In the seed's stream. The first is far beyond anything that the islands draw.
  std::uint64_t next_word = std::uint64_t{1} << 60;

 private:
  const Landscape* landscape_;
  Shape shape_;
  std::vector<double> penalties_;
  bool is_compiled_ = false;
  bool is_stuck_ = false;  // There is no tape, or a walk would take too many evaluations.
  std::optional<RepairTape> tape_;
  double credit_;
  double least_by_islands_ = infinity;
  double least_by_walkers_ = largest_double;
  double work_ = 0;
  std::size_t teams_ = 0;
  std::size_t walks_ = 0;
};

}  // namespace gavel
