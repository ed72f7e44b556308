#pragma once

#include <cstddef>
#include <vector>

#include "model/jacobian.hpp"
#include "model/model.hpp"
#include "model/tape.hpp"
#include "search/island.hpp"
#include "verify/domain.hpp"
#include "verify/verifier.hpp"

namespace gavel {

/// A value at which some operation jumps: at zero, or at every whole number.
struct Cliff {
  bool repeats = false;
};

/// A model with its parameters' values, prepared for searching. The model must outlast it.
struct Landscape {
  /// Throws `InputError` as `Domain` does, and `OutOfTime`.
  Landscape(const Model& written, const Deadline& deadline);
  Landscape(const Landscape&) = delete;
  Landscape& operator=(const Landscape&) = delete;
  ~Landscape() = default;

  /// Takes in the parameters' new values, with nothing compiled again. Returns false, and is then
  /// of no use, if they change which variables are fixed. It throws as the constructor does.
  [[nodiscard]] bool update(const Deadline& deadline);

  [[nodiscard]] std::size_t variables() const { return genes.size(); }
  [[nodiscard]] std::size_t outputs() const { return 1 + model.rows.size(); }
  [[nodiscard]] bool empty() const;
  /// The length against which a move of one variable, from `value`, is large or small.
  [[nodiscard]] double length_scale(std::size_t variable, double value) const;
  /// Roughly the nanoseconds that an island spends on one child.
  [[nodiscard]] double work_per_individual() const;

  const Model& model;
  Domain domain;
  std::vector<Gene> genes;
  Verifier verifier;
  Formulas formulas;  ///< The outputs, simplified.
  Tape tape;
  std::vector<Cliff> cliffs;
  PointProgram program;  ///< The outputs, and then the cliffs.
};

}  // namespace gavel
