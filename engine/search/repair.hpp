#pragma once

#include <optional>
#include <vector>

#include "search/penalties.hpp"
#include "search/repair_tape.hpp"

namespace gavel {

/// The host's side of repair: when it starts, and how much of it there is.
class Repair {
 public:
  Repair(const Landscape& landscape, const Shape& shape, const Penalties& penalties);

  /// Work is in the units of `Allowance::work`. Compiling is paid for out of it too.
  void grant(double work) { credit_ += work; }
  /// The next walk that has been paid for, if any. It takes at most `evaluations`.
  [[nodiscard]] std::optional<Walk> plan(std::size_t most_teams, std::uint64_t evaluations,
                                         const Deadline& deadline);
  [[nodiscard]] std::size_t walks() const { return walks_; }
  /// Of the last walk planned.
  [[nodiscard]] double work() const { return work_; }

 private:
  const Landscape* landscape_;
  Shape shape_;
  std::vector<double> penalties_;
  bool is_compiled_ = false;
  std::optional<RepairTape> tape_;
  double credit_;
  double work_ = 0;
  std::size_t teams_ = 0;
  std::size_t walks_ = 0;
  std::uint64_t next_word_;
};

}  // namespace gavel
