#include <algorithm>
#include <utility>

#include "gavel/gavel.hpp"
#include "run/evaluation.hpp"
#include "run/explain.hpp"
#include "run/proof_run.hpp"
#include "run/session.hpp"
#include "search/search.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

Result solve_model(const Model& model, const Options& options);

/// Empty if no variable has a start.
std::vector<double> start_of(const Landscape& landscape) {
  const std::vector<Variable>& variables = landscape.model.variables;
  if (std::ranges::none_of(variables, [](const Variable& v) { return v.start.has_value(); }))
    return {};
  std::vector<double> start;
  for (std::size_t k = 0; k < variables.size(); ++k) {
    start.push_back(variables[k].start.value_or(landscape.genes[k].anchor));
  }
  return start;
}

class Run {
 public:
  Run(const Model& model, const Options& options)
      : model_(model),
        options_(options),
        deadline_(options),
        opened_(Clock::now()),
        session_(options) {
    result_.times.startup = seconds_since(opened_);
    if (!options.certificate.empty()) certificate_.emplace(options);
    result_.backend = session_.backend();
    result_.seed = options.seed;
    for (const Constraint& constraint : model.constraints) {
      result_.constraints.push_back({constraint.name, constraint.excerpt, {}, {}, {}});
    }
  }

  Result run() {
    try {
      solve();
    } catch (const OutOfTime&) {
      result_.stopped_by =
          deadline_.interrupted() ? StopReason::interrupted : StopReason::time_limit;
    }
    if (certificate_)
      result_.certificate = certificate_->finish(loose_ ? *loose_ : model_, result_, coordinates_);
    result_.seconds = deadline_.elapsed();
    if (result_.setup_seconds == 0) result_.setup_seconds = result_.seconds;
    return std::move(result_);
  }

 private:
  void solve() {
    const Landscape landscape(model_, deadline_);
    Options options = options_;
    if (options.center && model_.objective) {
      options.target = model_.oriented(infinity);  // Any solution will do to start from.
    }
    std::optional<Landscape> loose_landscape;
    std::optional<ProofRun> proof;
    if (options.prove && ProofRun::is_within_limits(landscape)) {
      if (model_.has_doubts()) loose_landscape.emplace(loose_.emplace(loosened(model_)), deadline_);
      proof.emplace(loose_landscape ? *loose_landscape : landscape, session_, options,
                    certificate_ ? &*certificate_ : nullptr);
    }

    SearchOutcome outcome;
    if (landscape.empty()) {
      // There is no point to report, but there may still be real solutions between the doubles.
      result_.stopped_by = StopReason::empty_domain;
      if (proof) proof->run_alone(deadline_);
    } else {
      outcome = run_search(landscape, options, proof ? &*proof : nullptr, start_of(landscape));
    }
    if (outcome.best) {
      report(landscape, outcome.best->point, outcome.best->check);
    } else if (!outcome.closest.empty()) {
      report(landscape, outcome.closest, last_check(landscape, outcome.closest));
    }
    if (proof) proof->conclude(options.center ? std::nullopt : outcome.best_cost, result_);
    if (outcome.best && options.center) center(landscape, outcome);
    if (result_.verdict == Verdict::infeasible && options.explain) {
      explain(model_, options_, deadline_, solve_model, result_);
    }
  }

  SearchOutcome run_search(const Landscape& landscape, const Options& options, Partner* partner,
                           std::span<const double> start = {}) {
    const SearchSize size = size_search(landscape, options, session_.suitable_islands());
    const auto populating = Clock::now();
    const std::unique_ptr<Population> population = session_.populate(landscape, size, options.seed);
    result_.times.startup += seconds_since(populating) - population->times().transfer;
    result_.device = population->device();
    if (result_.setup_seconds == 0) result_.setup_seconds = deadline_.elapsed();

    SearchOutcome outcome = search(landscape, *population, size, options, session_.workers(),
                                   deadline_, partner, start);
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
    const SearchOutcome outcome = run_search(Landscape(model, deadline_), options, nullptr, start);
    if (!outcome.best) return;
    const std::span point = std::span(outcome.best->point).first(model_.variables.size());
    if (const Check check = last_check(landscape, point); check.solution)
      report(landscape, point, check);
  }

  [[nodiscard]] Check last_check(const Landscape& landscape, std::span<const double> point) const {
    return landscape.verifier.check(point, Effort::report, deadline_.last_chance());
  }

  /// `feasible` comes from the verifier, and from nowhere else.
  void report(const Landscape& landscape, std::span<const double> point, const Check& check) {
    Evaluation evaluation =
        describe(model_, landscape.domain, point, check, deadline_.last_chance());
    result_.constraints = std::move(evaluation.constraints);
    (check.solution ? result_.point : result_.closest) = std::move(evaluation.point);
    if (!check.solution) return;
    result_.verdict = Verdict::feasible;
    result_.objective = evaluation.objective;
    result_.uses_tolerance = evaluation.uses_tolerance;
    coordinates_.assign(point.begin(), point.end());
  }

  const Model& model_;
  const Options& options_;
  Deadline deadline_;
  Clock::time_point opened_;
  Session session_;
  std::optional<CertificateWriter> certificate_;
  std::optional<Model> loose_;
  std::vector<double> coordinates_;  // Of the result's point.
  Result result_;
};

Result solve_model(const Model& model, const Options& options) { return Run(model, options).run(); }

}  // namespace

Result solve(const Problem& problem, const Options& options) {
  const DefaultFloatEnvironment environment;
  validate(options);
  if (options.target && !problem.model().objective) {
    throw InputError(R"(error: a target needs an objective: add "minimize" or "maximize")");
  }
  return solve_model(problem.model(), options);
}

}  // namespace gavel
