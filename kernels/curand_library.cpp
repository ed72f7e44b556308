#include "kernels/curand_library.hpp"

#include "kernels/shared_library.hpp"

namespace gavel {
namespace {

const SharedLibrary& curand() {
  static const SharedLibrary library(fmt::format("libcurand.so.{}", CURAND_VER_MAJOR));
  return library;
}

#define GAVEL_CURAND(function, ...) curand().call<decltype(function)>(#function, __VA_ARGS__)

std::shared_ptr<curandGenerator_st> create(const char* creator) {
  const auto destroy = curand().find<decltype(curandDestroyGenerator)>("curandDestroyGenerator");
  curandGenerator_t created = nullptr;
  curand().call<decltype(curandCreateGenerator)>(creator, &created,
                                                 CURAND_RNG_PSEUDO_PHILOX4_32_10);
  std::shared_ptr<curandGenerator_st> generator(created, destroy);
  // The one ordering that is promised to stay the same in later releases.
  GAVEL_CURAND(curandSetGeneratorOrdering, created, CURAND_ORDERING_PSEUDO_LEGACY);
  return generator;
}

}  // namespace

CurandGenerator::CurandGenerator() : generator_(create("curandCreateGeneratorHost")) {}

CurandGenerator::CurandGenerator(cudaStream_t stream)
    : generator_(create("curandCreateGenerator")) {
  GAVEL_CURAND(curandSetStream, generator_.get(), stream);
}

void CurandGenerator::fill(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                           std::size_t count) {
  if (seed != seed_ || first != next_word_) {  // Seeking rebuilds the generator's state.
    GAVEL_CURAND(curandSetPseudoRandomGeneratorSeed, generator_.get(), seed);
    GAVEL_CURAND(curandSetGeneratorOffset, generator_.get(), first);
  }
  GAVEL_CURAND(curandGenerate, generator_.get(), words, count);
  seed_ = seed;
  next_word_ = first + count;
}

}  // namespace gavel
