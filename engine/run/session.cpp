#include "run/session.hpp"

#include "cpu/host_bounder.hpp"
#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/reference.hpp"
#include "kernels/device_bounder.hpp"
#include "kernels/device_population.hpp"
#include "run/split_backend.hpp"

namespace gavel {

Session::Devices Session::open_cards() {
  Devices cards(count_cuda_devices());
  for (std::size_t k = 0; k < cards.size(); ++k) cards[k] = open_cuda_device(static_cast<int>(k));
  return cards;
}

Session::Session(const Options& options, Devices devices)
    : backend_(options.backend == Backend::automatic ? Backend::cpu : options.backend),
      workers_(options.threads),
      devices_(std::move(devices)) {
  const auto start = Clock::now();
  if (backend_ == Backend::gpu && devices_.empty()) devices_ = open_cards();
  startup_seconds_ = seconds_since(start);
}

IslandCounts Session::suitable_islands() const {
  // Neither depends on the kind of hardware at hand, or a seed would not fix the run.
  const std::size_t on_cards = 1024 * devices_.size();
  return backend_ == Backend::gpu ? IslandCounts{on_cards, on_cards} : IslandCounts{4, 256};
}

std::unique_ptr<Population> Session::populate(const Landscape& landscape, const SearchSize& size,
                                              std::uint64_t seed) {
  const PopulationPlan plan{size.shape, size.islands.most, landscape.genes, seed};
  if (const std::optional<Opaque>& opaque = landscape.model.opaque) {
    return make_opaque_population(plan, *supported_lane_kernels().front(), *opaque, workers_);
  }
  switch (backend_) {
    case Backend::gpu:
      return split_population(plan, devices_.size(),
                              [&](const PopulationPlan& own, std::size_t card) {
                                return make_device_population(own, landscape.tape, *devices_[card]);
                              });
    case Backend::reference: return make_reference_population(plan, landscape.model, workers_);
    default:
      return make_lane_population(plan, *supported_lane_kernels().front(), landscape.tape,
                                  workers_);
  }
}

std::unique_ptr<Bounder> Session::bounder_for(const Relaxation& relaxation) {
  if (backend_ == Backend::gpu) {
    std::vector<std::unique_ptr<Bounder>> parts;
    for (const auto& card : devices_) parts.push_back(make_device_bounder(relaxation, *card));
    return split_bounder(std::move(parts));
  }
  const LaneKernels& kernels =
      backend_ == Backend::reference ? scalar_kernels() : *supported_lane_kernels().front();
  return make_host_bounder(relaxation, kernels, workers_.count());
}

}  // namespace gavel
