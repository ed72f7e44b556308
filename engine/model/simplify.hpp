#pragma once

#include <span>
#include <vector>

#include "model/graph.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Expressions cut loose from their model, with no Pi or Parameter nodes.
struct Formulas {
  Graph graph;
  std::vector<NodeId> roots;
  /// For each Uniform leaf, the node of the model's graph that gives its value.
  std::vector<NodeId> uniforms;
};

/// Rewrites `roots` to take fewer operations: folds constants, collects and factors polynomials,
/// and uses sin^2 + cos^2 = 1. Each root keeps its exact value and its domain, so `x / x` stays.
/// The result holds for every value of the parameters. A variable with a node in `fixed` counts as
/// one of those. Throws `OutOfTime`.
[[nodiscard]] Formulas simplify(const Graph& graph, std::span<const NodeId> roots,
                                std::span<const NodeId> fixed, const Deadline& deadline);

/// Replaces sines and cosines of sums by products, where many angles are made of few parts.
/// Values stay exact, but only absolute accuracy is kept, so this suits floating point alone.
[[nodiscard]] Formulas expand_angles(Formulas formulas, const Deadline& deadline);

}  // namespace gavel
