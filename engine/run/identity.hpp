#pragma once

// Stored checkpoints and journals depend on every detail of these.

#include <string>

#include "gavel/options.hpp"
#include "model/model.hpp"

namespace gavel {

/// A fingerprint of what the model means, doubts included.
[[nodiscard]] std::string identity_of(const Model& model);

/// The options that decide which boxes a proof may drop, and the shape of the population, as they
/// are typed.
[[nodiscard]] std::string aims_of(const Options& options);

}  // namespace gavel
