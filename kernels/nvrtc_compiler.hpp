#pragma once

#include <stop_token>
#include <string>

#include "kernels/kernel_source.hpp"

namespace gavel {

struct Cubin {
  std::string image;
  /// From the compiler's report: the most in any function.
  int registers = 0;
  int spilled_bytes = 0;
};

/// All that a cubin depends on. These two need no card, and throw `BackendError`.
[[nodiscard]] std::string cubin_key(const KernelSource& source, int architecture);

/// `architecture` is as in 90. It takes as few registers as leave nothing spilled, if any number
/// does. A stop request makes it throw.
[[nodiscard]] Cubin compile_cubin(const KernelSource& source, int architecture,
                                  const std::stop_token& stop = {});

}  // namespace gavel
