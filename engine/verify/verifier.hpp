#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "verify/domain.hpp"
#include "verify/rigorous.hpp"

namespace gavel {

/// What is known of an expression's value.
struct Estimate {
  /// Empty unless the value is defined, and is pinned down well enough to be shown as a number.
  [[nodiscard]] std::optional<double> value() const;

  Definedness state = Definedness::undecided;
  Interval ends;  ///< The doubles nearest to the ends of its range, if it is defined.
};

struct ConstraintCheck {
  std::optional<bool> satisfied;
  Estimate margin;
  Estimate value;
  /// How much rounding can change the margin when it is computed in doubles, as written.
  double noise = infinity;
};

struct Check {
  bool solution = false;
  /// A solution whose margins all exceed their noise, so that floating point accepts it too.
  bool roomy = false;
  Estimate objective;
  std::vector<ConstraintCheck> constraints;
  std::vector<std::string> faults;  ///< Apart from the constraints.
};

enum class Effort : std::uint8_t {
  verdict,  ///< Gives up on the rest once anything is known to fail.
  report,   ///< Decides every constraint.
  digits,   ///< Also gets every number right to the last digit.
};

/// The one judge of points. It reads the model as written, and never a simplified form.
class Verifier {
 public:
  Verifier(const Model& model, const Domain& domain);

  /// A point is a solution only if that was proved, unless the model is opaque. What time runs out
  /// on stays undecided. Needs the default floating-point environment. Threads may share a
  /// verifier.
  [[nodiscard]] Check check(std::span<const double> point, Effort effort,
                            const Deadline& deadline) const;

  /// The operations in one check.
  [[nodiscard]] std::size_t size() const { return plan_.size(); }

 private:
  void check_bounds(std::span<const double> point, Check& check) const;
  void enclose_roots(std::span<const double> point, Effort effort, const Deadline& deadline,
                     Check& check) const;

  const Model* model_;
  const Domain* domain_;
  std::vector<NodeId> roots_;  // Each constraint's condition, margin and value; then the objective.
  Plan plan_;
};

}  // namespace gavel
