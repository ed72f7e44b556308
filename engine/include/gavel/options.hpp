#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "gavel/cluster.hpp"
#include "gavel/point.hpp"

namespace gavel {

enum class Backend : std::uint8_t {
  automatic,  ///< The CPU at first, and any cards once the run has lasted long enough to gain.
  cpu,        ///< SIMD lanes on all cores.
  gpu,        ///< CUDA.
  reference,  ///< Scalar evaluation of the problem as written. Slow; it checks the others.
};

struct Progress {
  double seconds = 0;
  std::uint64_t evaluations = 0;
  std::uint64_t restarts = 0;
  bool has_point = false;
  std::optional<double> objective;  ///< Of the best verified point.
  double violation = 0;             ///< The closest point's total scaled violation.
  std::uint64_t boxes = 0;
  double excluded = 0;            ///< The share of the volume that the proof has ruled out.
  std::optional<double> bound{};  ///< No solution's objective is better than this.
};

struct Options {
  /// With the `cpu` or `gpu` back end the seed fixes the point, unless time runs out.
  std::uint64_t seed = 1;
  std::chrono::duration<double> time_limit = std::chrono::seconds{60};
  std::optional<std::uint64_t> max_evaluations{};
  /// Stop at the first verified point whose objective is at least this good.
  std::optional<double> target{};
  /// A point is optimal if none beats it by more than `gap * max(1, abs(objective))`.
  double gap = 1e-6;
  /// Zero uses every core.
  int threads = 0;
  Backend backend = Backend::automatic;
  /// Whether to try for `optimal` and `infeasible`. Points are verified either way.
  bool prove = true;
  /// Whether a proof may use sums of constraints, simplified symbolically.
  bool lemmas = true;
  /// With `infeasible`, shrink the conflict until no constraint can be left out of it.
  bool explain = false;
  /// Where to write a certificate of `infeasible` or `optimal`. Only a certificate is replaced.
  std::filesystem::path certificate{};
  /// In bytes. Past this the verdict stands, and no certificate is written.
  std::uint64_t certificate_limit = std::uint64_t{1} << 30;
  /// Where to keep the run's progress. If the file exists, the run goes on from it.
  std::filesystem::path checkpoint{};
  std::chrono::duration<double> checkpoint_interval = std::chrono::seconds{10};
  /// Points to try first. A variable that one leaves out starts at its value nearest to zero.
  std::vector<Point> starts{};
  /// Maximize the smallest scaled margin in place of the objective.
  bool center = false;

  /// The three parts of the search. Leaving one out shows what it adds. Without evolution, the
  /// islands only sample at random.
  bool evolution = true;
  bool repair = true;
  bool slsqp = true;
  /// Individuals over all islands.
  std::optional<int> population{};
  std::optional<int> islands{};
  /// The starting penalty of a typical violation, in typical spreads of the objective.
  double penalty = 4;
  /// The factor by which a penalty grows while its constraint stays violated; 1 freezes them.
  double penalty_growth = 2;
  /// With a point in hand, stop after this many fruitless restarts for each island.
  int restarts = 8;

  /// When the run began. Set it before reading a file to count the reading against the limit.
  std::optional<std::chrono::steady_clock::time_point> started{};
  /// A stop request ends the run with the best result so far.
  std::stop_token stop{};
  /// Called on the calling thread after each epoch of the search.
  std::function<void(const Progress&)> on_progress{};
  /// Whether to fill `Result::history`.
  bool history = false;
  /// Other processes to share the run with.
  Cluster* cluster = nullptr;
};

/// Throws an `InputError` that names the first option out of its range. `solve` calls it too.
void validate(const Options& options);

}  // namespace gavel
