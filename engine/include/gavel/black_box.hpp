#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "gavel/result.hpp"

namespace gavel {

/// A problem whose formulas Gavel cannot see. Give `function` or `batch`. Either is called only
/// within the bounds, and gives NaN for what is undefined.
struct BlackBox {
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  enum class Goal : std::uint8_t { minimize, maximize, feasibility };

  struct Variable {
    std::string name;
    double lower = -unlimited;
    double upper = unlimited;
    bool integer = false;
  };

  /// Limits on one of the values. Equal ones are met within `equality_tolerance`.
  struct Constraint {
    double lower = -unlimited;
    double upper = unlimited;
    std::string name{};
  };

  std::vector<Variable> variables;
  std::vector<Constraint> constraints{};
  Goal goal = Goal::minimize;
  /// Writes a value for each constraint, and returns the objective.
  std::function<double(std::span<const double> point, std::span<double> values)> function{};
  /// The same for many points. Each span holds one point's part after another's.
  std::function<void(std::span<const double> points, std::span<double> objectives,
                     std::span<double> values)>
      batch{};
  double equality_tolerance = 1e-8;
  /// Whether several threads may call it at once. If not, only the thread in `solve` does.
  bool thread_safe = false;
};

/// Searches with the genetic algorithm and NLopt. The verdict is `feasible` or `unknown`, and
/// `Result::rigorous` is false. An exception from the callback ends the run, and comes out of here.
/// Throws `InputError` for the options that need formulas: a certificate, a checkpoint, centering,
/// a cluster and the GPU.
[[nodiscard]] Result solve(const BlackBox& problem, const Options& options = {});

}  // namespace gavel
