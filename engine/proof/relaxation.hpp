#pragma once

#include <vector>

#include "model/model.hpp"
#include "proof/program.hpp"
#include "verify/domain.hpp"

namespace gavel {

/// Past these sizes no proof is attempted.
inline constexpr std::size_t most_proof_variables = 500;
inline constexpr std::size_t most_proof_nodes = 500'000;

/// A model's cost and margins, compiled for bounding over boxes.
struct Relaxation {
  /// Throws `OutOfTime`.
  Relaxation(const Model& model, const Domain& domain, const Deadline& deadline);

  /// Points into this object.
  [[nodiscard]] BoundProgram program() const;
  /// Roughly the nanoseconds that one box takes on one core.
  [[nodiscard]] double work_per_box() const;

  std::vector<BoundStep> steps;
  std::vector<Link> links;
  std::vector<BoundOutput> outputs;
  std::vector<BoxAxis> axes;
  std::size_t value_row_count = 0;
  bool has_objective = false;
  /// A box that holds every real point within the bounds.
  std::vector<double> first_box;
};

}  // namespace gavel
