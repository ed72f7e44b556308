#include "cpu/host_population.hpp"

namespace gavel {

std::unique_ptr<Population> make_opaque_population(const PopulationPlan& plan,
                                                   const LaneKernels& kernels, const Opaque& opaque,
                                                   Workers& workers) {
  const auto evaluate = [&opaque, shape = plan.shape](const TapeMemory& memory,
                                                      std::size_t columns) {
    const std::span points(memory.slots, columns * shape.variables);
    const std::span outputs(memory.slots + points.size(), columns * opaque.outputs);
    for (std::size_t k = 0; k < points.size(); ++k) {
      points[k] = memory.inputs[k % shape.variables * memory.stride + k / shape.variables];
    }
    opaque.evaluate(points, outputs);
    for (std::size_t row = 0; row < shape.outputs; ++row) {
      for (std::size_t k = 0; k < padded(columns); ++k) {
        memory.outputs[row * memory.stride + k] =
            k < columns ? outputs[k * opaque.outputs + row] : undefined;
      }
    }
  };
  const std::size_t scratch = plan.shape.stride() * (plan.shape.variables + opaque.outputs);
  return make_host_population(plan, kernels, {scratch, evaluate}, workers);
}

}  // namespace gavel
