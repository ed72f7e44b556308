#pragma once

#include <curand.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace gavel {

/// A Philox4x32-10 generator from cuRAND. Throws `BackendError`.
class CurandGenerator {
 public:
  /// Fills host memory, and needs no card.
  CurandGenerator();
  /// Fills device memory, in the order of `stream`.
  explicit CurandGenerator(cudaStream_t stream);

  void fill(std::uint64_t seed, std::uint64_t first, std::uint32_t* words, std::size_t count);

 private:
  std::shared_ptr<curandGenerator_st> generator_;
  std::uint64_t seed_ = 0;
  std::uint64_t next_word_ = ~std::uint64_t{0};
};

}  // namespace gavel
