#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "gavel/options.hpp"
#include "search/landscape.hpp"

namespace gavel {

/// How many islands a search has. It starts with few, so that an easy problem ends quickly.
struct IslandCounts {
  std::size_t first = 0;
  std::size_t most = 0;
  std::size_t most_bytes = std::size_t{256} << 20;  ///< For parents and children together.
};

struct SearchSize {
  Shape shape;
  IslandCounts islands;
};

/// The user's choice of population where there is one, and otherwise as many of the islands that
/// `suit` the back end as fit in memory and in the limit on evaluations.
/// Throws `InputError` if the user's choice would not fit in memory.
[[nodiscard]] SearchSize size_search(const Landscape& landscape, const Options& options,
                                     IslandCounts suit);

[[nodiscard]] inline std::uint64_t evaluation_limit(const Options& options) {
  return options.max_evaluations.value_or(std::numeric_limits<std::uint64_t>::max());
}

}  // namespace gavel
