#pragma once

// Interval arithmetic over boxes, on SIMD lanes or in a CUDA thread.
//
// A range holds an expression's value at every point of the box where it is defined. Its ends are
// never NaN, its low end is never +inf, and its high end is never -inf. Arithmetic rounds to
// nearest and then steps outward. docs/proofs.md lists what this assumes.

#include "numeric/portable.hpp"

namespace gavel::ranges {

using math::any, math::fabs, math::floor, math::fma, math::is_undefined, math::select;
// Both return their second operand if either is NaN, and callers choose the order by that.
using math::greater, math::lesser;

/// More than any error from underflow.
inline constexpr double tiny = 0x1p-1000;
/// The relative error allowed to a library function: 16 units in the last place.
inline constexpr double library_error = 0x1p-48;
/// A library function may overflow early, so a result beyond this says only that it is this large.
inline constexpr double huge = 1e300;

/// At most the exact result of the one operation that gave `x`, if that did not underflow.
/// A sum cannot, so zero stays zero.
template <class Real>
GAVEL_INLINE Real down(Real x) {
  x = lesser(Real(largest_double), x);
  return fma(fabs(x), Real(-0x1p-52), x);
}

template <class Real>
GAVEL_INLINE Real up(Real x) {
  x = greater(Real(-largest_double), x);
  return fma(fabs(x), Real(0x1p-52), x);
}

template <class Real>
struct Range {
  Real low;
  Real high;

  [[nodiscard]] GAVEL_INLINE Real middle() const { return fma(low, Real(0.5), high * 0.5); }
  /// At least the distance from `middle()` to either end.
  [[nodiscard]] GAVEL_INLINE Real radius() const {
    return greater(high - middle(), middle() - low) * (1 + 0x1p-51);
  }
  [[nodiscard]] GAVEL_INLINE Real size() const { return greater(-low, high); }
};

template <class Real>
GAVEL_INLINE Range<Real> everything() {
  return {Real(-infinity), Real(infinity)};
}

template <class Real, class Mask>
GAVEL_INLINE Range<Real> choose(Mask condition, Range<Real> yes, Range<Real> no) {
  return {select(condition, yes.low, no.low), select(condition, yes.high, no.high)};
}

template <class Real>
GAVEL_INLINE Range<Real> hull(Range<Real> a, Range<Real> b) {
  return {lesser(a.low, b.low), greater(a.high, b.high)};
}

/// May come out with its ends crossed. A NaN in `limits` leaves that end alone.
template <class Real>
GAVEL_INLINE Range<Real> clipped(Range<Real> a, Range<Real> limits) {
  return {greater(limits.low, a.low), lesser(limits.high, a.high)};
}

template <class Real>
GAVEL_INLINE Range<Real> negated(Range<Real> a) {
  return {-a.high, -a.low};
}

template <class Real>
GAVEL_INLINE Range<Real> magnitude(Range<Real> a) {
  return {greater(greater(a.low, -a.high), Real(0.0)), a.size()};
}

template <class Real>
GAVEL_INLINE Range<Real> sum(Range<Real> a, Range<Real> b) {
  return {down(a.low + b.low), up(a.high + b.high)};
}

/// `factor` is 1 or -1 exactly if `exact`, and otherwise the double nearest to a nonzero number.
template <class Real>
GAVEL_INLINE Range<Real> scaled(Range<Real> a, double factor, bool exact) {
  if (factor < 0) a = negated(a);
  if (exact) return a;
  const double size = fabs(factor);
  return {down(down(a.low * size)) - lesser(fabs(a.low), Real(tiny)),
          up(up(a.high * size)) + lesser(fabs(a.high), Real(tiny))};
}

template <class Real>
GAVEL_INLINE Real corner(Real a, Real b) {
  const Real product = a * b;
  return select(is_undefined(product), Real(0.0), product);  // Zero times an unbounded end.
}

template <class Real>
GAVEL_INLINE Range<Real> product(Range<Real> a, Range<Real> b) {
  const Real low_low = corner(a.low, b.low);
  const Real low_high = corner(a.low, b.high);
  const Real high_low = corner(a.high, b.low);
  const Real high_high = corner(a.high, b.high);
  const Real low = down(lesser(lesser(low_low, low_high), lesser(high_low, high_high))) - tiny;
  const Real high = up(greater(greater(low_low, low_high), greater(high_low, high_high))) + tiny;
  const auto never_negative = (a.low >= 0.0 && b.low >= 0.0) || (a.high <= 0.0 && b.high <= 0.0);
  const auto never_positive = (a.low >= 0.0 && b.high <= 0.0) || (a.high <= 0.0 && b.low >= 0.0);
  return {select(never_negative, greater(low, Real(0.0)), low),
          select(never_positive, lesser(high, Real(0.0)), high)};
}

template <class Real>
GAVEL_INLINE Range<Real> square(Range<Real> a) {
  const Range<Real> size = magnitude(a);
  return {greater(down(size.low * size.low) - tiny, Real(0.0)),
          up(size.high * size.high) + lesser(size.high, Real(tiny))};
}

/// The true value of a function for which a library returned `value`.
template <class Real>
GAVEL_INLINE Range<Real> about(Real value) {
  const Real low = lesser(Real(huge), value);
  const Real high = greater(Real(-huge), value);
  const Range<Real> range{low - fabs(low) * library_error - tiny,
                          high + fabs(high) * library_error + tiny};
  return choose(is_undefined(value), everything<Real>(), range);
}

}  // namespace gavel::ranges
