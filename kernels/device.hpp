#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "kernels/threads.hpp"

namespace gavel {

using Kernel = std::variant<threads::Breed, threads::Rescore, threads::Migrate, threads::Evaluate,
                            threads::Survive, threads::Elect, threads::WalkStage, threads::Prune>;

/// A GPU with one queue of work. Any thread may use it. Every method throws `BackendError` if the
/// device fails.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// How many threads it takes to fill the device.
  [[nodiscard]] virtual std::size_t resident_threads() const = 0;

  /// The memory lasts as long as the pointer's owners do. The device must outlast them.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Copies wait for the work before them, and return when they are done.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;

  /// These two queue their work and return. The first gives the words that `fill_random` does.
  virtual void fill_random(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                           std::size_t count) = 0;
  virtual void launch(const Kernel& kernel, std::size_t thread_count) = 0;

  /// Waits for the queue, and returns the seconds that the device spent on it since the last wait.
  virtual double wait() = 0;
};

/// Of the visible cards. These throw a `BackendError` that says what is missing, if there is none.
[[nodiscard]] int count_cuda_devices();
[[nodiscard]] std::unique_ptr<Device> open_cuda_device(int number = 0);

}  // namespace gavel
