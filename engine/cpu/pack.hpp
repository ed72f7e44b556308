#pragma once

// A SIMD `Real` for the instruction set that this translation unit is compiled for. Everything
// lives in the namespace GAVEL_LANES, so that no two instruction sets share a symbol.

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "numeric/portable.hpp"

#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86
#include <sleef.h>
#endif

namespace gavel::GAVEL_LANES {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 8>;
inline constexpr std::size_t lane_count = hn::MaxLanes(Doubles());

struct Mask {
  hn::Mask<Doubles> bits;
};

GAVEL_INLINE Mask operator&&(Mask a, Mask b) { return {hn::And(a.bits, b.bits)}; }
GAVEL_INLINE Mask operator||(Mask a, Mask b) { return {hn::Or(a.bits, b.bits)}; }
GAVEL_INLINE bool any(Mask a) { return !hn::AllFalse(Doubles(), a.bits); }

struct Pack {
  Pack() = default;
  // NOLINTBEGIN(google-explicit-constructor): shared formulas mix packs with plain numbers.
  GAVEL_INLINE Pack(hn::Vec<Doubles> vector) : v(vector) {}
  GAVEL_INLINE Pack(double value) : v(hn::Set(Doubles(), value)) {}
  // NOLINTEND(google-explicit-constructor)

  hn::Vec<Doubles> v;
};

GAVEL_INLINE Pack operator-(Pack a) { return hn::Neg(a.v); }
GAVEL_INLINE Pack operator+(Pack a, Pack b) { return hn::Add(a.v, b.v); }
GAVEL_INLINE Pack operator-(Pack a, Pack b) { return hn::Sub(a.v, b.v); }
GAVEL_INLINE Pack operator*(Pack a, Pack b) { return hn::Mul(a.v, b.v); }
GAVEL_INLINE Pack operator/(Pack a, Pack b) { return hn::Div(a.v, b.v); }
GAVEL_INLINE Mask operator<(Pack a, Pack b) { return {hn::Lt(a.v, b.v)}; }
GAVEL_INLINE Mask operator<=(Pack a, Pack b) { return {hn::Le(a.v, b.v)}; }
GAVEL_INLINE Mask operator>(Pack a, Pack b) { return b < a; }
GAVEL_INLINE Mask operator>=(Pack a, Pack b) { return b <= a; }
GAVEL_INLINE Mask operator==(Pack a, Pack b) { return {hn::Eq(a.v, b.v)}; }
/// True of NaN, as for a double. Highway's own `Ne` is not, on every target.
GAVEL_INLINE Mask operator!=(Pack a, Pack b) { return {hn::Not(hn::Eq(a.v, b.v))}; }

GAVEL_INLINE Pack select(Mask mask, Pack yes, Pack no) {
  return hn::IfThenElse(mask.bits, yes.v, no.v);
}
GAVEL_INLINE Pack fma(Pack a, Pack b, Pack c) { return hn::MulAdd(a.v, b.v, c.v); }
GAVEL_INLINE Pack mul_sub(Pack a, Pack b, Pack c) { return hn::MulSub(a.v, b.v, c.v); }
GAVEL_INLINE Pack neg_mul_add(Pack a, Pack b, Pack c) { return hn::NegMulAdd(a.v, b.v, c.v); }
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2  // These instructions treat NaN as the selects do.
GAVEL_INLINE Pack lesser(Pack a, Pack b) { return hn::Min(a.v, b.v); }
GAVEL_INLINE Pack greater(Pack a, Pack b) { return hn::Max(a.v, b.v); }
#else
GAVEL_INLINE Pack lesser(Pack a, Pack b) { return select(a < b, a, b); }
GAVEL_INLINE Pack greater(Pack a, Pack b) { return select(a > b, a, b); }
#endif
GAVEL_INLINE Pack fabs(Pack a) { return hn::Abs(a.v); }
GAVEL_INLINE Pack floor(Pack a) { return hn::Floor(a.v); }
GAVEL_INLINE Pack ceil(Pack a) { return hn::Ceil(a.v); }
GAVEL_INLINE Pack sqrt(Pack a) { return hn::Sqrt(a.v); }

// SLEEF gives the library functions for the wide x86 vectors; elsewhere each lane calls libm.
#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86
#if HWY_TARGET == HWY_AVX2
#define GAVEL_SLEEF(name, ulps) Sleef_##name##d4_##ulps##avx2
#else
#define GAVEL_SLEEF(name, ulps) Sleef_##name##d8_##ulps##avx512f
#endif
#define GAVEL_UNARY(name) \
  GAVEL_INLINE Pack name(Pack a) { return hn::Vec<Doubles>{GAVEL_SLEEF(name, u10)(a.v.raw)}; }
#define GAVEL_BINARY(name, ulps)                                        \
  GAVEL_INLINE Pack name(Pack a, Pack b) {                              \
    return hn::Vec<Doubles>{GAVEL_SLEEF(name, ulps)(a.v.raw, b.v.raw)}; \
  }
#else
template <class Function>
GAVEL_INLINE Pack lane_by_lane(Pack a, Pack b, Function function) {
  double lanes[2][lane_count];  // NOLINT(modernize-avoid-c-arrays)
  hn::StoreU(a.v, Doubles(), lanes[0]);
  hn::StoreU(b.v, Doubles(), lanes[1]);
  for (std::size_t k = 0; k < lane_count; ++k) lanes[0][k] = function(lanes[0][k], lanes[1][k]);
  return hn::LoadU(Doubles(), lanes[0]);
}
#define GAVEL_UNARY(name)                                                     \
  GAVEL_INLINE Pack name(Pack a) {                                            \
    return lane_by_lane(a, a, [](double x, double) { return std::name(x); }); \
  }
#define GAVEL_BINARY(name, ulps)                                                   \
  GAVEL_INLINE Pack name(Pack a, Pack b) {                                         \
    return lane_by_lane(a, b, [](double x, double y) { return std::name(x, y); }); \
  }
#endif

// clang-format off
GAVEL_UNARY(sin) GAVEL_UNARY(cos) GAVEL_UNARY(asin) GAVEL_UNARY(acos) GAVEL_UNARY(atan)
GAVEL_UNARY(sinh) GAVEL_UNARY(cosh) GAVEL_UNARY(tanh)
GAVEL_UNARY(asinh) GAVEL_UNARY(acosh) GAVEL_UNARY(atanh)
GAVEL_UNARY(exp) GAVEL_UNARY(log) GAVEL_UNARY(log10) GAVEL_UNARY(log2)
GAVEL_UNARY(cbrt) GAVEL_UNARY(erf)
GAVEL_BINARY(pow, u10) GAVEL_BINARY(atan2, u10) GAVEL_BINARY(hypot, u05)
#undef GAVEL_UNARY
#undef GAVEL_BINARY

}  // namespace gavel::GAVEL_LANES

