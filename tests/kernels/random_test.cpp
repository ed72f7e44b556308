#include <array>
#include <vector>

#include "cpu/instruction_sets.hpp"
#include "gavel/error.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"

#ifdef GAVEL_HAS_CUDA
#include "kernels/curand_library.hpp"
#endif

namespace gavel::test {
namespace {

using Words = std::vector<std::uint32_t>;

/// Compares every instruction set with `fill`, which is asked for runs that follow on, that jump,
/// and that cross from one round of cuRAND's subsequences to the next.
template <class Fill>
void check_streams(Fill fill) {
  constexpr std::size_t count = 300'004;
  for (const std::uint64_t seed : {0UL, 1UL, 0xFEDCBA9876543210UL}) {
    for (const std::uint64_t first : {0UL, count, 4UL, (1UL << 40) + 8}) {
      Words expected(count);
      fill(seed, first, expected);
      for (const LaneKernels* kernels : supported_lane_kernels()) {
        Words words(count);
        kernels->fill_random(seed, first, words.data(), count);
        CAPTURE(kernels->name, seed, first);
        REQUIRE((words == expected));
      }
    }
  }
}

}  // namespace

TEST_CASE("the stream starts with Philox's published test vector", "[random]") {
  for (const LaneKernels* kernels : supported_lane_kernels()) {
    Words words(4);
    kernels->fill_random(0, 0, words.data(), words.size());
    CHECK(words == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  }
}

TEST_CASE("the CPU fills the same buffer as cuRAND's host generator", "[random]") {
#ifdef GAVEL_HAS_CUDA
  std::optional<CurandGenerator> generator;
  try {
    generator.emplace();
  } catch (const BackendError& error) {
    skip(error.what());
    return;
  }
  check_streams([&](std::uint64_t seed, std::uint64_t first, Words& words) {
    generator->fill(seed, first, words.data(), words.size());
  });
#else
  skip("this build has no CUDA Toolkit");
#endif
}

TEST_CASE("on a card: the CPU fills the same buffer as cuRAND", "[gpu]") {
  const auto card = card_or_skip();
  if (!card) return;
  check_streams([&](std::uint64_t seed, std::uint64_t first, Words& words) {
    const std::size_t bytes = words.size() * sizeof(std::uint32_t);
    const std::shared_ptr<void> buffer = card->allocate(bytes);
    card->fill_random(seed, first, static_cast<std::uint32_t*>(buffer.get()), words.size());
    card->download(words.data(), buffer.get(), bytes);
  });
}

}  // namespace gavel::test
