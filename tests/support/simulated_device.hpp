#pragma once

#include <memory>

#include "kernels/device.hpp"

namespace gavel::test {

/// Runs each kernel's threads on the host, backwards, over memory that starts as rubbish.
class SimulatedDevice final : public Device {
 public:
  [[nodiscard]] std::string name() const override { return "simulated device"; }
  /// Fewer than most launches have points, so that threads take several each.
  [[nodiscard]] std::size_t resident_threads() const override { return 128; }
  [[nodiscard]] std::size_t free_bytes() const override { return memory; }

  std::shared_ptr<void> allocate(std::size_t bytes) override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void fill_random(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                   std::size_t count) override;
  void launch(std::span<const Launch> launches) override;
  double wait() override { return seconds_for_a_wait; }
  /// With the host's compiler, if `generates` is set.
  [[nodiscard]] Generated generate(const Tape& tape, const std::stop_token& stop) const override;

  std::size_t memory = std::size_t{32} << 20;
  /// Slow enough that an epoch is queued in several parts.
  double seconds_for_a_wait = 0.01;
  bool generates = false;
  /// From this call on, every call fails.
  std::uint64_t fatal_call = ~std::uint64_t{0};
  /// Added to every value that comes back.
  double bias = 0;
  std::uint64_t calls = 0;
  std::uint64_t boxes = 0;

 private:
  void count_call();
};

[[nodiscard]] inline std::shared_ptr<SimulatedDevice> simulated_device() {
  return std::make_shared<SimulatedDevice>();
}

}  // namespace gavel::test
