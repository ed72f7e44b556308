#pragma once

#include <memory>

#include "model/interpreter.hpp"
#include "model/tape.hpp"

namespace gavel::native {

/// What generated code needs to know of an instruction set.
struct Target {
  std::size_t lanes = 0;  ///< On x86, 8 is AVX-512 and 4 is AVX2.
  /// Applies an operation to three vectors in a row, and leaves the result in the first.
  void (*call)(Op op, double* operands) = nullptr;
};

/// A tape as x86 instructions. It gives the interpreter's bits, with most values in registers.
class MachineCode {
 public:
  /// Null if there is no generator for the target, or the system forbids generated code.
  [[nodiscard]] static std::unique_ptr<MachineCode> compile(const Tape& tape, Target target);

  MachineCode() = default;
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  virtual ~MachineCode() = default;

  /// False if it met a value that is left to the interpreter; then the outputs mean nothing.
  /// `memory.slots` is aligned, and has room for `scratch_values`.
  [[nodiscard]] virtual bool run(const TapeMemory& memory, std::size_t columns) const = 0;
  [[nodiscard]] virtual std::size_t scratch_values() const = 0;
};

}  // namespace gavel::native
