#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cpu/lane_kernels.hpp"
#include "model/graph.hpp"
#include "search/landscape.hpp"
#include "search/population.hpp"
#include "support/workers.hpp"

namespace gavel {

/// Evaluates a graph as written, node by node, with the C library. It shares no arithmetic with
/// the tape, the simplifier or the table of operations, so that it can check them.
class ReferenceEvaluator {
 public:
  ReferenceEvaluator(const Graph& graph, std::vector<NodeId> roots);

  /// `point` and `outputs` have their values `stride` apart. `scratch` has one for each node.
  void evaluate(const double* point, double* outputs, std::size_t stride, double* scratch) const;

 private:
  const Graph* graph_;
  std::vector<NodeId> roots_;
  std::vector<NodeId> order_;
  std::vector<double> literals_;
};

/// The shared templates on plain doubles.
[[nodiscard]] const LaneKernels& scalar_kernels();

/// The `reference` back end: the same algorithm, one individual at a time.
[[nodiscard]] std::unique_ptr<Population> make_reference_population(const PopulationPlan& plan,
                                                                    const Model& model,
                                                                    Workers& workers);

}  // namespace gavel
