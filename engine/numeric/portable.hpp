#pragma once

// Logic that one individual runs is written once, as templates over a `Real`: a double, on the
// host or in a CUDA thread, or a SIMD pack. This header is the vocabulary for a double.
//
// Those templates are compiled once for each instruction set. They are always inlined, because
// the linker would otherwise keep one copy of each, and might keep the one that needs AVX-512.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#ifdef __CUDACC__
#define GAVEL_INLINE __host__ __device__ __forceinline__
#define GAVEL_OUTLINED __host__ __device__ __noinline__
#define GAVEL_UNROLL
#else
#define GAVEL_INLINE [[gnu::always_inline]] inline
#define GAVEL_OUTLINED [[gnu::noinline]]
#define GAVEL_UNROLL _Pragma("GCC unroll 16")
#endif

namespace gavel {

/// The value of an undefined expression in fast arithmetic.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double largest_double = std::numeric_limits<double>::max();

/// How a `Real` meets memory. Each of its `count` lanes is one individual.
template <class Real>
struct Lanes;

template <>
struct Lanes<double> {
  static constexpr std::size_t count = 1;
  using Index = std::size_t;
  /// `count` neighbours on a ring of `size` individuals.
  using Arc = std::size_t;

  GAVEL_INLINE static double load(const double* from) { return *from; }
  GAVEL_INLINE static void store(double* to, double value) { *to = value; }
  /// Reads random words as whole numbers, offset to lie in [-2^31, 2^31).
  GAVEL_INLINE static double load_words(const std::uint32_t* from) {
    return static_cast<std::int32_t>(*from);
  }
  GAVEL_INLINE static Arc arc(std::size_t first, std::size_t /*size*/) { return first; }
  GAVEL_INLINE static double load(const double* ring, Arc arc) { return ring[arc]; }
  GAVEL_INLINE static Index to_index(double whole) { return static_cast<Index>(whole); }
  GAVEL_INLINE static double gather(const double* from, Index index) { return from[index]; }
};

namespace math {

using std::acos, std::asin, std::atan, std::atan2, std::cos, std::sin;
using std::acosh, std::asinh, std::atanh, std::cosh, std::sinh, std::tanh;
using std::cbrt, std::erf, std::exp, std::hypot, std::log, std::log10, std::log2, std::pow;
using std::ceil, std::fabs, std::floor, std::fma, std::sqrt;

GAVEL_INLINE double select(bool condition, double yes, double no) { return condition ? yes : no; }
GAVEL_INLINE double mul_sub(double a, double b, double c) { return fma(a, b, -c); }
GAVEL_INLINE double neg_mul_add(double a, double b, double c) { return fma(-a, b, c); }
GAVEL_INLINE double lesser(double a, double b) { return a < b ? a : b; }
GAVEL_INLINE double greater(double a, double b) { return a > b ? a : b; }
GAVEL_INLINE bool any(bool condition) { return condition; }

template <class Real>
GAVEL_INLINE auto is_undefined(Real a) {
  return a != a;  // NOLINT(misc-redundant-expression): true only of NaN, in every `Real`.
}

/// `a` brought within the limits. An undefined value goes to `lower`.
template <class Real>
GAVEL_INLINE Real clamp(Real a, Real lower, Real upper) {
  return lesser(greater(a, lower), upper);
}

}  // namespace math
}  // namespace gavel
