#pragma once

// What each nonlinear function does over a range of its operand.

#include <numbers>

#include "numeric/fast_math.hpp"
#include "proof/ranges.hpp"

namespace gavel::ranges {

template <class Real>
struct Curve {
  /// The operand's range within the function's domain. Its ends cross if there is none.
  Range<Real> domain;
  Range<Real> value;
  Range<Real> at_low;  ///< The value at the domain's low end.
  Range<Real> at_high;
  /// How far the function may lie from the chord between those ends, to nine digits.
  /// It is infinite or NaN where the function jumps or has a pole.
  Range<Real> sag;
};

/// The sag of a function whose second derivative, times the domain's width squared, is in `bend`.
template <class Real>
GAVEL_INLINE Range<Real> sag_of(Real least_bend, Real most_bend) {
  return {greater(Real(0.0), most_bend) * -0.125, lesser(Real(0.0), least_bend) * -0.125};
}

template <class Real>
GAVEL_INLINE Curve<Real> with_jumps(Range<Real> domain, Range<Real> value) {
  return {domain, value, value, value, everything<Real>()};
}

template <class Real>
GAVEL_INLINE Curve<Real> wave(Range<Real> x, bool is_cosine) {
  const Real width = x.high - x.low;
  const auto low = math::sincos(x.low);
  const auto high = math::sincos(x.high);
  const auto around = [](Real v) { return Range<Real>{v - library_error, v + library_error}; };
  const Range<Real> at_low = around(is_cosine ? low.cosine : low.sine);
  const Range<Real> at_high = around(is_cosine ? high.cosine : high.sine);
  const Real first_slope = is_cosine ? -low.sine : low.cosine;
  const Real last_slope = is_cosine ? -high.sine : high.cosine;

  // Under half a turn holds one extreme at most. Under a whole turn, so does a change of slope.
  const auto turns_once = (first_slope > library_error && last_slope < -library_error) ||
                          (first_slope < -library_error && last_slope > library_error);
  const auto simple = width < 3.14 || (width < 6.28 && turns_once);
  const auto no_peak = simple && (first_slope < -library_error || last_slope > library_error);
  const auto no_trough = simple && (first_slope > library_error || last_slope < -library_error);
  const Range<Real> ends = clipped(hull(at_low, at_high), {Real(-1.0), Real(1.0)});
  const Range<Real> value{select(no_trough, ends.low, Real(-1.0)),
                          select(no_peak, ends.high, Real(1.0))};
  return {x, value, at_low, at_high,
          sag_of(-value.high * width * width, -value.low * width * width)};
}

template <class Real>
GAVEL_INLINE Curve<Real> reciprocal(Range<Real> x) {
  const auto only_zero = x.low == 0.0 && x.high == 0.0;
  const auto positive = x.low >= 0.0;
  const Range<Real> size = magnitude(x);
  const Range<Real> at_near = about(Real(1.0) / size.low);
  const Range<Real> at_far = about(Real(1.0) / size.high);
  const Range<Real> inverse{greater(at_far.low, Real(0.0)), at_near.high};
  const Real ratio = (x.high - x.low) / size.low;
  const Real bend = ratio * ratio * at_near.high * 2.0;
  return {choose(only_zero, {Real(1.0), Real(0.0)}, x),
          choose(positive, inverse, choose(x.high <= 0.0, negated(inverse), everything<Real>())),
          choose(positive, at_near, negated(at_far)), choose(positive, at_far, negated(at_near)),
          sag_of(select(positive, Real(0.0), -bend), select(positive, bend, Real(0.0)))};
}

template <class Real>
GAVEL_INLINE Curve<Real> absolute(Range<Real> x) {
  const Real depth = x.high * (-x.low / (x.high * 0.5 - x.low * 0.5)) + x.size() * 0x1p-50;
  return {x,
          magnitude(x),
          {fabs(x.low), fabs(x.low)},
          {fabs(x.high), fabs(x.high)},
          {select(x.low < 0.0 && x.high > 0.0, -depth, Real(0.0)), Real(0.0)}};
}

/// The part of `x` in the domain of a monotone function.
template <class Real>
GAVEL_INLINE Range<Real> domain_of(Op op, Range<Real> x) {
  const Range<Real> nothing{Real(1.0), Real(0.0)};
  const Range<Real> unit = clipped(x, {Real(-1.0), Real(1.0)});
  const Range<Real> not_negative{greater(x.low, Real(0.0)), x.high};
  switch (op) {
    case Op::Asin:
    case Op::Acos: return unit;
    case Op::Atanh: return choose(x.low >= 1.0 || x.high <= -1.0, nothing, unit);
    case Op::Acosh: return {greater(x.low, Real(1.0)), x.high};
    case Op::Sqrt: return not_negative;
    case Op::Log:
    case Op::Log10:
    case Op::Log2: return choose(x.high <= 0.0, nothing, not_negative);
    default: return x;
  }
}

/// The values that a monotone function never leaves.
template <class Real>
GAVEL_INLINE Range<Real> image_of(Op op) {
  switch (op) {
    case Op::Tanh:
    case Op::Erf: return {Real(-1.0), Real(1.0)};
    case Op::Acos:
    case Op::Acosh:
    case Op::Exp:
    case Op::Sqrt: return {Real(0.0), Real(infinity)};
    case Op::Cosh: return {Real(1.0), Real(infinity)};
    default: return everything<Real>();
  }
}

/// Bends are formed from ratios such as `width / low`, whose parts alone could underflow.
template <class Real>
GAVEL_INLINE Range<Real> sag_of_monotone(Op op, Range<Real> x, Range<Real> value) {
  using math::sqrt;
  const Real width = x.high - x.low;
  const Range<Real> size = magnitude(x);
  const Real ratio = width / size.low;
  const Real zero = 0.0;
  const Real room = (Real(1.0) - size.high) * (size.high + 1.0);
  Real bend = width * width;  // Either way; no second derivative of the rest exceeds 1.
  switch (op) {
    case Op::Exp:
    case Op::Sinh:
    case Op::Cosh: return sag_of(value.low * width * width, value.high * width * width);
    case Op::Log:
    case Op::Log10: return sag_of(-ratio * ratio, zero);
    case Op::Log2: return sag_of(ratio * ratio * -1.5, zero);
    case Op::Sqrt: return sag_of(ratio * ratio * value.high * -0.25, zero);
    case Op::Acosh:
      return sag_of(
          -(width / (x.low - 1.0)) * (width / (x.low + 1.0)) * sqrt(x.low / (x.low - 1.0)), zero);
    case Op::Cbrt: bend = ratio * ratio * value.size() * 0.25; break;
    case Op::Asin:
    case Op::Acos: bend = bend / (room * sqrt(room)); break;
    case Op::Atanh: bend = bend * 2.0 / (room * room); break;
    default: break;
  }
  return sag_of(-bend, bend);
}

/// A function that is monotone in its operand or, like cosh, in its magnitude.
template <class Real>
GAVEL_INLINE Curve<Real> monotone(Op op, Range<Real> x) {
  x = domain_of(op, x);
  // At the open end of a domain the value is NaN. There it runs off to infinity on that side.
  const auto at = [op](Real end) { return about(math::apply(op, end, end, end)); };
  const Range<Real> at_low = at(x.low);
  const Range<Real> at_high = at(x.high);
  Range<Real> value = op == Op::Acos ? Range<Real>{at_high.low, at_low.high}
                                     : Range<Real>{at_low.low, at_high.high};
  if (op == Op::Cosh) {
    value = hull(at_low, at_high);
    value.low = select(x.low < 0.0 && x.high > 0.0, Real(1.0), value.low);
  }
  value = clipped(value, image_of<Real>(op));
  return {x, value, at_low, at_high, sag_of_monotone(op, x, value)};
}

/// As a function of the base, for every exponent in `y` at once.
template <class Real>
GAVEL_INLINE Curve<Real> power(Range<Real> x, Range<Real> y) {
  using math::pow;
  x.low = select(floor(y.high) >= y.low, x.low, greater(x.low, Real(0.0)));
  const Range<Real> size = magnitude(x);
  const auto at = [y](Real base) {
    return hull(about(pow(base, y.low)), about(pow(base, y.high)));
  };
  const Range<Real> at_low = at(size.low);
  const Range<Real> at_high = at(size.high);
  const Range<Real> plain = clipped(hull(at_low, at_high), {Real(0.0), Real(infinity)});

  const auto one_exponent = y.low == y.high;
  const auto even = floor(y.low * 0.5) * 2.0 == y.low;
  const Range<Real> either_sign{-plain.high, plain.high};
  const Range<Real> of_negative = choose(one_exponent && x.high < 0.0, negated(plain), either_sign);
  const Range<Real> value = choose(x.low >= 0.0 || (one_exponent && even), plain, of_negative);

  const Real ratio = (x.high - x.low) / x.low;
  const Range<Real> factor = product(y, sum(y, {Real(-1.0), Real(-1.0)}));
  const Real scale = plain.high * ratio * ratio + tiny;  // The factor may magnify an underflow.
  const auto zero_to_negative = x.low == 0.0 && x.high == 0.0 && y.high < 0.0;
  return {choose(zero_to_negative, {Real(1.0), Real(0.0)}, x), value, at_low, at_high,
          choose(x.low > 0.0, sag_of(factor.low * scale, factor.high * scale), everything<Real>())};
}

template <class Real>
GAVEL_INLINE Range<Real> angle(Range<Real> y, Range<Real> x) {
  const auto at = [](Real a, Real b) { return about(math::apply(Op::Atan2, a, b, b)); };
  const Range<Real> corners =
      hull(hull(at(y.low, x.low), at(y.low, x.high)), hull(at(y.high, x.low), at(y.high, x.high)));
  constexpr double above_pi = std::numbers::pi + 0x1p-51;
  const Range<Real> whole_turn{Real(-above_pi), Real(above_pi)};
  // Away from the origin and the cut, the angle is monotone along each side of the box.
  const auto meets_cut = y.low <= 0.0 && y.high >= 0.0 && x.low <= 0.0;
  const Range<Real> upper_half{Real(0.0), whole_turn.high};
  return choose(meets_cut, choose(y.low >= 0.0, upper_half, whole_turn),
                clipped(corners, whole_turn));
}

/// The truth of `difference op 0`, as a range within [0, 1].
template <class Real>
GAVEL_INLINE Range<Real> comparison(Op op, Range<Real> difference) {
  using math::truth;
  const auto [low, high] = difference;
  const Range<Real> equal{truth<Real>(low == 0.0 && high == 0.0),
                          truth<Real>(low <= 0.0 && high >= 0.0)};
  switch (op) {
    case Op::Less: return {truth<Real>(high < 0.0), truth<Real>(low < 0.0)};
    case Op::LessEqual: return {truth<Real>(high <= 0.0), truth<Real>(low <= 0.0)};
    case Op::Equal: return equal;
    default: return {Real(1.0) - equal.high, Real(1.0) - equal.low};
  }
}

/// Any function of `x` that has no faster path. Only Pow and Atan2 use `y`.
template <class Real>
GAVEL_OUTLINED Curve<Real> curve_of(Op op, Range<Real> x, Range<Real> y) {
  switch (op) {
    case Op::Div: return reciprocal(x);
    case Op::Abs: return absolute(x);
    case Op::Pow: return power(x, y);
    case Op::Atan2: return with_jumps(x, angle(x, y));
    case Op::Sign:
    case Op::Floor:
    case Op::Ceil:
      return with_jumps(
          x, {math::apply(op, x.low, x.low, x.low), math::apply(op, x.high, x.high, x.high)});
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
    case Op::NotEqual: return with_jumps(x, comparison(op, x));
    default: return monotone(op, x);
  }
}

}  // namespace gavel::ranges
