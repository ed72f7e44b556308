#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gavel/result.hpp"
#include "search/island.hpp"
#include "search/repair_tape.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Some generations, which islands run without hearing from one another or from the host.
struct Epoch {
  [[nodiscard]] std::size_t islands() const { return orders.size(); }
  /// Where an island's random words for a generation start in the seed's stream.
  [[nodiscard]] std::uint64_t first_word_of(const Shape& shape, std::size_t generation,
                                            std::size_t island) const {
    return first_word + (generation * islands() + island) * shape.island_words();
  }

  std::size_t generations = 0;
  std::uint64_t first_word = 0;
  std::vector<IslandOrder> orders;  ///< An island's first epoch must be a restart.
  std::vector<double> penalties;    ///< By island, then by output.
  std::vector<double> tie_widths;   ///< By output.
  std::vector<double> immigrants;   ///< By island, then by variable.
};

/// One island's report.
struct Elite {
  Elite(const Shape& shape, std::span<const double> reports, std::size_t island)
      : point(reports.subspan(island * shape.report_values(), shape.variables)),
        outputs(point.data() + shape.variables, shape.outputs),
        fitness(reports[(island + 1) * shape.report_values() - 2]),
        worst_fitness(reports[(island + 1) * shape.report_values() - 1]) {}

  std::span<const double> point;
  std::span<const double> outputs;
  double fitness;
  double worst_fitness;
};

struct EpochResult {
  /// By island. If time ran out before an island began, its fitness is NaN.
  std::vector<double> reports;
  std::uint64_t evaluations = 0;
};

/// Some steps of repair. Teams keep their walkers from one walk to the next.
struct Walk {
  [[nodiscard]] std::uint64_t first_word_of(const Shape& shape, std::size_t sample,
                                            std::size_t team) const {
    return first_word + (sample * teams + team) * shape.island_words();
  }
  /// For one team. A Jacobian counts once for each variable.
  [[nodiscard]] static std::uint64_t evaluations_in_a_step(const Shape& shape) {
    return (samples_per_step + 1 + shape.variables) * shape.size;
  }

  const RepairTape* tape = nullptr;  ///< The same in every walk.
  std::size_t steps = 0;
  std::size_t teams = 0;      ///< No more than there may be islands.
  std::size_t old_teams = 0;  ///< The rest have not walked before.
  std::uint64_t first_word = 0;
  std::span<const double> penalties;  ///< By output, for ranking samples.
};

/// Rows of values with one column for each point.
struct Table {
  Table(std::size_t rows, std::size_t points) : columns(points), values(rows * padded(points)) {}

  [[nodiscard]] std::size_t stride() const { return padded(columns); }
  [[nodiscard]] std::size_t rows() const { return values.size() / stride(); }
  [[nodiscard]] std::span<const double> row(std::size_t k) const {
    return std::span(values).subspan(k * stride(), columns);
  }
  [[nodiscard]] double& at(std::size_t row, std::size_t column) {
    return values[row * stride() + column];
  }
  [[nodiscard]] std::vector<double> column(std::size_t k) const {
    std::vector<double> result(rows());
    for (std::size_t r = 0; r < result.size(); ++r) result[r] = row(r)[k];
    return result;
  }

  std::size_t columns;
  std::vector<double> values;
};

struct PopulationPlan {
  Shape shape;
  std::size_t most_islands = 0;
  std::span<const Gene> genes;
  std::uint64_t seed = 0;
};

/// The islands, wherever they live. This is all that the search asks of a back end.
class Population {
 public:
  Population() = default;
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;
  virtual ~Population() = default;

  /// The outputs at any points, leaving the islands alone.
  [[nodiscard]] virtual Table evaluate(const Table& points) = 0;

  /// Returns at once, so that the host can refine meanwhile. `epoch` must last until `finish`.
  virtual void start(const Epoch& epoch) = 0;
  [[nodiscard]] virtual EpochResult finish(const Deadline& deadline) = 0;

  /// Between epochs. Each team reports a point and its score, which is infinite if it has none.
  [[nodiscard]] virtual EpochResult walk(const Walk& walk, const Deadline& deadline) = 0;

  /// Between epochs: the rows of an island that has run, and putting them back.
  [[nodiscard]] virtual std::vector<double> individuals_of(std::size_t island) = 0;
  virtual void settle(std::size_t island, std::span<const double> individuals) = 0;

  /// More than the plan's, if it has since moved to hardware that takes more to fill.
  [[nodiscard]] virtual std::size_t islands_wanted() const { return 0; }

  [[nodiscard]] virtual std::string device() const = 0;
  [[nodiscard]] virtual BackendTimes times() const = 0;
};

}  // namespace gavel
