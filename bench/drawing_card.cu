#include <cuda_runtime.h>
#include <curand_kernel.h>

#include <map>

#include "drawing_card.hpp"
#include "gavel/error.hpp"
#include "support/deadline.hpp"

namespace gavel {
namespace {

/// The four words from `4 * block` on, in the order that `fill_random` gives them.
__device__ uint4 draw(std::uint64_t seed, std::uint64_t block) {
  return curand_Philox4x32_10(make_uint4(block >> 16, block >> 48, block & 0xFFFF, 0),
                              make_uint2(seed, seed >> 32));
}

/// `Evolve::run`, except that a block draws each generation's words into its shared memory.
__global__ void __launch_bounds__(tile_width)
    evolve_drawing(threads::Evolve body, std::uint64_t seed, std::uint64_t first) {
  extern __shared__ uint4 words[];
  const std::size_t thread = std::size_t{blockIdx.x} * tile_width + threadIdx.x;
  for (std::size_t k = blockIdx.x; k < body.islands.count; k += gridDim.x) {
    for (std::size_t generation = 0; generation < body.generations; ++generation) {
      Island island = body.islands.at(k, generation);
      const std::uint64_t block = (first + (island.random - body.islands.random)) / 4;
      threads::as_a_block(thread, island.shape.island_words() / 4,
                          [&](std::size_t at) { words[at] = draw(seed, block + at); });
      island.random = reinterpret_cast<const std::uint32_t*>(words);
      body.step<threads::Interpreted>(thread, island, k, generation);
    }
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw BackendError(cudaGetErrorString(status));
}

class DrawingCard final : public Device {
 public:
  explicit DrawingCard(WordSource source) : source_(source) {}

  std::string name() const override { return card_->name(); }
  std::size_t resident_threads() const override { return card_->resident_threads(); }
  std::size_t free_bytes() const override { return card_->free_bytes(); }
  std::shared_ptr<void> allocate(std::size_t bytes) override { return card_->allocate(bytes); }
  void upload(void* to, const void* from, std::size_t bytes) override {
    card_->upload(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    card_->download(to, from, bytes);
  }
  Generated generate(const Tape&, const std::stop_token&) const override { return {}; }

  void fill_random(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                   std::size_t count) override {
    if (source_ == WordSource::buffers) card_->fill_random(seed, first, words, count);
    seed_ = seed;
    first_words_[words] = first;
  }

  void launch(std::span<const Launch> launches) override {
    launched_ = Clock::now();
    const auto* const body = std::get_if<threads::Evolve>(&launches[0].kernel);
    if (body == nullptr || source_ == WordSource::buffers) return card_->launch(launches);
    evolve_drawing<<<launches[0].thread_count / tile_width, tile_width,
                     body->islands.shape.island_words() * sizeof(std::uint32_t)>>>(
        *body, seed_, first_words_.at(body->islands.random));
    check(cudaGetLastError());
  }

  double wait() override {
    card_->wait();
    check(cudaStreamSynchronize(nullptr));
    return seconds_since(launched_);
  }

 private:
  std::unique_ptr<Device> card_ = open_cuda_device();
  WordSource source_;
  std::uint64_t seed_ = 0;
  std::map<const std::uint32_t*, std::uint64_t> first_words_;  // That each buffer stands for.
  Clock::time_point launched_;
};

}  // namespace

std::unique_ptr<Device> open_drawing_card(WordSource source) {
  return std::make_unique<DrawingCard>(source);
}

}  // namespace gavel
