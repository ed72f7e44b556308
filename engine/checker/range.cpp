#include "checker/range.hpp"

#include <limits>

namespace gavel::checker {
namespace {

const Number& lesser(const Number& a, const Number& b) { return b < a ? b : a; }
const Number& greater(const Number& a, const Number& b) { return a < b ? b : a; }

/// Zero times an unbounded end is zero.
Number product(mpfr_rnd_t rounding, const Number& a, const Number& b) {
  const Number result = rounded(rounding, mpfr_mul, a, b);
  return result.is_nan() ? Number(0) : result;
}

}  // namespace

Range Range::everything() {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  return {-unbounded, unbounded};
}

Range Range::pi(mpfr_prec_t precision) {
  Range range{Number::blank(precision), Number::blank(precision)};
  mpfr_const_pi(range.low.get(), MPFR_RNDD);
  mpfr_const_pi(range.high.get(), MPFR_RNDU);
  return range;
}

Ball::Ball(const Range& range) : center(nearest(mpfr_add, range.low, range.high)) {
  mpfr_div_2ui(center.get(), center.get(), 1, MPFR_RNDN);
  radius = up(mpfr_max, up(mpfr_sub, range.high, center), up(mpfr_sub, center, range.low));
}

Range hull(const Range& a, const Range& b) {
  return {lesser(a.low, b.low), greater(a.high, b.high)};
}

Range meet(const Range& a, const Range& b) {
  return {greater(a.low, b.low), lesser(a.high, b.high)};
}

Range operator-(const Range& a) { return {-a.high, -a.low}; }

Range operator+(const Range& a, const Range& b) {
  return {down(mpfr_add, a.low, b.low), up(mpfr_add, a.high, b.high)};
}

Range operator-(const Range& a, const Range& b) {
  return {down(mpfr_sub, a.low, b.high), up(mpfr_sub, a.high, b.low)};
}

Range operator*(const Range& a, const Range& b) {
  if (a.low.sign() >= 0) {
    return {product(MPFR_RNDD, b.low.sign() < 0 ? a.high : a.low, b.low),
            product(MPFR_RNDU, b.high.sign() < 0 ? a.low : a.high, b.high)};
  }
  return {lesser(product(MPFR_RNDD, a.low, b.high),
                 product(MPFR_RNDD, a.high, a.high.sign() < 0 ? b.high : b.low)),
          greater(product(MPFR_RNDU, a.low, b.low),
                  product(MPFR_RNDU, a.high, a.high.sign() < 0 ? b.low : b.high))};
}

Range magnitude(const Range& a) {
  const Number low = size_of(a.low);
  const Number high = size_of(a.high);
  return {a.holds_zero() ? Number(0) : lesser(low, high), greater(low, high)};
}

Range square(const Range& a) {
  const Range size = magnitude(a);
  return {down(mpfr_sqr, size.low), up(mpfr_sqr, size.high)};
}

Range inverse(const Range& a) {
  if ((a.low.sign() < 0) == (a.high.sign() > 0)) return Range::everything();
  const Range size = magnitude(a);
  const Range positive{down(mpfr_div, Number(1), size.high), up(mpfr_div, Number(1), size.low)};
  return a.low.sign() < 0 ? -positive : positive;
}

}  // namespace gavel::checker
