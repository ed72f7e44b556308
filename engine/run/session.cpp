#include "run/session.hpp"

#include "cpu/host_bounder.hpp"
#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/reference.hpp"
#include "kernels/device_bounder.hpp"
#include "kernels/device_population.hpp"
#include "run/relay.hpp"
#include "run/split_backend.hpp"

namespace gavel {
namespace {

/// The count does not depend on the kind of card, or a seed would not fix the run.
IslandCounts islands_for(const Devices& cards) {
  std::size_t least_bytes = SIZE_MAX;
  for (const auto& card : cards) least_bytes = std::min(least_bytes, card->free_bytes());
  return {1024 * cards.size(), 1024 * cards.size(), least_bytes / 8 * cards.size()};
}

std::unique_ptr<Population> population_on(const Devices& cards, const PopulationPlan& plan,
                                          const Tape& tape) {
  return split_population(plan, cards.size(), [&](const PopulationPlan& own, std::size_t card) {
    return make_device_population(own, tape, *cards[card]);
  });
}

std::unique_ptr<Bounder> bounder_on(const Devices& cards, const Relaxation& relaxation) {
  std::vector<std::unique_ptr<Bounder>> parts;
  for (const auto& card : cards) parts.push_back(make_device_bounder(relaxation, *card));
  return split_bounder(std::move(parts));
}

}  // namespace

Session::Session(const Options& options, Devices devices, Reserve::Policy policy)
    : backend_(options.backend == Backend::automatic ? Backend::cpu : options.backend),
      workers_(options.threads),
      devices_(std::move(devices)),
      may_add_islands_(!options.population && !options.islands && !options.max_evaluations) {
  const auto start = Clock::now();
  if (backend_ == Backend::gpu && devices_.empty()) devices_ = open_cards();
  if (options.backend == Backend::automatic) reserve_.emplace(std::move(policy));
  startup_seconds_ = seconds_since(start);
}

IslandCounts Session::suitable_islands() const {
  return backend_ == Backend::gpu ? islands_for(devices_) : IslandCounts{4, 256};
}

std::unique_ptr<Population> Session::populate(const Landscape& landscape, const SearchSize& size,
                                              std::uint64_t seed) {
  const PopulationPlan plan{size.shape, size.islands.most, landscape.genes, seed};
  const LaneKernels& kernels = *supported_lane_kernels().front();
  if (const std::optional<Opaque>& opaque = landscape.model.opaque) {
    return make_opaque_population(plan, kernels, *opaque, workers_);
  }
  if (backend_ == Backend::gpu) return population_on(devices_, plan, landscape.tape);
  if (backend_ == Backend::reference) {
    return make_reference_population(plan, landscape.model, workers_);
  }
  std::unique_ptr<Population> cpu = make_lane_population(plan, kernels, landscape.tape, workers_);
  if (!reserve_) return cpu;
  return relay_population(
      landscape, std::move(cpu), *reserve_,
      [&landscape, own = plan, may_add = may_add_islands_](const Devices& cards) mutable {
        // No more than the CPU could take back.
        const IslandCounts suit{0, islands_for(cards).most,
                                std::min(islands_for(cards).most_bytes, IslandCounts().most_bytes)};
        if (may_add) {
          own.most_islands =
              std::max(own.most_islands, size_search(landscape, {}, suit).islands.most);
        }
        return OnCards{population_on(cards, own, landscape.tape), own.most_islands};
      });
}

std::unique_ptr<Bounder> Session::bounder_for(const Relaxation& relaxation) {
  if (backend_ == Backend::gpu) return bounder_on(devices_, relaxation);
  const LaneKernels& kernels =
      backend_ == Backend::reference ? scalar_kernels() : *supported_lane_kernels().front();
  return make_host_bounder(relaxation, kernels, workers_.count());
}

std::unique_ptr<Bounder> Session::bounder_in_reserve(const Relaxation& relaxation,
                                                     Reserve& reserve) {
  try {
    return relay_bounder(bounder_on(reserve.cards(), relaxation), bounder_for(relaxation),
                         relaxation.program().box_fields(), reserve);
  } catch (const BackendError& error) {
    reserve.retire(error.what());
    return nullptr;
  }
}

}  // namespace gavel
