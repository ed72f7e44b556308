#pragma once

// Checks certificates. Nothing in this folder uses the prover, the simplifier or the verifier.

#include <istream>
#include <stop_token>

#include "gavel/result.hpp"
#include "model/model.hpp"
#include "support/workers.hpp"

namespace gavel::checker {

/// Nothing in `file` is trusted. A claim that is false, or not shown, does not hold.
[[nodiscard]] Verification check(const Model& model, std::istream& file, Workers& workers,
                                 const std::stop_token& stop = {});

}  // namespace gavel::checker
