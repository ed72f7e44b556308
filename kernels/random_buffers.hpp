#pragma once

#include <array>

#include "kernels/device_array.hpp"

namespace gavel {

/// Two buffers of a seed's stream. While kernels read one, the other is filled with what follows.
class RandomBuffers {
 public:
  RandomBuffers(Device& device, std::uint64_t seed, std::size_t capacity)
      : device_(&device), seed_(seed), buffers_{{{device, capacity}, {device, capacity}}} {}

  /// Nothing in the queue may be reading the words that were given before.
  [[nodiscard]] const std::uint32_t* words(std::uint64_t first, std::size_t count) {
    if (first != next_ || count > ready_) {
      device_->fill_random(seed_, first, buffers_[1].get(), count);
    }
    std::swap(buffers_[0], buffers_[1]);
    next_ = first + count;
    taken_ = count;
    ready_ = 0;
    return buffers_[0].get();
  }

  /// Call it once the kernels that read those words are queued, or they would wait for this too.
  void fill_next() {
    device_->fill_random(seed_, next_, buffers_[1].get(), taken_);
    ready_ = taken_;
  }

 private:
  Device* device_;
  std::uint64_t seed_;
  std::array<DeviceArray<std::uint32_t>, 2> buffers_;
  std::uint64_t next_ = 0;
  std::size_t taken_ = 0;
  std::size_t ready_ = 0;
};

}  // namespace gavel
