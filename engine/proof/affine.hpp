#pragma once

// Runs one step of a relaxation: a range and an affine form, each of which tightens the other.

#include "proof/curves.hpp"
#include "proof/program.hpp"

namespace gavel::ranges {

/// Covers the few roundings in forming a line, and in applying one.
inline constexpr double line_rounding = 0x1p-49;
/// Covers the roundings in a sum of up to `most_coefficients` terms and as many rows.
inline constexpr double sum_rounding = 0x1p-44;

/// Wherever a step's result is defined, it is within `miss` of `a_slope * a + b_slope * b +
/// offset`. Anything here may be infinite or NaN, and then the line is not used.
template <class Real>
struct Line {
  Real a_slope;
  Real b_slope;
  Real offset;
  Real miss;
};

template <class Real>
GAVEL_INLINE Range<Real> range_at(const Rows<Real>& rows, std::size_t value) {
  return {rows[value + row_low], rows[value + row_high]};
}

template <class Real>
GAVEL_INLINE Line<Real> chord_of(const Curve<Real>& curve) {
  const auto [low, high] = curve.domain;
  const Real slope = (curve.at_high.middle() - curve.at_low.middle()) / (high - low);
  const Range<Real> ends = hull(curve.at_low, curve.at_high);
  const Range<Real> rest =
      hull<Real>({curve.at_low.low - slope * low, curve.at_low.high - slope * low},
                 {curve.at_high.low - slope * high, curve.at_high.high - slope * high});
  const Range<Real> offsets{rest.low + curve.sag.low * (1 + 1e-9),
                            rest.high + curve.sag.high * (1 + 1e-9)};
  const Real rounding =
      (fabs(slope) * curve.domain.size() + ends.size() + offsets.size()) * line_rounding;
  return {slope, Real(0.0), offsets.middle(), (offsets.high - offsets.low) * 0.5 + rounding};
}

/// Stores a step's result, given a range and a line that both hold.
/// `absent` is 1 or 0. A range whose ends cross is absent too.
template <class Real>
GAVEL_INLINE void store_result(const BoundStep& step, const Link* links, const Rows<Real>& rows,
                               Range<Real> range, Line<Real> line, Real absent) {
  const std::size_t error_row = step.keeps_coefficients ? row_error : row_radius;
  const Real a_radius = rows[step.a + row_radius];
  const Real b_radius = rows[step.b + row_radius];
  const Real a_center = rows[step.a + row_center];
  const Real b_center = rows[step.b + row_center];
  const Real a_size = fabs(line.a_slope);
  const Real b_size = fabs(line.b_slope);
  const Real scale = fma(a_size, fabs(a_center) + a_radius,
                         fma(b_size, fabs(b_center) + b_radius, fabs(line.offset)));
  Real center = fma(line.a_slope, a_center, fma(line.b_slope, b_center, line.offset));
  Real error = fma(a_size, rows[step.a + error_row],
                   fma(b_size, rows[step.b + error_row], line.miss + tiny));
  error = fma(scale, Real(line_rounding), error) * (1 + line_rounding);

  // Where the line says less than the range does, the form becomes the range.
  const Real half_width = range.radius();
  const auto useful = error < half_width && scale < huge;
  const auto bounded = half_width < huge;
  const Real a_slope = select(useful, line.a_slope, Real(0.0));
  const Real b_slope = select(useful, line.b_slope, Real(0.0));
  center = select(useful, center, select(bounded, range.middle(), Real(0.0)));
  error = select(useful, error, select(bounded, half_width, Real(infinity)));

  // New error is blamed on the variables by their shares in the operands.
  Real a_share = 0.0;
  Real b_share = 0.0;
  if (step.kind == StepKind::linear) {
    a_share = select(useful, Real(0.0), a_size);
    b_share = select(useful, Real(0.0), b_size);
  } else {
    const Real fresh = select(useful, line.miss, error) * 0.5;
    a_share = fresh / a_radius;
    b_share = fresh / b_radius;
    a_share = select(a_share < 1e30, a_share, Real(1.0));
    b_share = select(b_share < 1e30, b_share, Real(1.0));
  }
  const Real a_carry = fabs(a_slope) + a_share;
  const Real b_carry = fabs(b_slope) + b_share;
  Real radius = error;
  for (const Link *link = links + step.first_link, *end = link + step.links; link != end; ++link) {
    const Real a = rows[link->a];
    const Real b = rows[link->b];
    const Real coefficient = fma(a_slope, a, b_slope * b);
    const Real carried = fma(a_carry, rows[link->a + 1], b_carry * rows[link->b + 1]);
    rows.set(link->result, coefficient);
    rows.set(link->result + 1, fma(a_share, fabs(a), fma(b_share, fabs(b), carried)));
    radius = radius + fabs(coefficient);
  }
  radius = radius * (1 + sum_rounding);

  range = clipped(range, {down(center - radius), up(center + radius)});
  const auto nowhere = absent > 0.0 || range.low > range.high;
  rows.set(step.result + row_low, select(nowhere, Real(0.0), range.low));
  rows.set(step.result + row_high, select(nowhere, Real(0.0), range.high));
  rows.set(step.result + row_center, center);
  rows.set(step.result + row_error, error);
  rows.set(step.result + row_radius, radius);
  rows.set(step.result + row_absent, math::truth<Real>(nowhere));
}

/// A constant, or a variable with its one coefficient.
template <class Real>
GAVEL_INLINE void store_leaf(const BoundStep& step, const BoundProgram& program,
                             const Rows<Real>& rows, const Rows<Real>& box) {
  const bool absent = step.kind == StepKind::constant && step.p > step.q;
  Range<Real> range{Real(absent ? 0 : step.p), Real(absent ? 0 : step.q)};
  if (step.kind == StepKind::variable) range = {box[step.a], box[program.variables + step.a]};
  const auto bounded = range.size() < huge;
  const Real radius = select(bounded, range.radius(), Real(infinity));
  Real error = radius;
  if (step.kind == StepKind::variable) {
    // Some blame from the start, so that none starves. Only splitting makes an integer whole.
    const double blame = program.axes[step.a].integer ? 0x1p-3 : 0x1p-12;
    const Real coefficient = select(bounded, radius, Real(0.0));
    rows.set(program.links[step.first_link].result, coefficient);
    rows.set(program.links[step.first_link].result + 1, coefficient * blame);
    error = select(bounded, Real(0.0), Real(infinity));
  }
  rows.set(step.result + row_low, range.low);
  rows.set(step.result + row_high, range.high);
  rows.set(step.result + row_center, select(bounded, range.middle(), Real(0.0)));
  rows.set(step.result + row_error, error);
  rows.set(step.result + row_radius, radius);
  rows.set(step.result + row_absent, Real(absent ? 1 : 0));
}

template <class Real>
struct Outcome {
  Range<Real> range;
  Line<Real> line;
  Real absent;
};

/// A result that is always one operand or the other.
template <class Real>
GAVEL_OUTLINED Outcome<Real> choice_of(const BoundStep& step, Rows<Real> rows) {
  using math::truth;
  const Range<Real> a = range_at(rows, step.a);
  const Range<Real> b = range_at(rows, step.b);
  const Real a_absent = rows[step.a + row_absent];
  const Real b_absent = rows[step.b + row_absent];
  Range<Real> range = hull(a, b);
  Real absent = greater(a_absent, b_absent);
  // Whether the result is that operand, wherever the result is defined.
  auto is_a = a.low >= b.high;
  auto is_b = b.low >= a.high;
  switch (step.op) {
    case Op::Strict:  // Only the sign of a margin matters, and a tie fails as the undefined does.
      absent = greater(a_absent, truth<Real>(a.high <= 0.0));
      is_a = a.low <= a.high;
      break;
    case Op::Min:
    case Op::And:
      range.high = lesser(a.high, b.high);
      is_a = a.high <= b.low;
      is_b = b.high <= a.low;
      break;
    case Op::Max: range.low = greater(a.low, b.low); break;
    case Op::Or:  // It is false only where both sides are defined and false.
      range.low = greater(greater(a.low, b.low), absent);
      absent = 0.0;
      is_a = is_b = a.low > a.high;
      break;
    case Op::MaxDefined:  // Either side may be undefined in part of the box.
      absent = lesser(a_absent, b_absent);
      is_a = b_absent > 0.0;
      is_b = a_absent > 0.0;
      break;
    default: {
      const Range<Real> condition = range_at(rows, step.c);
      const auto never_a = condition.high < 1.0 || a_absent > 0.0;
      const auto never_b = condition.low > 0.0 || b_absent > 0.0;
      absent = greater(rows[step.c + row_absent], truth<Real>(never_a && never_b));
      is_a = never_b;
      is_b = never_a;
    }
  }
  const Real a_slope = truth<Real>(is_a);
  return {
      choose(is_a, a, choose(is_b, b, range)),
      {a_slope, Real(1.0) - a_slope, Real(0.0), select(is_a || is_b, Real(0.0), Real(infinity))},
      absent};
}

template <class Real>
GAVEL_INLINE Outcome<Real> outcome_of(const BoundStep& step, const Rows<Real>& rows) {
  const Range<Real> a = range_at(rows, step.a);
  const Range<Real> b = range_at(rows, step.b);
  const Real absent = greater(rows[step.a + row_absent], rows[step.b + row_absent]);
  const Real zero = 0.0;
  switch (step.kind) {
    case StepKind::linear:
      return {sum(scaled(a, step.p, step.p_exact), scaled(b, step.q, step.q_exact)),
              {Real(step.p), Real(step.q), zero, zero},
              absent};
    case StepKind::product:
      return {product(a, b),
              {b.middle(), a.middle(), -(a.middle() * b.middle()), a.radius() * b.radius()},
              absent};
    case StepKind::square: {
      const Real middle_squared = a.middle() * a.middle();
      const Real half = a.radius() * a.radius() * 0.5;
      return {square(a),
              {a.middle() * 2.0, zero, half - middle_squared,
               half + (half + middle_squared) * line_rounding},
              absent};
    }
    case StepKind::wave: {
      const Curve<Real> curve = wave(a, step.op == Op::Cos);
      return {curve.value, chord_of(curve), absent};
    }
    case StepKind::curve: {
      const Curve<Real> curve = curve_of(step.op, a, b);
      const auto outside = curve.domain.low > curve.domain.high;
      return {choose(outside, {zero, zero}, curve.value), chord_of(curve),
              select(outside, Real(1.0), absent)};
    }
    default: return choice_of(step, rows);
  }
}

/// Encloses every output over `Depth` neighbouring packs of boxes.
template <class Real, std::size_t Depth>
GAVEL_INLINE void enclose_outputs(const BoundProgram& program, const Rows<Real>& rows,
                                  const Rows<Real>& box) {
  for (std::size_t k = 0; k < Depth; ++k) {
    rows.pack(k).set(zero_row, 0.0);
    rows.pack(k).set(zero_row + 1, 0.0);
  }
  for (const BoundStep *next = program.steps, *end = next + program.step_count; next != end;
       ++next) {
    const BoundStep step = *next;
    for (std::size_t k = 0; k < Depth; ++k) {
      if (step.kind <= StepKind::variable) {
        store_leaf(step, program, rows.pack(k), box.pack(k));
      } else {
        const Outcome<Real> outcome = outcome_of(*next, rows.pack(k));
        store_result(step, program.links, rows.pack(k), outcome.range, outcome.line,
                     outcome.absent);
      }
      if (!program.narrows) continue;
      const std::size_t trail = program.trail_row(next - program.steps);
      rows.pack(k).set(trail + row_low, rows.pack(k)[step.result + row_low]);
      rows.pack(k).set(trail + row_high, rows.pack(k)[step.result + row_high]);
      rows.pack(k).set(trail + trail_mark, -rows.pack(k)[step.result + row_absent]);
    }
  }
}

}  // namespace gavel::ranges
