#pragma once

#include "search/landscape.hpp"
#include "search/population.hpp"

namespace gavel {

struct Agreement {
  /// The largest difference, relative to the value or to its row's spread, whichever is larger.
  /// A value that is undefined on one side only counts as 1.
  double largest = 0;
  bool within_rounding = true;
};

/// Compares a back end's outputs at `points` with the reference's. A difference is within rounding
/// if it is tiny, or if interval arithmetic shows that doubles cannot pin that value down.
[[nodiscard]] Agreement measure_agreement(const Landscape& landscape, const Table& points,
                                          const Table& reference, const Table& outputs);

}  // namespace gavel
