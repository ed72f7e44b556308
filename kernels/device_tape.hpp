#pragma once

#include <future>

#include "kernels/device_array.hpp"
#include "model/tape.hpp"

namespace gavel {

/// A tape on a device. It is interpreted until its own kernels, which give the same bits, have been
/// compiled in the background. If they cannot be, the interpreter goes on.
class DeviceTape {
 public:
  DeviceTape(Device& device, const Tape& tape, std::size_t most_columns);
  DeviceTape(const DeviceTape&) = delete;
  DeviceTape& operator=(const DeviceTape&) = delete;
  ~DeviceTape() { stop_.request_stop(); }

  /// Each fills in the kernel's `code`.
  [[nodiscard]] Launch launch_of(threads::Evaluate kernel);
  [[nodiscard]] Launch launch_of(threads::Evolve kernel);

  [[nodiscard]] bool is_compiled() const { return generated_.owner != nullptr; }

 private:
  [[nodiscard]] threads::Code code_for(std::size_t columns);

  std::size_t length_;
  std::size_t threads_;
  DeviceArray<Instruction> instructions_;
  DeviceArray<double> constants_;
  DeviceArray<double> slots_;
  Generated generated_;
  std::stop_source stop_;
  std::future<Generated> generating_;
};

}  // namespace gavel
