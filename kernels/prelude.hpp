#pragma once

// The start of every generated kernel. NVRTC has no standard library, so this stands in for the
// little of it that the shared templates use.

#ifdef __CUDACC_RTC__
namespace std {

using size_t = decltype(sizeof(0));
using uint8_t = unsigned char;
using int32_t = int;
using uint32_t = unsigned;

using ::acos, ::asin, ::atan, ::atan2, ::cos, ::sin;
using ::acosh, ::asinh, ::atanh, ::cosh, ::sinh, ::tanh;
using ::cbrt, ::erf, ::exp, ::hypot, ::log, ::log10, ::log2, ::pow;
using ::ceil, ::fabs, ::floor, ::fma, ::sqrt;

template <class Real>
struct numeric_limits {
  static constexpr Real quiet_NaN() { return __builtin_bit_cast(Real, 0x7FF8ULL << 48); }
  static constexpr Real infinity() { return __builtin_bit_cast(Real, 0x7FF0ULL << 48); }
  static constexpr Real max() { return 0x1.fffffffffffffp1023; }
};

namespace numbers {
inline constexpr double ln2 = 0x1.62e42fefa39efp-1;
}

}  // namespace std
#define GAVEL_KERNEL extern "C" __global__ void __launch_bounds__(64, GAVEL_BLOCKS)
#define GAVEL_THREAD (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x)
#else
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#endif
