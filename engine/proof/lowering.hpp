#pragma once

#include "model/simplify.hpp"

namespace gavel {

/// Rewrites formulas in the operations that a relaxation has steps for, keeping values and domains.
/// Afterwards a Div has 1 above it, a comparison has 0 on its right, and there is no Tan, Cot, Sec,
/// Csc, Mod or Hypot. Throws `OutOfTime`.
void lower_for_proof(Formulas& formulas, const Deadline& deadline);

}  // namespace gavel
