#pragma once

#include <algorithm>

#include "kernels/device_array.hpp"
#include "model/tape.hpp"

namespace gavel {

/// A tape in device memory, with slots for the threads that run it.
class DeviceTape {
 public:
  DeviceTape(Device& device, const Tape& tape, std::size_t most_columns)
      : device_(&device),
        length_(tape.instructions.size()),
        threads_(std::min({device.resident_threads(), most_columns,
                           padded(1 + most_slot_bytes / sizeof(double) / (tape.slots + 1))})),
        instructions_(device, tape.instructions),
        constants_(device, tape.constants),
        slots_(device, tape.slots * threads_) {}

  /// The columns lie in blocks of `stride`, which are `block_values` apart.
  void launch(const double* inputs, double* outputs, std::size_t stride, std::size_t block_values,
              std::size_t columns) const {
    const std::size_t count = std::min(threads_, columns);
    const TapeView tape{instructions_.get(), length_, constants_.get()};
    device_->launch(threads::Evaluate{tape, inputs, outputs, stride, block_values, columns,
                                      slots_.get(), count},
                    count);
  }

 private:
  static constexpr std::size_t most_slot_bytes = std::size_t{1} << 30;

  Device* device_;
  std::size_t length_;
  std::size_t threads_;
  DeviceArray<Instruction> instructions_;
  DeviceArray<double> constants_;
  DeviceArray<double> slots_;
};

}  // namespace gavel
