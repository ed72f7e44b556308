#include "numeric/big_interval.hpp"

#include <algorithm>
#include <stdexcept>

#include "numeric/portable.hpp"

namespace gavel {
namespace {

using Result = Enclosure<BigInterval>;
using UnaryFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using BinaryFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

/// Reducing a larger angle would need too many digits of pi.
constexpr mpfr_exp_t largest_angle_exponent = 20'000;

BigInterval from_ends(UnaryFunction function, const BigFloat& at_low, const BigFloat& at_high) {
  BigInterval result(at_low.precision());
  function(result.low.get(), at_low.get(), MPFR_RNDD);
  function(result.high.get(), at_high.get(), MPFR_RNDU);
  return result;
}

BigInterval increasing(UnaryFunction function, const BigInterval& a) {
  return from_ends(function, a.low, a.high);
}

BigInterval decreasing(UnaryFunction function, const BigInterval& a) {
  return from_ends(function, a.high, a.low);
}

/// For a function that rises with both operands.
BigInterval increasing(BinaryFunction function, const BigInterval& a, const BigInterval& b) {
  BigInterval result(a.low.precision());
  function(result.low.get(), a.low.get(), b.low.get(), MPFR_RNDD);
  function(result.high.get(), a.high.get(), b.high.get(), MPFR_RNDU);
  return result;
}

/// For a function that is monotone in each operand while the other is held.
BigInterval at_corners(BinaryFunction function, const BigInterval& a, const BigInterval& b) {
  const mpfr_prec_t precision = a.low.precision();
  BigInterval result(precision);  // NaN, which mpfr_min and mpfr_max pass over.
  BigFloat corner(precision);
  for (const BigFloat* x : {&a.low, &a.high}) {
    for (const BigFloat* y : {&b.low, &b.high}) {
      const bool inexact = function(corner.get(), x->get(), y->get(), MPFR_RNDD) != 0;
      if (mpfr_nan_p(corner.get())) return {-infinity, infinity, precision};
      mpfr_min(result.low.get(), result.low.get(), corner.get(), MPFR_RNDD);
      if (inexact) mpfr_nextabove(corner.get());
      mpfr_max(result.high.get(), result.high.get(), corner.get(), MPFR_RNDU);
    }
  }
  return result;
}

BigInterval magnitude(const BigInterval& a) {
  if (!a.signs().negative) return a;
  BigInterval result = decreasing(mpfr_neg, a);
  if (a.signs().positive) {
    mpfr_set_zero(result.low.get(), 1);
    mpfr_max(result.high.get(), result.high.get(), a.high.get(), MPFR_RNDU);
  }
  return result;
}

struct Domain {
  double low = -infinity;
  double high = infinity;
  bool open = false;
};

Definedness within(const BigInterval& a, Domain domain) {
  const int margin = domain.open ? 1 : 0;
  const auto above = [&](const BigFloat& x) {
    return domain.low == -infinity || mpfr_cmp_d(x.get(), domain.low) >= margin;
  };
  const auto below = [&](const BigFloat& x) {
    return domain.high == infinity || -mpfr_cmp_d(x.get(), domain.high) >= margin;
  };
  if (above(a.low) && below(a.high)) return Definedness::defined;
  return above(a.high) && below(a.low) ? Definedness::undecided : Definedness::undefined;
}

Result monotone_on(Domain domain, UnaryFunction function, const BigInterval& a,
                   bool rising = true) {
  if (const Definedness state = within(a, domain); state != Definedness::defined) return state;
  return rising ? increasing(function, a) : decreasing(function, a);
}

/// Sine and cosine change no faster than their operand.
BigInterval wave(UnaryFunction function, const BigInterval& a) {
  const mpfr_prec_t precision = a.low.precision();
  BigInterval unit(-1, 1, precision);
  BigFloat width(precision);
  mpfr_sub(width.get(), a.high.get(), a.low.get(), MPFR_RNDU);
  const bool huge =
      mpfr_regular_p(a.low.get()) && mpfr_get_exp(a.low.get()) > largest_angle_exponent;
  if (huge || mpfr_number_p(width.get()) == 0) return unit;
  BigInterval result = from_ends(function, a.low, a.low);
  mpfr_sub(result.low.get(), result.low.get(), width.get(), MPFR_RNDD);
  mpfr_add(result.high.get(), result.high.get(), width.get(), MPFR_RNDU);
  mpfr_max(result.low.get(), result.low.get(), unit.low.get(), MPFR_RNDD);
  mpfr_min(result.high.get(), result.high.get(), unit.high.get(), MPFR_RNDU);
  return result;
}

BigInterval with_precision(const BigInterval& a, mpfr_prec_t precision) {
  BigInterval result(precision);
  mpfr_set(result.low.get(), a.low.get(), MPFR_RNDD);
  mpfr_set(result.high.get(), a.high.get(), MPFR_RNDU);
  return result;
}

/// MPFR 4.2.0 aborts if an operand of erf is within about 2^-1020 of the square root of 3.
BigInterval error_function(const BigInterval& a) {
  const mpfr_prec_t precision = a.low.precision();
  return with_precision(
      increasing(mpfr_erf, with_precision(a, std::min<mpfr_prec_t>(precision, 512))), precision);
}

/// MPFR gives -0 a meaning of its own in `pow` and `atan2`; the reals have one zero.
BigInterval with_plain_zeros(BigInterval a) {
  for (BigFloat* end : {&a.low, &a.high}) {
    if (mpfr_zero_p(end->get())) mpfr_set_zero(end->get(), 1);
  }
  return a;
}

Definedness nonzero(const BigInterval& a) {
  if (!a.signs().zero) return Definedness::defined;
  return a.signs().only_zero() ? Definedness::undefined : Definedness::undecided;
}

bool holds_integer(const BigInterval& a) {
  BigFloat whole(a.low.precision());
  mpfr_rint_ceil(whole.get(), a.low.get(), MPFR_RNDD);
  return mpfr_lessequal_p(whole.get(), a.high.get()) != 0;
}

Result integer_power(const BigInterval& a, const BigInterval& exponent) {
  if (exponent.signs().negative && a.signs().zero) return nonzero(a);
  BigFloat half = exponent.low;
  mpfr_div_2ui(half.get(), half.get(), 1, MPFR_RNDN);
  const bool even = mpfr_integer_p(half.get()) != 0;
  return at_corners(mpfr_pow, even ? magnitude(a) : a, exponent);
}

Result power(const BigInterval& a, const BigInterval& b) {
  if (b.is_point() && mpfr_integer_p(b.low.get()) != 0) return integer_power(a, b);
  const Signs base = a.signs();
  if (base.only_positive() || (!base.negative && !b.signs().negative)) {
    return at_corners(mpfr_pow, a, b);
  }
  if (base.only_zero() && b.signs().only_negative()) return Definedness::undefined;
  if (base.only_negative() && !holds_integer(b)) return Definedness::undefined;
  return Definedness::undecided;
}

BigInterval angle(const BigInterval& y, const BigInterval& x) {
  const bool at_origin = y.signs().zero && x.signs().zero;
  const bool on_cut = y.signs().negative && y.signs().zero && x.signs().negative;
  if (on_cut || (at_origin && !(y.is_point() && x.is_point()))) {
    BigInterval result = BigInterval::pi(y.low.precision());
    mpfr_neg(result.low.get(), result.high.get(), MPFR_RNDD);
    return result;
  }
  return at_corners(mpfr_atan2, y, x);
}

}  // namespace

BigInterval::BigInterval(const Rational& value, mpfr_prec_t precision) : BigInterval(precision) {
  mpfr_set_q(low.get(), value.get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(high.get(), value.get_mpq_t(), MPFR_RNDU);
}

BigInterval::BigInterval(double lowest, double highest, mpfr_prec_t precision)
    : BigInterval(precision) {
  mpfr_set_d(low.get(), lowest, MPFR_RNDD);
  mpfr_set_d(high.get(), highest, MPFR_RNDU);
}

BigInterval BigInterval::pi(mpfr_prec_t precision) {
  BigInterval result(precision);
  mpfr_const_pi(result.low.get(), MPFR_RNDD);
  mpfr_const_pi(result.high.get(), MPFR_RNDU);
  return result;
}

Signs BigInterval::signs() const {
  return Signs::between(mpfr_sgn(low.get()), mpfr_sgn(high.get()));
}

bool BigInterval::is_point() const { return mpfr_equal_p(low.get(), high.get()) != 0; }

Enclosure<BigInterval> enclose(Op op, const BigInterval& a, const BigInterval& b) {
  constexpr Domain positive{.low = 0, .open = true};
  switch (op) {
    case Op::Neg: return decreasing(mpfr_neg, a);
    case Op::Add: return increasing(mpfr_add, a, b);
    case Op::Sub: return increasing(mpfr_add, a, decreasing(mpfr_neg, b));
    case Op::Mul: return at_corners(mpfr_mul, a, b);
    case Op::Div: return b.signs().zero ? Result(nonzero(b)) : at_corners(mpfr_div, a, b);
    case Op::Abs: return magnitude(a);
    case Op::Min: return increasing(mpfr_min, a, b);
    case Op::Max: return increasing(mpfr_max, a, b);
    case Op::Floor: return increasing(mpfr_rint_floor, a);
    case Op::Pow: return power(with_plain_zeros(a), b);
    case Op::Atan2: return angle(with_plain_zeros(a), with_plain_zeros(b));
    case Op::Sin: return wave(mpfr_sin, a);
    case Op::Cos: return wave(mpfr_cos, a);
    case Op::Asin: return monotone_on({-1, 1}, mpfr_asin, a);
    case Op::Acos: return monotone_on({-1, 1}, mpfr_acos, a, /*rising=*/false);
    case Op::Atan: return increasing(mpfr_atan, a);
    case Op::Sinh: return increasing(mpfr_sinh, a);
    case Op::Cosh: return increasing(mpfr_cosh, magnitude(a));
    case Op::Tanh: return increasing(mpfr_tanh, a);
    case Op::Asinh: return increasing(mpfr_asinh, a);
    case Op::Acosh: return monotone_on({.low = 1}, mpfr_acosh, a);
    case Op::Atanh: return monotone_on({-1, 1, true}, mpfr_atanh, a);
    case Op::Exp: return increasing(mpfr_exp, a);
    case Op::Log: return monotone_on(positive, mpfr_log, a);
    case Op::Log10: return monotone_on(positive, mpfr_log10, a);
    case Op::Log2: return monotone_on(positive, mpfr_log2, a);
    case Op::Sqrt: return monotone_on({.low = 0}, mpfr_sqrt, a);
    case Op::Cbrt: return increasing(mpfr_cbrt, a);
    case Op::Erf: return error_function(a);
    default: throw std::logic_error("not a primitive operation");
  }
}

}  // namespace gavel
