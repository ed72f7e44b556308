#pragma once

// The checker's own intervals. They rest on MPFR's correct rounding alone.

#include "checker/number.hpp"

namespace gavel::checker {

/// The reals from `low` to `high`. An infinite end is no limit, and no end is NaN.
struct Range {
  Number low;
  Number high;

  [[nodiscard]] static Range of(const Number& value) { return {value, value}; }
  [[nodiscard]] static Range everything();
  [[nodiscard]] static Range pi(mpfr_prec_t precision);

  [[nodiscard]] bool is_empty() const { return high < low; }
  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool holds_zero() const { return low.sign() <= 0 && high.sign() >= 0; }
  [[nodiscard]] bool holds_integer() const { return low <= down(mpfr_rint_floor, high); }
};

/// A range as a centre and a radius. The radius is infinite, or NaN, if the range is unbounded.
struct Ball {
  explicit Ball(const Range& range);

  Number center;
  Number radius;
};

/// Both roundings of one of MPFR's functions. It is everything where that gives NaN.
template <class Function, class... Operands>
Range enclosed(Function function, const Operands&... operands) {
  Range range{Number::blank(std::max({operands.precision()...})), {}};
  const bool inexact = function(range.low.get(), operands.get()..., MPFR_RNDD) != 0;
  if (range.low.is_nan()) return Range::everything();
  range.high = range.low;
  if (inexact) mpfr_nextabove(range.high.get());
  return range;
}

[[nodiscard]] Range hull(const Range& a, const Range& b);
/// May be empty.
[[nodiscard]] Range meet(const Range& a, const Range& b);

[[nodiscard]] Range operator-(const Range& a);
[[nodiscard]] Range operator+(const Range& a, const Range& b);
[[nodiscard]] Range operator-(const Range& a, const Range& b);
[[nodiscard]] Range operator*(const Range& a, const Range& b);
/// Never has -0 for an end.
[[nodiscard]] Range magnitude(const Range& a);
[[nodiscard]] Range square(const Range& a);
/// Holds the reciprocal of each number in `a` but zero.
[[nodiscard]] Range inverse(const Range& a);

}  // namespace gavel::checker
