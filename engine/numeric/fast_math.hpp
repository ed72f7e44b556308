#pragma once

// The operations in floating point. These values guide the search and decide nothing.

#include <numbers>

#include "numeric/operations.hpp"
#include "numeric/portable.hpp"
#include "numeric/sincos.hpp"

namespace gavel::math {

template <class Real, class Mask>
GAVEL_INLINE Real only_if(Mask in_domain, Real value) {
  return select(in_domain, value, Real(undefined));
}

/// For functions that would hide an undefined operand, as `pow(NaN, 0)` does.
template <class Real>
GAVEL_INLINE Real of_both(Real a, Real b, Real value) {
  return select(is_undefined(a) || is_undefined(b), Real(undefined), value);
}

template <class Real = double, class Mask>
GAVEL_INLINE Real truth(Mask condition) {
  return select(condition, Real(1.0), Real(0.0));
}

template <class Real>
GAVEL_INLINE Real sign(Real a) {
  return select(a > 0.0, Real(1.0), select(a < 0.0, Real(-1.0), a));
}

template <class Real>
GAVEL_INLINE Real divide(Real a, Real b) {
  return only_if(b != 0.0, a / b);
}

template <class Real>
GAVEL_INLINE Real power(Real a, Real b) {
  return of_both(a, b, only_if(a != 0.0 || b >= 0.0, pow(a, b)));
}

template <class Real>
GAVEL_INLINE Real modulo(Real a, Real b) {
  const Real rest = fma(-floor(divide(a, b)), b, a);
  // The quotient may have been rounded up to a whole number.
  return select(rest * sign(b) < 0.0, rest + b, rest);
}

/// Mends `asinh` and `acosh`, which SLEEF lets overflow once `a * a` does.
template <class Real>
GAVEL_INLINE Real where_far(Real a, Real value) {
  const auto far = fabs(a) > 1e150;
  return any(far) ? select(far, sign(a) * (log(fabs(a)) + std::numbers::ln2), value) : value;
}

/// The value of any operation that has operands, bar `Parameter` and `Near`.
template <class Real>
GAVEL_INLINE Real apply(Op op, Real a, Real b, Real c) {
  switch (op) {
#define GAVEL_ROW(name, spelling, value, ...) \
  case Op::name: return value;
    GAVEL_UNARY_OPS(GAVEL_ROW)
    GAVEL_BINARY_OPS(GAVEL_ROW)
#undef GAVEL_ROW
    case Op::If: return select(is_undefined(a), a, select(a == 1.0, b, c));
    default: return Real(undefined);
  }
}

struct Slopes {
  double a = 0;
  double b = 0;
  double c = 0;
};

/// The partial derivatives of an operation whose value is `v`. They may be infinite or NaN.
// NOLINTBEGIN(bugprone-branch-clone): many slopes are zero.
inline Slopes slopes(Op op, double a, double b, double v) {
  switch (op) {
#define GAVEL_ROW(name, spelling, value, ...) \
  case Op::name: return {__VA_ARGS__};
    GAVEL_UNARY_OPS(GAVEL_ROW)
    GAVEL_BINARY_OPS(GAVEL_ROW)
#undef GAVEL_ROW
    case Op::If: return {0, truth(a == 1), truth(a == 0)};
    default: return {};
  }
}
// NOLINTEND(bugprone-branch-clone)

}  // namespace gavel::math
