#pragma once

#include "cpu/pack.hpp"
#include "numeric/random.hpp"

namespace gavel::GAVEL_LANES {

/// `PlainPhilox` with a block in each 64-bit lane. Compilers find only a third of this speed.
struct LanePhilox {
  static void fill(philox4x32_ctr_t counter, philox4x32_key_t key, std::uint32_t* words,
                   std::size_t blocks) {
#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86
    fill_packs<lane_count / 2>(counter, key, words, blocks);  // As many as the registers hold.
    fill_packs<lane_count / 4>(counter, key, words, blocks);
#endif
    PlainPhilox::fill(counter, key, words, blocks);
  }

#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86
 private:
  /// Each round waits for the last, so `Depth` packs take turns. It moves past what it fills.
  template <std::size_t Depth>
  GAVEL_INLINE static void fill_packs(philox4x32_ctr_t& counter, philox4x32_key_t key,
                                      std::uint32_t*& words, std::size_t& blocks) {
    const hn::RebindToUnsigned<Doubles> wide;
    const hn::Repartition<std::uint32_t, Doubles> narrow;
    const auto low_half = hn::Set(wide, 0xFFFF'FFFF);
    for (; blocks >= Depth * lane_count; blocks -= Depth * lane_count) {
      // Only the low half of each lane means anything.
      decltype(hn::Zero(wide)) packs[Depth][4];  // NOLINT(modernize-avoid-c-arrays)
      GAVEL_UNROLL for (auto& [first, second, third, fourth] : packs) {
        first = hn::Set(wide, counter.v[0]);
        second = hn::Set(wide, counter.v[1]);
        third = hn::Add(hn::Set(wide, counter.v[2]), hn::Iota(wide, 0));
        fourth = hn::Set(wide, counter.v[3]);
        counter.v[2] += lane_count;
      }
      GAVEL_UNROLL for (std::uint32_t round = 0; round < 10; ++round) {
        GAVEL_UNROLL for (auto& [first, second, third, fourth] : packs) {
          const auto early =
              hn::MulEven(hn::BitCast(narrow, first), hn::Set(narrow, PHILOX_M4x32_0));
          const auto late =
              hn::MulEven(hn::BitCast(narrow, third), hn::Set(narrow, PHILOX_M4x32_1));
          first = hn::Xor(hn::ShiftRight<32>(late),
                          hn::Xor(second, hn::Set(wide, key.v[0] + round * PHILOX_W32_0)));
          third = hn::Xor(hn::ShiftRight<32>(early),
                          hn::Xor(fourth, hn::Set(wide, key.v[1] + round * PHILOX_W32_1)));
          second = late;
          fourth = early;
        }
      }
      GAVEL_UNROLL for (const auto& [first, second, third, fourth] : packs) {
        hn::StoreInterleaved2(hn::OrAnd(hn::ShiftLeft<32>(second), first, low_half),
                              hn::OrAnd(hn::ShiftLeft<32>(fourth), third, low_half), wide,
                              reinterpret_cast<std::uint64_t*>(words));
        words += 4 * lane_count;
      }
    }
  }
#endif
};

}  // namespace gavel::GAVEL_LANES
