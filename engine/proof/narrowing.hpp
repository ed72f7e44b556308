#pragma once

// Carries a limit on a step's result back to its operands, and so to the variables.
//
// A step is marked as narrowed only if every solution defines it and puts it in its trail's range.
// So nothing is carried into a branch, or into a side of an `or` unless the other side is ruled
// out.

#include <numbers>

#include "proof/affine.hpp"

namespace gavel::ranges {

/// The numbers in `a` whose magnitude is in `size`.
template <class Real>
GAVEL_INLINE Range<Real> with_magnitude(Range<Real> a, Range<Real> size) {
  return {select(a.low > -size.low, size.low, -size.high),
          select(a.high < size.low, -size.low, size.high)};
}

/// Holds each `a` with `a * b` in `result`.
template <class Real>
GAVEL_INLINE Range<Real> other_factor(Range<Real> result, Range<Real> b) {
  const auto may_be_any = b.low <= 0.0 && b.high >= 0.0 && result.low <= 0.0 && result.high >= 0.0;
  return choose(may_be_any, everything<Real>(), product(result, reciprocal(b).value));
}

/// At most the first angle from `start` on whose sine is that of an angle in `arc`, which lies
/// within a quarter turn of zero.
template <class Real>
GAVEL_INLINE Real first_angle(Real start, Range<Real> arc) {
  constexpr double pi = std::numbers::pi;
  const Real rounding = (fabs(start) + 8.0) * library_error * 2.0;
  const Real half_turns = floor((start - rounding) * (1 / pi) + 0.5);
  const Range<Real> here = choose(floor(half_turns * 0.5) * 2.0 == half_turns, arc, negated(arc));
  const Real first = select(start - rounding <= half_turns * pi + here.high,
                            half_turns * pi + here.low, (half_turns + 1.0) * pi - here.high);
  return select(fabs(start) < 1e6, first - rounding, Real(-infinity));
}

template <class Real>
GAVEL_INLINE Range<Real> angles_of(Range<Real> result, Range<Real> a, bool is_cosine) {
  const auto arcsine = [](Real v) { return math::apply(Op::Asin, v, v, v); };
  const Range<Real> arc{arcsine(result.low), arcsine(result.high)};
  const double shift = is_cosine ? std::numbers::pi / 2 : 0;
  return {first_angle(a.low + shift, arc) - shift,
          -first_angle(-(a.high + shift), negated(arc)) - shift};
}

template <class Real>
GAVEL_OUTLINED Range<Real> operand_of_curve(Op op, Range<Real> result, Range<Real> a,
                                            Range<Real> b) {
  switch (op) {
    case Op::Sin:
    case Op::Cos: return angles_of(result, a, op == Op::Cos);
    case Op::Div: return reciprocal(result).value;
    case Op::Abs: return with_magnitude(a, result);
    case Op::Sqrt: return square(result);
    case Op::Exp: return curve_of(Op::Log, result, b).value;
    case Op::Log: return curve_of(Op::Exp, result, b).value;
    case Op::Pow:
      return choose(a.low >= 0.0 && (b.low > 0.0 || b.high < 0.0),
                    curve_of(Op::Pow, result, reciprocal(b).value).value, everything<Real>());
    default: return everything<Real>();
  }
}

template <class Real>
class Narrower {
 public:
  GAVEL_INLINE Narrower(const BoundProgram& program, const Rows<Real>& rows)
      : program_(program), rows_(rows) {}

  [[nodiscard]] GAVEL_INLINE Range<Real> range_of(std::size_t step) const {
    return range_at(rows_, program_.trail_row(step));
  }
  /// Whether a range has come out empty, so that there is no solution.
  [[nodiscard]] GAVEL_INLINE auto failed() const { return failed_ > 0.0; }

  /// Returns where the limits are news.
  template <class Mask>
  GAVEL_INLINE auto narrow(std::size_t step, Range<Real> limits, Mask where) {
    const std::size_t row = program_.trail_row(step);
    const Range<Real> old = range_of(step);
    const Range<Real> range = clipped(old, limits);
    const auto gains = where && (range.low > old.low || range.high < old.high);
    const auto takes = gains && range.low <= range.high;
    failed_ = select(gains && range.low > range.high, Real(1.0), failed_);
    rows_.set(row + row_low, select(takes, range.low, old.low));
    rows_.set(row + row_high, select(takes, range.high, old.high));
    rows_.set(row + trail_mark, select(takes, Real(1.0), rows_[row + trail_mark]));
    return gains;
  }

  GAVEL_INLINE void carry_back() {
    for (std::size_t k = program_.step_count; k-- > 0;) {
      const auto narrowed = rows_[program_.trail_row(k) + trail_mark] > 0.0 && failed_ == 0.0;
      if (any(narrowed)) carry(program_.steps[k], range_of(k), narrowed);
    }
  }

 private:
  template <class Mask>
  GAVEL_INLINE void carry(const BoundStep& step, Range<Real> result, Mask where) {
    const Range<Real> a = range_of(step.a_step);
    const Range<Real> b = range_of(step.b_step);
    using math::sqrt;
    Range<Real> for_a = everything<Real>();
    Range<Real> for_b = everything<Real>();
    switch (step.kind) {
      case StepKind::linear:
        for_a = unscaled(sum(result, scaled(b, -step.q, step.q_exact)), step.p, step.p_exact);
        for_b = unscaled(sum(result, scaled(a, -step.p, step.p_exact)), step.q, step.q_exact);
        break;
      case StepKind::product:
        for_a = other_factor(result, b);
        for_b = other_factor(result, a);
        break;
      case StepKind::square:
        for_a = with_magnitude(a, {down(sqrt(result.low)), up(sqrt(result.high))});
        break;
      case StepKind::wave:
      case StepKind::curve: for_a = operand_of_curve(step.op, result, a, b); break;
      case StepKind::choice:
        if (step.op == Op::If || step.op == Op::Or) return;
        if (step.op == Op::Strict || step.op == Op::Min) for_a.low = for_b.low = result.low;
        if (step.op == Op::Max) for_a.high = for_b.high = result.high;
        for_a = choose(cannot_give(step.b_step, result), result, for_a);
        for_b = choose(cannot_give(step.a_step, result), result, for_b);
        break;
      default: return;
    }
    narrow(step.a_step, for_a, where);
    narrow(step.b_step, for_b, where);
  }

  [[nodiscard]] GAVEL_INLINE auto cannot_give(std::size_t step, Range<Real> result) const {
    const Range<Real> common = clipped(range_of(step), result);
    return common.low > common.high || rows_[program_.trail_row(step) + trail_mark] < 0.0;
  }

  /// The inverse of a rounded factor is rounded twice, which one more step outward covers.
  [[nodiscard]] GAVEL_INLINE static Range<Real> unscaled(Range<Real> a, double factor, bool exact) {
    a = scaled(a, 1 / factor, exact);
    return exact ? a : Range<Real>{down(a.low), up(a.high)};
  }

  const BoundProgram& program_;
  Rows<Real> rows_;
  Real failed_ = 0.0;
};

}  // namespace gavel::ranges
