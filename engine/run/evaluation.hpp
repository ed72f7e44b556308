#pragma once

#include <span>

#include "gavel/result.hpp"
#include "model/model.hpp"
#include "verify/verifier.hpp"

namespace gavel {

/// In the model's order. The point may leave variables out only if there are `coordinates` for
/// them. Throws `InputError`.
[[nodiscard]] std::vector<double> coordinates_of(const Model& model, const Point& point,
                                                 std::vector<double> coordinates = {});

/// A check, with the user's names.
[[nodiscard]] Evaluation describe(const Model& model, const Domain& domain,
                                  std::span<const double> point, const Check& check,
                                  const Deadline& deadline);

}  // namespace gavel
