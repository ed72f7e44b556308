#include "kernels/curand_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "gavel/error.hpp"

namespace gavel {
namespace {

void* find_symbol(const char* name) {
  static const std::string file = fmt::format("libcurand.so.{}", CURAND_VER_MAJOR);
  static void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw BackendError(fmt::format(
        "the cuRAND library {} was not found: install it, or add its folder to LD_LIBRARY_PATH",
        file));
  }
  void* const symbol = dlsym(library, name);
  if (symbol == nullptr) throw BackendError(fmt::format("{} has no {}", file, name));
  return symbol;
}

template <class Function, class... Arguments>
void call(const char* name, Arguments... arguments) {
  const curandStatus_t status = reinterpret_cast<Function*>(find_symbol(name))(arguments...);
  if (status != CURAND_STATUS_SUCCESS) {
    throw BackendError(
        fmt::format("{} failed with cuRAND status {}", name, static_cast<int>(status)));
  }
}

#define GAVEL_CURAND(function, ...) call<decltype(function)>(#function, __VA_ARGS__)

std::shared_ptr<curandGenerator_st> create(const char* creator) {
  const auto destroy =
      reinterpret_cast<decltype(&curandDestroyGenerator)>(find_symbol("curandDestroyGenerator"));
  curandGenerator_t created = nullptr;
  call<decltype(curandCreateGenerator)>(creator, &created, CURAND_RNG_PSEUDO_PHILOX4_32_10);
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
