#pragma once

#include <Random123/philox.h>

#include <cstddef>
#include <cstdint>

#include "numeric/portable.hpp"

namespace gavel {

/// Makes Philox4x32-10 blocks whose counters differ only in the third word, which counts up.
struct PlainPhilox {
  [[gnu::always_inline]] static void fill(philox4x32_ctr_t counter, philox4x32_key_t key,
                                          std::uint32_t* words, std::size_t blocks) {
    for (std::size_t k = 0; k < blocks; ++k, ++counter.v[2]) {
      const philox4x32_ctr_t random = philox4x32_R(10, counter, key);
      for (std::size_t word = 0; word < 4; ++word) words[4 * k + word] = random.v[word];
    }
  }
};

/// Fills `words` as cuRAND's Philox4x32-10 generator does with `curandGenerate`, from word number
/// `first` of the seed's stream. `first` and `count` are multiples of four.
template <class Philox = PlainPhilox>
[[gnu::always_inline]] inline void fill_random(std::uint64_t seed, std::uint64_t first,
                                               std::uint32_t* words, std::size_t count) {
  // cuRAND deals its blocks out over this many subsequences in turn.
  constexpr std::uint32_t subsequences = 1 << 16;
  const philox4x32_key_t key = {
      {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}};
  for (std::uint64_t block = first / 4, end = block + count / 4; block < end;) {
    const auto round_low = static_cast<std::uint32_t>(block / subsequences);
    const auto round_high = static_cast<std::uint32_t>(block / subsequences >> 32);
    const auto start = static_cast<std::uint32_t>(block % subsequences);
    const std::size_t run = end - block < subsequences - start ? end - block : subsequences - start;
    Philox::fill({{round_low, round_high, start, 0}}, key, words, run);
    words += 4 * run;
    block += run;
  }
}

}  // namespace gavel
