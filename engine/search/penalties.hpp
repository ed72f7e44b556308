#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gavel/options.hpp"
#include "model/model.hpp"
#include "search/population.hpp"

namespace gavel {

/// Random points within the bounds, drawn as an island's first generation is.
[[nodiscard]] Table sample_points(std::span<const Gene> genes, std::size_t count,
                                  std::uint64_t seed);

/// How much each row of `values` typically varies: its interquartile range, where that is not zero.
[[nodiscard]] std::vector<double> spreads_of(const Table& values);

/// What a unit of each row's violation adds to the fitness: the constraint's weight, times the
/// cost's spread over the row's, times a pressure that each island adapts.
class Penalties {
 public:
  Penalties(const Model& model, std::vector<double> spreads, const Options& options);

  [[nodiscard]] std::span<const double> spreads() const { return spreads_; }

  [[nodiscard]] std::span<const double> starting() const { return starting_; }

  /// One for each output. An island that is new gets the starting pressures.
  void write(std::size_t island, std::span<double> penalties);
  /// Presses harder on the rows that the island's elite violates, and eases off the others.
  /// An elite that beats `best_cost` only by breaking inequalities is priced out at once.
  void adapt(std::size_t island, const Elite& elite, std::optional<double> best_cost);
  void restart(std::size_t island, std::span<const double> elite_outputs);

  /// Learns that a row's margin of `margin`, though not negative, does not mean that it holds.
  void distrust(std::size_t output, double margin);
  /// By output, the greatest margin so distrusted; negative if there is none.
  [[nodiscard]] const std::vector<double>& tie_widths() const { return tie_widths_; }

  /// The fitness under the starting pressures, by which all islands' points can be compared.
  [[nodiscard]] double common_fitness(std::span<const double> outputs) const;
  /// The sum of the violations, each over its row's spread. Infinite if anything is undefined.
  [[nodiscard]] double violation(std::span<const double> outputs) const;

 private:
  std::span<double> pressures_of(std::size_t island);

  const Model* model_;
  double growth_;
  std::vector<double> spreads_;
  std::vector<double> starting_;
  std::vector<double> pressures_;
  std::vector<double> tie_widths_;
};

}  // namespace gavel
