#pragma once

#include <vector>

#include "model/graph.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Rewrites formulas in the operations that a relaxation has steps for, keeping values and domains.
/// Afterwards a Div has 1 above it, a comparison has 0 on its right, and there is no Tan, Cot, Sec,
/// Csc, Mod or Hypot. Throws `OutOfTime`.
[[nodiscard]] std::vector<NodeId> lower_for_proof(Graph& graph, std::vector<NodeId> roots,
                                                  const Deadline& deadline);

}  // namespace gavel
