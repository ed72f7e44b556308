#pragma once

#include <atomic>
#include <memory>

#include "cpu/lane_kernels.hpp"
#include "native/machine_code.hpp"

namespace gavel {

/// Runs a tape on SIMD lanes, for any number of threads. It interprets at first, and turns to
/// machine code once the tape has run long enough to pay for that. Both give the same bits.
class TapeRunner {
 public:
  /// Both must outlast it.
  TapeRunner(const Tape& tape, const LaneKernels& kernels) : tape_(tape), kernels_(kernels) {}

  /// The room that each thread needs at `memory.slots`.
  [[nodiscard]] std::size_t scratch_values() const;
  void run(const TapeMemory& memory, std::size_t columns);

 private:
  void try_machine_code(const TapeMemory& memory);

  const Tape& tape_;
  const LaneKernels& kernels_;
  std::atomic<std::size_t> columns_run_ = 0;
  std::unique_ptr<native::MachineCode> code_;
  std::atomic<bool> has_code_ = false;
};

}  // namespace gavel
