#pragma once

#include <string>

#include "model/tape.hpp"

namespace gavel {

/// The kernels of evolution.hpp around one tape, with the interpreter's bits. It needs no include
/// path, and is the same for any values of the parameters. Nothing of a user's text is in it.
struct KernelSource {
  explicit KernelSource(const Tape& tape);

  std::string text;
  std::size_t most_live_values = 0;  ///< Each takes two registers.
};

}  // namespace gavel
