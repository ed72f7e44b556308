#pragma once

#include <optional>
#include <span>

#include "model/graph.hpp"
#include "numeric/big_float.hpp"

namespace gavel::test {

/// A node's value in plain 600-bit arithmetic, or nothing where it is undefined. It shares no
/// arithmetic with the engine. It cannot be trusted on a tie that rounding breaks.
[[nodiscard]] std::optional<BigFloat> true_value(const Graph& graph, NodeId root,
                                                 std::span<const double> point);

/// The same, as the nearest double, with NaN for undefined.
[[nodiscard]] double true_double(const Graph& graph, NodeId root, std::span<const double> point);

}  // namespace gavel::test
