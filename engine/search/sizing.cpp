#include "search/sizing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gavel/error.hpp"

namespace gavel {
namespace {

constexpr std::size_t usual_island_size = 64;
/// A generation takes at most this share of a limit on evaluations, so little of it goes unused.
constexpr std::uint64_t fewest_generations = 20;
constexpr std::size_t most_population_bytes = std::size_t{16} << 30;

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

}  // namespace

SearchSize size_search(const Landscape& landscape, const Options& options, IslandCounts suit) {
  Shape shape{landscape.variables(), landscape.outputs(), usual_island_size};
  const auto island_bytes = [&] { return 2 * shape.island_values() * sizeof(double); };
  const std::uint64_t limit = evaluation_limit(options);
  const std::uint64_t generation_limit = std::max<std::uint64_t>(1, limit / fewest_generations);

  if (!options.population && !options.islands) {
    shape.size = std::min<std::uint64_t>(shape.size, generation_limit);
    const std::size_t fitting =
        std::min<std::uint64_t>(suit.most_bytes / island_bytes(), generation_limit / shape.size);
    const std::size_t most = std::clamp<std::size_t>(fitting, 1, suit.most);
    return {shape, {std::min(suit.first, most), most}};
  }
  const std::size_t islands =
      options.islands ? *options.islands : divide_up(options.population.value_or(0), shape.size);
  if (options.population) shape.size = divide_up(*options.population, islands);
  shape.size = std::min<std::uint64_t>(shape.size, generation_limit);
  if (islands > most_population_bytes / island_bytes()) {
    throw InputError(fmt::format("error: this population would take more than the limit of {} GiB",
                                 most_population_bytes >> 30));
  }
  return {shape, {islands, islands}};
}

}  // namespace gavel
