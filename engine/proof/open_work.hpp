#pragma once

#include <cstdint>
#include <vector>

#include "numeric/interval.hpp"
#include "proof/boxes.hpp"

namespace gavel {

/// Boxes that were too small to split, or found no room in memory.
struct SetAside {
  void add(Box box, double share);
  void add(const SetAside& other);
  void offer(Box box);

  void serialize(auto& archive) { archive(count, least_bound, volume, hull, suspect); }

  std::uint64_t count = 0;
  double least_bound = infinity;
  double volume = 0;
  std::vector<Interval> hull;
  std::vector<double> suspect;  ///< The lowest bound since one was last taken.
};

/// Some part of a proof that is not done. Checkpoints hold these fields.
struct OpenWork {
  void serialize(auto& archive) { archive(boxes, aside, boxes_done, has_refuted_points); }

  std::vector<double> boxes;  ///< One after another.
  SetAside aside{};
  std::uint64_t boxes_done = 0;
  bool has_refuted_points = false;
};

void serialize(auto& archive, Interval& interval) { archive(interval.low, interval.high); }

/// Grows `hull`, which may be empty, to hold `box`.
void widen(std::vector<Interval>& hull, Box box);

}  // namespace gavel
