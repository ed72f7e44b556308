#pragma once

#include "numeric/portable.hpp"

namespace gavel::math {

/// `sincos` does its own work up to this magnitude, and calls the platform's library beyond it.
inline constexpr double sincos_reach = 0x1p20;

/// Within its reach, and rounding to nearest, neither result of `sincos` is further than this
/// from the true value, whether or not `fma` is fused. docs/verification.md derives the bound.
inline constexpr double sincos_error = 0x1p-50;

template <class Real>
struct SineAndCosine {
  Real sine;
  Real cosine;
};

/// The same bits on every machine with a fused multiply-add, which no library promises.
template <class Real>
GAVEL_INLINE SineAndCosine<Real> sincos(Real angle) {
  // Pi / 2 in three pieces. The first two are so short that their products with `turns` are exact.
  const Real turns = floor(fma(angle, Real(0x1.45f306dc9c883p-1), Real(0.5)));
  Real r = fma(turns, Real(-0x1.921fb544p+0), angle);
  r = fma(turns, Real(-0x1.0b4611a6p-34), r);
  r = fma(turns, Real(-0x1.3198a2e037073p-69), r);

  // Taylor's series, for |r| <= pi / 4.
  const Real r2 = r * r;
  Real odd = fma(r2, Real(-1.0 / 1307674368000), Real(1.0 / 6227020800));
  odd = fma(odd, r2, Real(-1.0 / 39916800));
  odd = fma(odd, r2, Real(1.0 / 362880));
  odd = fma(odd, r2, Real(-1.0 / 5040));
  odd = fma(odd, r2, Real(1.0 / 120));
  odd = fma(odd, r2, Real(-1.0 / 6));
  odd = fma(odd * r2, r, r);
  Real even = fma(r2, Real(1.0 / 20922789888000), Real(-1.0 / 87178291200));
  even = fma(even, r2, Real(1.0 / 479001600));
  even = fma(even, r2, Real(-1.0 / 3628800));
  even = fma(even, r2, Real(1.0 / 40320));
  even = fma(even, r2, Real(-1.0 / 720));
  even = fma(even, r2, Real(1.0 / 24));
  even = fma(even, r2, Real(-0.5));
  even = fma(even, r2, Real(1.0));

  const Real quadrant = fma(floor(turns * 0.25), Real(-4.0), turns);
  const auto swapped = fabs(quadrant - 2.0) == 1.0;
  Real sine = select(swapped, even, odd);
  Real cosine = select(swapped, odd, even);
  sine = select(quadrant >= 2.0, -sine, sine);
  cosine = select(fabs(quadrant - 1.5) < 1.0, -cosine, cosine);

  const auto beyond_reach = fabs(angle) > sincos_reach;
  if (any(beyond_reach)) [[unlikely]] {
    sine = select(beyond_reach, sin(angle), sine);
    cosine = select(beyond_reach, cos(angle), cosine);
  }
  return {sine, cosine};
}

}  // namespace gavel::math
