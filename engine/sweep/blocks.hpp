#pragma once

#include <optional>
#include <vector>

#include "numeric/interval.hpp"
#include "sweep/parameters.hpp"

namespace gavel {

/// Picks boxes of rows to be proved infeasible at one go, with the parameters as variables. That
/// often costs no more than the box's hardest row. It keeps an account, so that a table on which it
/// does not pay loses little.
class Blocks {
 public:
  explicit Blocks(const SweptParameters& parameters) : parameters_(&parameters) {}

  /// Parameter values that have a solution. Blocks keep away from them.
  void avoid(std::span<const double> values);
  /// How far a row is from those.
  [[nodiscard]] double clearance(std::uint32_t row) const;

  [[nodiscard]] bool are_worth_trying() const;
  /// `seed` and others of `open` around it; or nothing, if they are too few.
  [[nodiscard]] std::vector<std::uint32_t> around(std::uint32_t seed,
                                                  std::span<const std::uint32_t> open) const;
  [[nodiscard]] double seconds_for(std::size_t rows) const;

  void note_single_proof(double seconds);
  void note_block(std::size_t rows_proved, double seconds);

 private:
  [[nodiscard]] double clearance(std::span<const Interval> box) const;

  const SweptParameters* parameters_;
  std::vector<double> avoided_;
  std::size_t offered_ = 0;
  double seconds_for_a_proof_ = 0;
  double credit_ = 0;
};

}  // namespace gavel
