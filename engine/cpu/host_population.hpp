#pragma once

#include <functional>
#include <memory>

#include "cpu/lane_kernels.hpp"
#include "search/landscape.hpp"
#include "search/population.hpp"
#include "support/workers.hpp"

namespace gavel {

/// How a population in host memory evaluates its points.
struct HostEvaluator {
  std::size_t scratch_values = 0;  ///< The room that each thread needs at `memory.slots`.
  /// The memory is padded to whole tiles, and `columns` is not.
  std::function<void(const TapeMemory& memory, std::size_t columns)> evaluate;
};

[[nodiscard]] HostEvaluator lane_evaluator(const Tape& tape, const LaneKernels& kernels);

/// Islands in host memory. A thread takes an island through a whole epoch, in its own cache.
[[nodiscard]] std::unique_ptr<Population> make_host_population(const PopulationPlan& plan,
                                                               const LaneKernels& kernels,
                                                               HostEvaluator evaluator,
                                                               Workers& workers);

/// The `cpu` back end: a host population that runs the tape on SIMD lanes.
[[nodiscard]] std::unique_ptr<Population> make_lane_population(const PopulationPlan& plan,
                                                               const LaneKernels& kernels,
                                                               const Tape& tape, Workers& workers);

/// A host population that calls a user's code.
[[nodiscard]] std::unique_ptr<Population> make_opaque_population(const PopulationPlan& plan,
                                                                 const LaneKernels& kernels,
                                                                 const Opaque& opaque,
                                                                 Workers& workers);

}  // namespace gavel
