#pragma once

// Several cards as one back end.

#include <functional>
#include <memory>
#include <vector>

#include "proof/bounder.hpp"
#include "search/population.hpp"

namespace gavel {

/// Island k lives in part k % parts. Migrants stay within a part.
[[nodiscard]] std::unique_ptr<Population> split_population(
    const PopulationPlan& plan, std::size_t parts,
    const std::function<std::unique_ptr<Population>(const PopulationPlan&, std::size_t part)>&
        make);

/// Each worker has a part of its own, as far as they go round.
[[nodiscard]] std::unique_ptr<Bounder> split_bounder(std::vector<std::unique_ptr<Bounder>> parts);

}  // namespace gavel
