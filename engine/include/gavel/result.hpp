#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gavel/options.hpp"
#include "gavel/point.hpp"

namespace gavel {

enum class Verdict : std::uint8_t {
  feasible,    ///< The point meets every bound and constraint, checked rigorously.
  optimal,     ///< Feasible, and no solution beats it by more than the gap.
  infeasible,  ///< No real point within the bounds meets the constraints.
  unknown,     ///< No solution was found. One may exist.
};

enum class StopReason : std::uint8_t {
  solution,      ///< There is no objective, and a point was verified.
  proof,         ///< The verdict `optimal` or `infeasible` was proved.
  target,        ///< A verified point reached the target.
  restarts,      ///< Restarts stopped improving the best point.
  time_limit,    ///< The time ran out.
  max_evals,     ///< The evaluations ran out.
  interrupted,   ///< A stop was requested.
  empty_domain,  ///< Some variable's bounds hold no double, or no integer.
};

struct ConstraintReport {
  std::string name;
  std::string excerpt;  ///< The start of the constraint's text.
  /// The first side that depends on a variable. Empty if undefined or unsettled.
  std::optional<double> value;
  /// How far the constraint is from failing; negative if it fails. Empty if undefined or unsettled.
  std::optional<double> margin;
  /// Empty if the greatest precision could not decide.
  std::optional<bool> satisfied;
};

/// The rigorous account of one point.
struct Evaluation {
  bool solution = false;
  bool uses_tolerance = false;  ///< It is a solution, but was not shown to meet every `==` exactly.
  Point point;
  std::optional<double> objective;
  std::vector<ConstraintReport> constraints;
  /// What is wrong apart from the constraints: bounds, integers, an undefined objective.
  std::vector<std::string> faults;
};

/// Floating-point values at many points. NaN marks what is undefined.
struct Batch {
  std::vector<double> objectives;  ///< Empty if the problem has no objective.
  std::vector<double> margins;     ///< By point, then by constraint.
};

/// Where a back end's time went, in seconds.
struct BackendTimes {
  double startup = 0;
  double transfer = 0;
  double compute = 0;
};

struct VariableRange {
  std::string name;
  double lower = 0;
  double upper = 0;
};

struct CertificateReport {
  bool written = false;
  std::uint64_t bytes = 0;
  std::string reason{};  ///< Why none was written.
};

struct Result {
  [[nodiscard]] bool has_point() const { return !point.values.empty(); }

  Verdict verdict = Verdict::unknown;
  /// False for a `BlackBox`, whose point is checked only in floating point.
  bool rigorous = true;
  StopReason stopped_by = StopReason::time_limit;
  Point point;    ///< Empty unless the verdict is `feasible` or `optimal`.
  Point closest;  ///< Without a point, the least-violating point, if any was evaluated.
  bool uses_tolerance = false;                ///< `point` was not shown to meet every `==` exactly.
  std::optional<double> objective;            ///< At `point`; empty if no precision settles it.
  std::vector<ConstraintReport> constraints;  ///< At `point`, or else at `closest`.
  std::optional<double> bound;                ///< No solution's objective is better than this.
  /// The share of the volume that holds no solution, or none better by more than the gap.
  double excluded = 0;
  /// With `unknown`, a box that holds every solution. Empty if no proof was tried.
  std::vector<VariableRange> open_region;
  /// With `infeasible`, the positions in `constraints` of some that cannot all be met.
  std::vector<std::size_t> conflict;
  bool conflict_needs_objective = false;  ///< They may be met where the objective is undefined.
  bool conflict_is_minimal = false;       ///< Shown only under `Options::explain`.
  std::optional<CertificateReport> certificate;  ///< If one was asked for.
  std::string gpu_fault;  ///< Why `Backend::automatic` gave up a card, and went on with the CPU.
  std::string checkpoint_fault;   ///< Why the last checkpoint could not be written.
  std::vector<Progress> history;  ///< Under `Options::history`; denser at the start.
  std::uint64_t boxes = 0;
  std::uint64_t evaluations = 0;
  std::uint64_t restarts = 0;
  double seconds = 0;
  double setup_seconds = 0;
  BackendTimes times;
  Backend backend = Backend::cpu;
  std::string device;  ///< The instruction set or the card.
  std::uint64_t seed = 0;
};

/// What checking a certificate showed.
struct Verification {
  bool holds = false;
  std::string reason;                  ///< Why it does not hold.
  Verdict verdict = Verdict::unknown;  ///< What it proves.
  /// With `optimal`: a solution, a bound that no solution's objective beats, and the gap, as in
  /// `Options`, that the two are within.
  Point point;
  std::optional<double> bound;
  std::optional<double> gap;
  std::uint64_t boxes = 0;           ///< In the certificate.
  std::uint64_t enclosed_boxes = 0;  ///< By the checker, which skips some and splits others.
  double seconds = 0;
};

/// The same run on every back end.
struct Comparison {
  struct Run {
    Result result;
    /// The largest difference from the reference on a shared population, relative to the value
    /// or to its spread over that population, whichever is larger.
    double disagreement = 0;
    bool within_rounding = true;
  };
  struct Omission {
    Backend backend = Backend::gpu;
    std::string reason;
  };

  std::vector<Run> runs;
  std::vector<Omission> left_out;
  bool agree = true;
};

}  // namespace gavel
