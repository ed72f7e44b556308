#pragma once

#include <cstddef>
#include <vector>

#include "model/instruction.hpp"
#include "model/simplify.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Formulas as a straight run of instructions for an accumulator machine.
struct Tape {
  [[nodiscard]] TapeView view() const {
    return {instructions.data(), instructions.size(), constants.data()};
  }

  std::vector<Instruction> instructions;
  /// Starts with one entry for each uniform. New parameter values need only a change to those.
  std::vector<double> constants;
  std::size_t uniforms = 0;
  std::size_t slots = 0;
};

/// Fuses products into sums, and stores only the values that the next instruction cannot take
/// from the accumulator. Throws `OutOfTime`.
[[nodiscard]] Tape compile_tape(const Formulas& formulas, const Deadline& deadline);

}  // namespace gavel
