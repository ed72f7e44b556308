#include "numeric/interval.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "numeric/big_interval.hpp"
#include "numeric/sincos.hpp"

namespace gavel {
namespace {

constexpr int double_bits = std::numeric_limits<double>::digits;

/// Below this, a product's rounding error may itself underflow.
constexpr double smallest_safe = 0x1p-900;

double next_up(double x) {
  if (x == 0) return std::numeric_limits<double>::denorm_min();
  const auto bits = std::bit_cast<std::uint64_t>(x);
  return std::bit_cast<double>(x > 0 ? bits + 1 : bits - 1);
}

/// The doubles around a number, from the nearest double and the sign of what that left out.
/// A NaN for `error` means that the sign is unknown.
Interval around(double nearest, double error) {
  if (!std::isfinite(nearest)) return {-infinity, infinity};
  return {error >= 0 ? nearest : -next_up(-nearest), error <= 0 ? nearest : next_up(nearest)};
}

Interval sum(double a, double b) {
  const double nearest = a + b;
  // With the larger operand first, both differences are exact and neither can overflow.
  return around(nearest, std::abs(a) >= std::abs(b) ? b - (nearest - a) : a - (nearest - b));
}

Interval product(double a, double b) {
  if (a == 0 || b == 0) return {};
  const double nearest = a * b;
  return around(nearest, std::abs(nearest) < smallest_safe ? undefined : std::fma(a, b, -nearest));
}

Interval quotient(double a, double b) {
  if (a == 0) return {};
  const double nearest = a / b;
  if (std::min(std::abs(a), std::abs(nearest)) < smallest_safe) return around(nearest, undefined);
  const double remainder = std::fma(-nearest, b, a);
  return around(nearest, b > 0 ? remainder : -remainder);
}

Interval negated(Interval a) { return {-a.high, -a.low}; }

Interval added(Interval a, Interval b) { return {sum(a.low, b.low).low, sum(a.high, b.high).high}; }

Interval at_corners(Interval (*operation)(double, double), Interval a, Interval b) {
  Interval result{infinity, -infinity};
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const Interval corner = operation(x, y);
      result = {std::min(result.low, corner.low), std::max(result.high, corner.high)};
    }
  }
  return result;
}

Interval magnitude(Interval a) {
  return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
}

Interval multiplied(Interval a, Interval b) {
  const auto straddles_zero = [](Interval x) { return x.low < 0 && x.high > 0; };
  if (straddles_zero(a) || straddles_zero(b)) return at_corners(product, a, b);
  const Interval x = magnitude(a);
  const Interval y = magnitude(b);
  const Interval size{product(x.low, y.low).low, product(x.high, y.high).high};
  return (a.low < 0) == (b.low < 0) ? size : negated(size);
}

/// Sine and cosine change no faster than their operand.
Interval wave(Op op, Interval a) {
  const auto [sine, cosine] = math::sincos(a.low);
  const double value = op == Op::Sin ? sine : cosine;
  const double radius = sum(sum(a.high, -a.low).high, math::sincos_error).high;
  return {std::max(sum(value, -radius).low, -1.0), std::min(sum(value, radius).high, 1.0)};
}

Enclosure<Interval> finite(Interval a) { return IntervalArithmetic::between(a.low, a.high); }

Enclosure<Interval> narrowed(const Enclosure<BigInterval>& big) {
  if (!big.defined()) return big.state;
  return finite(
      {mpfr_get_d(big.range.low.get(), MPFR_RNDD), mpfr_get_d(big.range.high.get(), MPFR_RNDU)});
}

}  // namespace

Enclosure<Interval> IntervalArithmetic::constant(const Rational& value) {
  if (std::max(mpz_sizeinbase(value.get_num_mpz_t(), 2), mpz_sizeinbase(value.get_den_mpz_t(), 2)) >
      double_bits) {
    return narrowed(BigInterval(value, double_bits));
  }
  return quotient(value.get_num().get_d(), value.get_den().get_d());
}

Enclosure<Interval> IntervalArithmetic::between(double low, double high) {
  if (!std::isfinite(low) || !std::isfinite(high)) return Definedness::undecided;
  return Interval{low, high};
}

Enclosure<Interval> IntervalArithmetic::pi() { return around(std::numbers::pi, 1); }

Enclosure<Interval> IntervalArithmetic::apply(Op op, Interval a, Interval b) {
  switch (op) {
    case Op::Neg: return negated(a);
    case Op::Add: return finite(added(a, b));
    case Op::Sub: return finite(added(a, negated(b)));
    case Op::Mul: return finite(multiplied(a, b));
    case Op::Abs: return magnitude(a);
    case Op::Min: return Interval{std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Floor: return Interval{std::floor(a.low), std::floor(a.high)};
    case Op::Div:
      if (!signs(b).zero) return finite(at_corners(quotient, a, b));
      break;
    case Op::Pow:
      if (b.low == 2 && b.high == 2) return finite(multiplied(magnitude(a), magnitude(a)));
      break;
    case Op::Sin:
    case Op::Cos:
      if (a.low != 0 && std::abs(a.low) <= math::sincos_reach) return wave(op, a);
      break;
    default: break;
  }
  // No other function's error in doubles is proved, so MPFR does the rest.
  return narrowed(enclose(op, {a.low, a.high, double_bits}, {b.low, b.high, double_bits}));
}

}  // namespace gavel
