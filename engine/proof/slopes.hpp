#pragma once

#include <optional>

#include "proof/lemmas.hpp"

namespace gavel {

/// The monotonicity test, as margins: at a least cost, each variable is at a bound, or the cost is
/// flat along it, or something else is in its way. docs/proofs.md gives the argument.
///
/// These margins lose solutions, but never the infimum of the cost. So they are of use only for
/// bounding that. Empty unless the variables are few and bounded, and no operation jumps.
[[nodiscard]] std::optional<Lemmas> find_slopes(const Model& model, std::span<const NodeId> fixed);

}  // namespace gavel
