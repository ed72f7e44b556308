#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"
#include "model/simplify.hpp"
#include "proof/lemmas.hpp"
#include "proof/program.hpp"
#include "verify/domain.hpp"

namespace gavel {

/// Past these sizes no proof is attempted.
inline constexpr std::size_t most_proof_variables = 500;
inline constexpr std::size_t most_proof_nodes = 500'000;

/// A model's cost, its rows' margins and any lemmas, in that order, compiled for bounding over
/// boxes.
struct Relaxation {
  /// Throws `OutOfTime`.
  Relaxation(const Model& model, const Domain& domain, const Deadline& deadline,
             std::optional<Lemmas> added = {});

  /// Points into this object.
  [[nodiscard]] BoundProgram program() const;
  /// Roughly the nanoseconds that one box takes on one core.
  [[nodiscard]] double work_per_box() const;

  std::optional<Lemmas> lemmas;
  /// The outputs, simplified. Its uniforms are nodes of the lemmas' graph, or else the model's.
  Formulas formulas;
  std::vector<BoundStep> steps;
  std::vector<Link> links;
  std::vector<BoundOutput> outputs;
  std::vector<BoxAxis> axes;
  std::size_t value_row_count = 0;
  bool has_objective = false;
  /// A box that holds every real point within the bounds.
  std::vector<double> first_box;
};

/// What a proof bounds, and how it splits.
struct Method {
  const Relaxation* relaxation = nullptr;
  SplitRule rule{};

  friend bool operator==(const Method&, const Method&) = default;
};

}  // namespace gavel
