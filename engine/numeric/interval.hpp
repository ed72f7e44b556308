#pragma once

#include "numeric/enclosure.hpp"
#include "numeric/operations.hpp"
#include "numeric/rational.hpp"

namespace gavel {

/// A range of reals between two doubles.
struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double middle() const { return low == high ? low : low / 2 + high / 2; }
};

/// The quick rigorous arithmetic: doubles, rounded outward only where a result is inexact.
///
/// It needs the default floating-point environment. What overflows becomes undecided.
struct IntervalArithmetic {
  using Range = Interval;

  [[nodiscard]] static Enclosure<Interval> constant(const Rational& value);
  [[nodiscard]] static Enclosure<Interval> between(double low, double high);
  [[nodiscard]] static Enclosure<Interval> pi();
  [[nodiscard]] static Signs signs(Interval a) { return Signs::between(a.low, a.high); }
  /// One of the primitives that big_interval.hpp lists.
  [[nodiscard]] static Enclosure<Interval> apply(Op op, Interval a, Interval b);
};

}  // namespace gavel
