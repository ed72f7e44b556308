#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "numeric/interval.hpp"

namespace gavel {

/// A user's code, in the place of a model's formulas.
struct Opaque {
  /// For each point: the cost, each row's margin, and then each constraint's value.
  std::size_t outputs = 0;
  /// Each span holds one point's part after another's. It never throws.
  std::function<void(std::span<const double> points, std::span<double> outputs)> evaluate;
  std::vector<Interval> bounds;  ///< It must not be called outside these.
};

}  // namespace gavel
