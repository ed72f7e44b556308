#pragma once

#include "numeric/big_float.hpp"
#include "numeric/enclosure.hpp"
#include "numeric/operations.hpp"
#include "numeric/rational.hpp"

namespace gavel {

/// A range of reals between two MPFR numbers. An end is infinite only after an overflow.
struct BigInterval {
  explicit BigInterval(mpfr_prec_t precision = MPFR_PREC_MIN) : low(precision), high(precision) {}
  BigInterval(const Rational& value, mpfr_prec_t precision);
  /// `precision` is at least a double's.
  BigInterval(double lowest, double highest, mpfr_prec_t precision);

  [[nodiscard]] static BigInterval pi(mpfr_prec_t precision);

  [[nodiscard]] Signs signs() const;
  [[nodiscard]] bool is_point() const;

  BigFloat low;
  BigFloat high;
};

/// Encloses a primitive operation, rounding outward to the precision of `a`. Unary ones ignore `b`.
///
/// The primitives are Neg, Add, Sub, Mul, Div, Abs, Min, Max, Floor, Pow, Atan2, Sin, Cos and the
/// functions that are monotone in their operand or, like Cosh, in its magnitude. Ranges are tight
/// for narrow operands and valid for all. This rests only on MPFR's correct rounding.
[[nodiscard]] Enclosure<BigInterval> enclose(Op op, const BigInterval& a, const BigInterval& b);

}  // namespace gavel
