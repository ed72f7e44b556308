#pragma once

#include <span>

#include "gavel/result.hpp"
#include "model/model.hpp"
#include "verify/verifier.hpp"

namespace gavel {

/// A check, with the user's names.
[[nodiscard]] Evaluation describe(const Model& model, const Domain& domain,
                                  std::span<const double> point, const Check& check,
                                  const Deadline& deadline);

}  // namespace gavel
