#include "checker/functions.hpp"

#include <limits>
#include <stdexcept>

namespace gavel::checker {
namespace {

using Function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

constexpr double unbounded = std::numeric_limits<double>::infinity();
/// Reducing a larger angle would need too many digits of pi.
constexpr mpfr_exp_t largest_angle_exponent = 20'000;
/// MPFR 4.2.0's erf can abort near the square root of 3 at a thousand bits.
constexpr mpfr_prec_t most_erf_precision = 512;

Range exactly(double value) { return Range::of(value); }
Range either_sign(const Range& size) { return {-size.high, size.high}; }
Range root_of(const Range& a) {
  return {down(mpfr_sqrt, magnitude(a).low), up(mpfr_sqrt, magnitude(a).high)};
}

/// MPFR gives -0 a meaning of its own in atan2.
Number plain(const Number& a) { return a.sign() == 0 ? Number(0, a.precision()) : a; }

Curve wave(Op op, const Range& x) {
  Curve curve{.value = {-1, 1}, .domain = x, .bend = {-1, 1}};
  const Number size = magnitude(x).high;
  if (!size.is_finite() || (size.sign() > 0 && mpfr_get_exp(size.get()) > largest_angle_exponent)) {
    return curve;
  }
  const Function function = op == Op::Sin ? Function{mpfr_sin} : Function{mpfr_cos};
  curve.at_low = enclosed(function, x.low);
  curve.at_high = enclosed(function, x.high);
  curve.value = hull(curve.at_low, curve.at_high);
  if (!x.is_point()) {
    const Range turns = x * inverse(Range::pi(size.precision()) * exactly(2));
    const double peak = op == Op::Sin ? 0.25 : 0;
    if ((turns - exactly(peak)).holds_integer()) curve.value.high = 1;
    if ((turns - exactly(peak + 0.5)).holds_integer()) curve.value.low = -1;
  }
  curve.bend = -curve.value;
  return curve;
}

struct Monotone {
  Function function;
  double from = -unbounded;
  double to = unbounded;
  bool open = false;
};

Monotone monotone_named(Op op) {
  switch (op) {
    case Op::Asin: return {mpfr_asin, -1, 1};
    case Op::Acos: return {mpfr_acos, -1, 1};
    case Op::Atan: return {mpfr_atan};
    case Op::Sinh: return {mpfr_sinh};
    case Op::Cosh: return {mpfr_cosh};
    case Op::Tanh: return {mpfr_tanh};
    case Op::Asinh: return {mpfr_asinh};
    case Op::Acosh: return {mpfr_acosh, 1};
    case Op::Atanh: return {mpfr_atanh, -1, 1, true};
    case Op::Exp: return {mpfr_exp};
    case Op::Log: return {mpfr_log, 0, unbounded, true};
    case Op::Log10: return {mpfr_log10, 0, unbounded, true};
    case Op::Log2: return {mpfr_log2, 0, unbounded, true};
    case Op::Sqrt: return {mpfr_sqrt, 0};
    case Op::Cbrt: return {mpfr_cbrt};
    case Op::Erf: return {mpfr_erf};
    case Op::Floor: return {mpfr_rint_floor};
    case Op::Ceil: return {mpfr_rint_ceil};
    default: throw std::logic_error("not an operation of a plain formula");
  }
}

Range bend_of(Op op, const Range& x, const Range& value) {
  const auto over_square = [&] { return inverse(square(x)); };
  const auto over_room = [&] { return inverse(magnitude((exactly(1) - x) * (exactly(1) + x))); };
  switch (op) {
    case Op::Exp:
    case Op::Sinh:
    case Op::Cosh: return value;
    case Op::Log: return -over_square();
    case Op::Log10: return Range{-0.44, -0.43} * over_square();
    case Op::Log2: return Range{-1.45, -1.44} * over_square();
    case Op::Sqrt: return exactly(-0.25) * value * over_square();
    case Op::Cbrt: return Range{-0.23, -0.22} * value * over_square();
    case Op::Asin: return x * over_room() * root_of(over_room());
    case Op::Acos:
    case Op::Acosh: return -x * over_room() * root_of(over_room());
    case Op::Atanh: return exactly(2) * x * square(over_room());
    case Op::Atan:
    case Op::Tanh:
    case Op::Asinh:
    case Op::Erf: return {-1, 1};
    default: return Range::everything();
  }
}

/// Monotone in its operand or, for cosh, in the magnitude of that.
Curve monotone(Op op, Range x) {
  if (op == Op::Erf && std::max(x.low.precision(), x.high.precision()) > most_erf_precision) {
    Range coarse{Number::blank(most_erf_precision), Number::blank(most_erf_precision)};
    mpfr_set(coarse.low.get(), x.low.get(), MPFR_RNDD);
    mpfr_set(coarse.high.get(), x.high.get(), MPFR_RNDU);
    x = coarse;
  }
  const auto [function, from, to, open] = monotone_named(op);
  Curve curve{.domain = meet(x, {from, to})};
  const Range& domain = curve.domain;
  if (domain.is_empty() || (open && (domain.high == from || domain.low == to))) {
    return {Defined::nowhere};
  }
  const bool inside = open ? Number(from) < x.low && x.high < Number(to)
                           : Number(from) <= x.low && x.high <= Number(to);
  curve.defined = inside ? Defined::everywhere : Defined::maybe;
  curve.at_low = enclosed(function, domain.low);
  curve.at_high = enclosed(function, domain.high);
  curve.value = hull(curve.at_low, curve.at_high);
  if (op == Op::Cosh && x.holds_zero()) curve.value.low = 1;
  curve.bend = bend_of(op, domain, curve.value);
  return curve;
}

Curve reciprocal(const Range& x) {
  if (x.holds_zero()) return {x.is_point() ? Defined::nowhere : Defined::maybe, inverse(x)};
  const Range value = inverse(x);
  return {Defined::everywhere,
          value,
          x,
          inverse(Range::of(x.low)),
          inverse(Range::of(x.high)),
          exactly(2) * value * square(value)};
}

Curve power(const Range& base, const Range& y) {
  const Range x = y.holds_integer() ? base : meet(base, {0, unbounded});
  if (x.is_empty() || (x.is_point() && x.holds_zero() && y.high.sign() < 0)) {
    return {Defined::nowhere};
  }
  const bool whole = y.is_point() && y.holds_integer();
  const bool inside = (base.low.sign() >= 0 || whole) && (!base.holds_zero() || y.low.sign() >= 0);
  const auto at = [&](const Number& size) {
    return hull(enclosed(mpfr_pow, size, y.low), enclosed(mpfr_pow, size, y.high));
  };
  const Range size = magnitude(x);
  Curve curve{inside ? Defined::everywhere : Defined::maybe, {}, x, at(size.low), at(size.high)};
  curve.value = hull(curve.at_low, curve.at_high);
  if (x.low.sign() > 0) curve.bend = y * (y - exactly(1)) * curve.value * inverse(square(x));
  const bool even = whole && (y * exactly(0.5)).holds_integer();
  if (x.low.sign() >= 0 || even) return curve;
  curve.value = whole && x.high.sign() < 0 ? -curve.value : either_sign(curve.value);
  return curve;
}

Range angle(const Range& y, const Range& x) {
  const bool on_cut = y.low.sign() < 0 && y.high.sign() >= 0 && x.low.sign() < 0;
  if (on_cut || (y.holds_zero() && x.holds_zero() && !(y.is_point() && x.is_point()))) {
    const Range turn = either_sign(Range::pi(y.low.precision()));
    return {y.low.sign() < 0 ? turn.low : Number(0), turn.high};
  }
  const auto at = [&](const Number& a) {
    return hull(enclosed(mpfr_atan2, plain(a), plain(x.low)),
                enclosed(mpfr_atan2, plain(a), plain(x.high)));
  };
  return hull(at(y.low), at(y.high));
}

Range truth_of(Op op, const Range& x) {
  const auto truth = [](bool surely, bool perhaps) {
    return Range{surely ? 1.0 : 0.0, perhaps ? 1.0 : 0.0};
  };
  const bool is_zero = x.is_point() && x.holds_zero();
  switch (op) {
    case Op::Less: return truth(x.high.sign() < 0, x.low.sign() < 0);
    case Op::LessEqual: return truth(x.high.sign() <= 0, x.low.sign() <= 0);
    case Op::Equal: return truth(is_zero, x.holds_zero());
    default: return truth(!x.holds_zero(), !is_zero);
  }
}

/// At most the first angle from `start` on whose sine is that of an angle in `arc`, which lies
/// within a quarter turn of zero.
Number first_angle(const Number& start, const Range& arc) {
  if (!(size_of(start) < Number(1e12))) return start;
  const Range pi = Range::pi(quick_precision);
  const Range turns =
      Range::of(down(mpfr_rint_floor, (Range::of(start) * inverse(pi) + exactly(0.5)).low));
  const Range turned = (turns * exactly(0.5)).holds_integer() ? arc : -arc;
  const Range here = turns * pi + turned;
  return start <= here.high ? here.low : ((turns + exactly(1)) * pi - turned).low;
}

Range angles_of(Op op, const Range& value, const Range& x) {
  const Range arc = monotone(Op::Asin, value).value;
  const Range shift = Range::pi(quick_precision) * exactly(op == Op::Cos ? 0.5 : 0);
  const Range y = x + shift;
  return Range{first_angle(y.low, arc), -first_angle(-y.high, -arc)} - shift;
}

}  // namespace

Curve curve_of(Op op, const Range& x, const Range& y) {
  switch (op) {
    case Op::Sin:
    case Op::Cos: return wave(op, x);
    case Op::Div: return reciprocal(x);
    case Op::Pow: return power(x, y);
    case Op::Atan2: return {.value = angle(x, y)};
    case Op::Sign:
      return {.value = {static_cast<double>(x.low.sign()), static_cast<double>(x.high.sign())}};
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
    case Op::NotEqual: return {.value = truth_of(op, x)};
    default: return monotone(op, x);
  }
}

Range with_magnitude(const Range& x, const Range& size) {
  return {-size.low < x.low ? size.low : -size.high, x.high < size.low ? -size.low : size.high};
}

Range operand_of(Op op, const Range& value, const Range& x, const Range& y) {
  switch (op) {
    case Op::Sin:
    case Op::Cos: return angles_of(op, value, x);
    case Op::Div: return inverse(value);
    case Op::Abs: return with_magnitude(x, value);
    case Op::Sqrt: return square(value);
    case Op::Exp: return monotone(Op::Log, value).value;
    case Op::Log: return monotone(Op::Exp, value).value;
    case Op::Pow: return x.low.sign() >= 0 && !y.holds_zero() ? power(value, inverse(y)).value : x;
    default: return x;
  }
}

}  // namespace gavel::checker
