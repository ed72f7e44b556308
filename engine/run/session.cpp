#include "run/session.hpp"

#include "cpu/host_bounder.hpp"
#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/reference.hpp"
#include "kernels/device_bounder.hpp"
#include "kernels/device_population.hpp"

namespace gavel {

Session::Session(const Options& options)
    : backend_(options.backend == Backend::automatic ? Backend::cpu : options.backend),
      workers_(options.threads),
      device_(backend_ == Backend::gpu ? open_cuda_device() : nullptr) {}

IslandCounts Session::suitable_islands() const {
  // Neither depends on the hardware at hand, or a seed would not fix the run.
  return backend_ == Backend::gpu ? IslandCounts{1024, 1024} : IslandCounts{4, 256};
}

std::unique_ptr<Population> Session::populate(const Landscape& landscape, const SearchSize& size,
                                              std::uint64_t seed) {
  const PopulationPlan plan{size.shape, size.islands.most, landscape.genes, seed};
  switch (backend_) {
    case Backend::gpu: return make_device_population(plan, landscape.tape, *device_);
    case Backend::reference: return make_reference_population(plan, landscape.model, workers_);
    default:
      return make_lane_population(plan, *supported_lane_kernels().front(), landscape.tape,
                                  workers_);
  }
}

std::unique_ptr<Bounder> Session::bounder_for(const Relaxation& relaxation) {
  if (backend_ == Backend::gpu) return make_device_bounder(relaxation, *device_);
  const LaneKernels& kernels =
      backend_ == Backend::reference ? scalar_kernels() : *supported_lane_kernels().front();
  return make_host_bounder(relaxation, kernels, workers_.count());
}

}  // namespace gavel
