#include "search/archipelago.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gavel {
namespace {

constexpr std::size_t shortest_span_per_variable = 24;
/// An island has converged once its fitness values agree to this relative accuracy.
constexpr double converged = 1e-9;

}  // namespace

std::uint64_t luby(std::uint64_t k) {
  while (!std::has_single_bit(k + 1)) k -= std::bit_floor(k) - 1;
  return (k + 1) / 2;
}

Archipelago::State Archipelago::new_life() {
  ++lives_;
  return {.life = lives_,
          .span = shortest_span_per_variable * shape_.variables * luby(lives_),
          .order = {.restart = true},
          .immigrant = {}};
}

void Archipelago::grow_to(std::size_t count) {
  while (islands_.size() < count) islands_.push_back(new_life());
}

void Archipelago::restart_all() {
  for (State& island : islands_) island = new_life();
}

Epoch Archipelago::plan(std::size_t count, std::size_t generations) {
  Epoch epoch{.generations = generations,
              .first_word = next_word_,
              .orders = std::vector<IslandOrder>(count),
              .penalties = std::vector<double>(count * shape_.outputs),
              .tie_widths = penalties_->tie_widths(),
              .immigrants = std::vector<double>(count * shape_.variables)};
  next_word_ = epoch.first_word_of(shape_, generations, 0);
  for (std::size_t k = 0; k < count; ++k) {
    epoch.orders[k] = std::exchange(islands_[k].order, {});
    std::ranges::copy(islands_[k].immigrant, &epoch.immigrants[k * shape_.variables]);
    penalties_->write(k, std::span(epoch.penalties).subspan(k * shape_.outputs, shape_.outputs));
  }
  return epoch;
}

void Archipelago::review(const Epoch& epoch, std::span<const double> reports,
                         std::optional<double> best_cost) {
  const std::size_t count = epoch.islands();
  for (std::size_t k = 0; k < count; ++k) {
    if (!std::isnan(Elite(shape_, reports, k).fitness)) islands_[k].age += epoch.generations;
  }
  for (std::size_t k = 0; k < count; ++k) {
    State& island = islands_[k];
    const Elite elite(shape_, reports, k);
    if (epoch.generations > 1) penalties_->adapt(k, elite, best_cost);
    const bool has_converged = island.age > 1 && elite.worst_fitness - elite.fitness <=
                                                     converged * std::abs(elite.fitness);
    if (island.age < island.span && !has_converged) continue;

    State& neighbour = islands_[(k + 1) % count];
    if (neighbour.age > island.age) neighbour.order.migrant_source = static_cast<std::uint32_t>(k);
    penalties_->restart(k, elite.outputs);
    island = new_life();
  }
}

SearchState Archipelago::save(Population& population) const {
  SearchState state;
  for (std::size_t k = 0; k < islands_.size(); ++k) {
    const State& island = islands_[k];
    state.islands.push_back(
        {island.age, island.span,
         island.age > 0 ? population.individuals_of(k) : std::vector<double>()});
  }
  state.lives = lives_;
  state.next_word = next_word_;
  return state;
}

void Archipelago::resume(const SearchState& state, std::size_t most_islands,
                         Population& population) {
  grow_to(std::min(state.islands.size(), most_islands));
  for (std::size_t k = 0; k < std::min(state.islands.size(), islands_.size()); ++k) {
    const SearchState::Island& saved = state.islands[k];
    if (saved.individuals.size() != shape_.island_values()) continue;
    population.settle(k, saved.individuals);
    islands_[k] = {islands_[k].life, saved.age, saved.span, {}, {}};
  }
  lives_ = std::max(lives_, state.lives);
  next_word_ = state.next_word;
}

void Archipelago::send(std::size_t island, std::uint64_t life, std::span<const double> point) {
  if (islands_[island].life != life) return;
  islands_[island].order.has_immigrant = true;
  islands_[island].immigrant.assign(point.begin(), point.end());
}

}  // namespace gavel
