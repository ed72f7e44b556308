#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "gavel/gavel.hpp"
#include "run/evaluation.hpp"
#include "run/session.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

/// The search ends this much early for each operation, to leave time for the last check.
constexpr double seconds_to_check_an_operation = 1e-7;
/// How long the last check may run past the time limit, and after a request to stop.
constexpr double grace_seconds = 0.02;
constexpr double grace_after_stop_seconds = 0.5;

void check_options(const Options& options, const Model& model) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) throw InputError(fmt::format("error: {}", rule));
  };
  const auto finite_from = [](double value, double least) {
    return value >= least && value < infinity;
  };
  require(options.time_limit.count() > 0, "the time limit must be above zero");
  require(options.max_evaluations != 0, "the limit on evaluations must be above zero");
  require(finite_from(options.gap, 0), "the gap must be a finite number, zero or more");
  require(options.threads >= 0, "the number of threads must be above zero, or zero for all cores");
  require(options.islands.value_or(1) > 0, "there must be at least one island");
  require(!options.population || *options.population >= 4L * options.islands.value_or(1),
          "the population must have at least 4 individuals for each island");
  require(finite_from(options.penalty, 0) && options.penalty > 0,
          "the penalty must be a finite number above zero");
  require(finite_from(options.penalty_growth, 1),
          "the penalty's growth must be a finite number, 1 or more");
  require(options.restarts > 0, "the number of restarts must be above zero");
  if (!options.target) return;
  require(std::isfinite(*options.target), "the target must be a finite number");
  require(model.objective.has_value(),
          "a target needs an objective: add \"minimize\" or \"maximize\"");
  require(!options.center, "centering sets the objective aside, so it cannot have a target");
}

class Run {
 public:
  Run(const Model& model, const Options& options)
      : model_(model),
        options_(options),
        deadline_(options.started.value_or(Clock::now()), options.time_limit.count(), options.stop),
        opened_(Clock::now()),
        session_(options) {
    result_.times.startup = seconds_since(opened_);
    result_.backend = session_.backend();
    result_.seed = options.seed;
  }

  Result run() {
    try {
      solve();
    } catch (const OutOfTime&) {
      result_.stopped_by =
          deadline_.interrupted() ? StopReason::interrupted : StopReason::time_limit;
    }
    result_.seconds = deadline_.elapsed();
    if (result_.setup_seconds == 0) result_.setup_seconds = result_.seconds;
    return std::move(result_);
  }

 private:
  void solve() {
    const Landscape landscape(model_, deadline_);
    if (landscape.empty()) {
      result_.stopped_by = StopReason::empty_domain;
      return;
    }
    Options options = options_;
    if (options.center && model_.objective) options.target = model_.maximize ? -infinity : infinity;
    const SearchOutcome outcome = run_search(landscape, options);
    if (outcome.best) {
      report(outcome.best->point, outcome.best->check);
      if (options.center) center(landscape, outcome);
    } else if (!outcome.closest.empty()) {
      report(outcome.closest, last_check(landscape, outcome.closest));
    }
  }

  SearchOutcome run_search(const Landscape& landscape, const Options& options,
                           std::span<const double> start = {}) {
    const SearchSize size = size_search(landscape, options, session_.suitable_islands());
    const auto populating = Clock::now();
    const std::unique_ptr<Population> population = session_.populate(landscape, size, options.seed);
    result_.times.startup += seconds_since(populating) - population->times().transfer;
    result_.device = population->device();
    if (result_.setup_seconds == 0) result_.setup_seconds = deadline_.elapsed();

    const Deadline deadline = deadline_.earlier_by(seconds_to_check_an_operation *
                                                   static_cast<double>(landscape.verifier.size()));
    if (deadline.passed()) throw OutOfTime{};
    SearchOutcome outcome =
        search(landscape, *population, size, options, session_.workers(), deadline, start);
    result_.stopped_by = outcome.stopped_by;
    result_.evaluations += outcome.evaluations;
    result_.restarts += outcome.restarts;
    result_.times.transfer += population->times().transfer;
    result_.times.compute += population->times().compute;
    return outcome;
  }

  /// Searches again from the solution, for the most margin.
  void center(const Landscape& landscape, const SearchOutcome& first) {
    std::vector<double> scales(model_.constraints.size(), largest_double);
    for (std::size_t k = 0; k < model_.rows.size(); ++k) {
      double& scale = scales[model_.rows[k].constraint];
      scale = std::min(scale, first.spreads[k + 1]);
    }
    Options options = options_;
    if (options.max_evaluations) *options.max_evaluations -= result_.evaluations;
    std::vector<double> start = first.best->point;  // NOLINT(bugprone-unchecked-optional-access)
    start.push_back(0);

    const Model model = centered(model_, scales);
    const SearchOutcome outcome = run_search(Landscape(model, deadline_), options, start);
    if (!outcome.best) return;
    const std::span point = std::span(outcome.best->point).first(model_.variables.size());
    if (const Check check = last_check(landscape, point); check.solution) report(point, check);
  }

  [[nodiscard]] Check last_check(const Landscape& landscape, std::span<const double> point) const {
    const double seconds = deadline_.interrupted()
                               ? grace_after_stop_seconds
                               : std::max(deadline_.remaining(), 0.0) + grace_seconds;
    return landscape.verifier.check(point, Effort::report, {Clock::now(), seconds, {}});
  }

  /// The verdict comes from the verifier, and from nowhere else.
  void report(std::span<const double> point, const Check& check) {
    Evaluation evaluation = describe(model_, point, check);
    result_.constraints = std::move(evaluation.constraints);
    (check.solution ? result_.point : result_.closest) = std::move(evaluation.point);
    if (!check.solution) return;
    result_.verdict = Verdict::feasible;
    result_.objective = evaluation.objective;
  }

  const Model& model_;
  const Options& options_;
  Deadline deadline_;
  Clock::time_point opened_;
  Session session_;
  Result result_;
};

}  // namespace

Result solve(const Problem& problem, const Options& options) {
  const DefaultFloatEnvironment environment;
  check_options(options, problem.model());
  return Run(problem.model(), options).run();
}

}  // namespace gavel
