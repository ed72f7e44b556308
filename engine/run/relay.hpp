#pragma once

// Work that moves from the CPU to the cards, and back if they fail or are the slower.

#include <functional>
#include <memory>

#include "proof/bounder.hpp"
#include "run/reserve.hpp"
#include "search/landscape.hpp"
#include "search/population.hpp"

namespace gavel {

struct OnCards {
  std::unique_ptr<Population> population;
  std::size_t islands = 0;  ///< No fewer than the search may have on the CPU.
};

/// The islands move between epochs, once the cards' values agree with the CPU's. After a failure
/// they go on from where they were when they left the CPU.
[[nodiscard]] std::unique_ptr<Population> relay_population(
    const Landscape& landscape, std::unique_ptr<Population> cpu, Reserve& reserve,
    std::function<OnCards(const Devices&)> move);

/// Bounds on the cards, and checks their first batches against the CPU. A batch that fails is done
/// again on the CPU, as are all that follow, so no box is lost.
[[nodiscard]] std::unique_ptr<Bounder> relay_bounder(std::unique_ptr<Bounder> cards,
                                                     std::unique_ptr<Bounder> cpu,
                                                     std::size_t box_fields, Reserve& reserve);

}  // namespace gavel
