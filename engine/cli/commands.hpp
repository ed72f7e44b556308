#pragma once

#include "arguments.hpp"

namespace gavel::cli {

enum ExitStatus : std::uint8_t {
  success = 0,
  failure = 1,
  bad_input = 2,
  infeasible = 3,
  no_solution = 4
};

/// Only rank 0 of a cluster prints or writes an answer.
[[nodiscard]] ExitStatus run(Arguments arguments);

}  // namespace gavel::cli
