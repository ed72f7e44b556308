#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gavel/options.hpp"
#include "gavel/result.hpp"
#include "search/judge.hpp"
#include "search/landscape.hpp"
#include "search/partner.hpp"
#include "search/population.hpp"
#include "search/sizing.hpp"
#include "search/state.hpp"
#include "support/workers.hpp"

namespace gavel {

inline constexpr std::size_t generations_per_epoch = 16;

struct SearchOutcome {
  std::optional<Solution> best;
  std::optional<double> best_cost;
  std::vector<double> closest;
  std::vector<double> spreads;  ///< Of the outputs.
  StopReason stopped_by = StopReason::time_limit;
  std::uint64_t evaluations = 0;
  std::uint64_t restarts = 0;
};

/// What a search has to do with the rest of its run.
struct SearchLinks {
  Partner* partner = nullptr;
  std::span<const std::vector<double>> starts{};  ///< These are considered first.
  const SearchState* resumed = nullptr;
  /// Called between epochs and at the end, with the means to get the search's state.
  std::function<void(const std::function<SearchState()>& state, bool is_last)> on_pause{};
  /// Called once the search has stopped. What it returns is verified outside any limit on
  /// evaluations, and may still become the best point.
  std::function<std::vector<Offer>(const Standing&, std::uint64_t evaluations)> on_end{};
};

/// Evolves the islands, refines their elites meanwhile, and verifies what comes out.
///
/// All decisions hang on counted work and none on time, so a seed fixes the outcome at any number
/// of threads unless the deadline passes.
[[nodiscard]] SearchOutcome search(const Landscape& landscape, Population& population,
                                   const SearchSize& size, const Options& options, Workers& workers,
                                   const Deadline& deadline, const SearchLinks& links = {});

}  // namespace gavel
