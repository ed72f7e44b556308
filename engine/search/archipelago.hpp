#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "search/penalties.hpp"
#include "search/population.hpp"
#include "search/state.hpp"

namespace gavel {

/// The host's side of the islands: their lives, restarts, penalties and migrations.
///
/// A life ends when the island converges or its span is up. Spans follow Luby's sequence, which
/// spends equal work on short and long lives, and so needs no tuning to the problem. The elite of
/// a life that ends moves to an older island; young ones are left to explore undisturbed.
class Archipelago {
 public:
  Archipelago(const Shape& shape, Penalties& penalties) : shape_(shape), penalties_(&penalties) {}

  [[nodiscard]] std::size_t islands() const { return islands_.size(); }
  [[nodiscard]] std::uint64_t restarts() const { return lives_ - islands_.size(); }
  [[nodiscard]] std::uint64_t life_of(std::size_t island) const { return islands_[island].life; }

  void grow_to(std::size_t count);
  void restart_all();

  /// The next epoch, for the first `count` islands.
  [[nodiscard]] Epoch plan(std::size_t count, std::size_t generations);
  /// Learns from the reports of `epoch`, and ends the lives that are over.
  void review(const Epoch& epoch, std::span<const double> reports,
              std::optional<double> best_cost = {});
  /// Hands a refined point back to its island, unless that has restarted since.
  void send(std::size_t island, std::uint64_t life, std::span<const double> point);

  /// These two deal with the islands' part of the state.
  [[nodiscard]] SearchState save(Population& population) const;
  void resume(const SearchState& state, std::size_t most_islands, Population& population);

 private:
  struct State {
    std::uint64_t life = 0;
    std::size_t age = 0;  ///< In generations, as is the span.
    std::size_t span = 0;
    IslandOrder order;
    std::vector<double> immigrant;
  };

  State new_life();

  Shape shape_;
  Penalties* penalties_;
  std::vector<State> islands_;
  std::uint64_t lives_ = 0;
  std::uint64_t next_word_ = 0;
};

/// 1, 1, 2, 1, 1, 2, 4, 1, ... for `k` from 1.
[[nodiscard]] std::uint64_t luby(std::uint64_t k);

}  // namespace gavel