template <>
struct gavel::Lanes<gavel::GAVEL_LANES::Pack> {
  // clang-format on
  using Pack = GAVEL_LANES::Pack;
  using Doubles = GAVEL_LANES::Doubles;
  using Indices = hwy::HWY_NAMESPACE::RebindToSigned<Doubles>;
  using Index = hwy::HWY_NAMESPACE::Vec<Indices>;
  static constexpr std::size_t count = GAVEL_LANES::lane_count;

  GAVEL_INLINE static Pack load(const double* from) { return LoadU(Doubles(), from); }
  GAVEL_INLINE static void store(double* to, Pack value) { StoreU(value.v, Doubles(), to); }
  GAVEL_INLINE static Pack load_words(const std::uint32_t* from) {
    const hwy::HWY_NAMESPACE::Rebind<std::int32_t, Doubles> words;
    return PromoteTo(Doubles(), LoadU(words, reinterpret_cast<const std::int32_t*>(from)));
  }
  /// Adding 2^52 leaves a small whole number in the low bits. AVX2 has no such conversion.
  GAVEL_INLINE static Index to_index(Pack whole) {
    return BitCast(Indices(), Xor((whole + 0x1p52).v, Pack(0x1p52).v));
  }
  GAVEL_INLINE static Pack gather(const double* from, Index index) {
    return GatherIndex(Doubles(), from, index);
  }

  struct Arc {
    std::size_t first;
    std::size_t size;
  };

  GAVEL_INLINE static Arc arc(std::size_t first, std::size_t size) { return {first, size}; }
  GAVEL_INLINE static Pack load(const double* ring, Arc arc) {
    const auto all = [](std::size_t value) {
      return Set(Indices(), static_cast<std::int64_t>(value));
    };
    const Index index = Add(Iota(Indices(), 0), all(arc.first));
    if (arc.size % count != 0) {
      return gather(ring, IfThenElse(Lt(index, all(arc.size)), index, Sub(index, all(arc.size))));
    }
    // The arc lies in two whole packs, and a shuffle beats a gather severalfold.
    const std::size_t early = arc.first / count * count;
    const std::size_t late = early + count == arc.size ? 0 : early + count;
    const auto both =
        IfThenElse(FirstN(Doubles(), arc.first % count), load(ring + late).v, load(ring + early).v);
    return TableLookupLanes(both, IndicesFromVec(Doubles(), And(index, all(count - 1))));
  }
};
