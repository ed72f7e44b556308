#include "run/solve.hpp"

#include <algorithm>
#include <utility>

#include "gavel/gavel.hpp"
#include "run/checkpoint.hpp"
#include "run/crew.hpp"
#include "run/evaluation.hpp"
#include "run/explain.hpp"
#include "search/search.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

/// The history gains an entry once the time has grown by this factor, or there is a first point.
constexpr double history_spacing = 1.02;
/// Its evaluations are dear, and more islands would put off the end.
constexpr IslandCounts islands_for_a_black_box{4, 4};

/// The model's own start, if it has one, and the options'.
Points starts_of(const Landscape& landscape, const Options& options) {
  const Model& model = landscape.model;
  std::vector<double> usual;
  for (const Variable& variable : model.variables) {
    usual.push_back(variable.start.value_or(landscape.genes[usual.size()].anchor));
  }
  Points starts;
  for (const Point& start : options.starts) starts.push_back(coordinates_of(model, start, usual));
  const auto has_start = [](const Variable& variable) { return variable.start.has_value(); };
  if (std::ranges::any_of(model.variables, has_start)) starts.push_back(std::move(usual));
  return starts;
}

// NOLINTBEGIN(misc-no-recursion): `explain` makes runs of its own, and those explain nothing.

class Run {
 public:
  Run(const Model& model, const Options& options, Workbench workbench)
      : model_(model),
        options_(options),
        deadline_(options),
        session_(workbench.session),
        landscape_(workbench.landscape) {
    result_.times.startup = session_.startup_seconds();
    if (!options.certificate.empty()) certificate_.emplace(options);
    if (!options.checkpoint.empty()) checkpoint_.emplace(model, options);
    if (options.cluster != nullptr) crew_ = Crew::join(*options.cluster, model);
    result_.seed = options.seed;
    for (const Constraint& constraint : model.constraints) {
      result_.constraints.push_back({constraint.name, constraint.excerpt, {}, {}, {}});
    }
  }

  Solved run(Points starts) {
    try {
      solve(std::move(starts));
    } catch (const OutOfTime&) {
      result_.stopped_by =
          deadline_.interrupted() ? StopReason::interrupted : StopReason::time_limit;
    }
    leave_crew({}, 0);  // If no search did.
    if (certificate_) {
      result_.certificate = certificate_->finish(loose_ ? *loose_ : model_, result_, coordinates_);
    }
    result_.backend = session_.backend();
    if (const Reserve* reserve = session_.reserve()) result_.gpu_fault = reserve->fault();
    if (checkpoint_) result_.checkpoint_fault = checkpoint_->fault();
    result_.seconds = deadline_.elapsed();
    if (result_.setup_seconds == 0) result_.setup_seconds = result_.seconds;
    return {std::move(result_), std::move(coordinates_)};
  }

 private:
  const Landscape& prepare() {
    try {
      if (landscape_ && landscape_->update(deadline_)) return *landscape_;
    } catch (...) {
      landscape_.reset();
      throw;
    }
    return landscape_.emplace(model_, deadline_);
  }

  void solve(Points starts) {
    const Landscape& landscape = prepare();
    Options options = options_;
    if (options.center && model_.objective) {
      options.target = model_.oriented(infinity);  // Any solution will do to start from.
    }
    if (options.history) options.on_progress = std::bind_front(&Run::record, this);
    if (options.prove && ProofRun::is_within_limits(landscape)) prepare_proof(landscape, options);

    SearchOutcome outcome;
    if (landscape.empty()) {
      // There is no point to report, but there may still be real solutions between the doubles.
      result_.stopped_by = StopReason::empty_domain;
      if (proof_) proof_->run_alone(deadline_);
    } else {
      std::ranges::move(starts_of(landscape, options), std::back_inserter(starts));
      outcome = search_and_prove(landscape, options, starts);
    }
    if (outcome.best) {
      report(landscape, outcome.best->point, outcome.best->check);
    } else if (!outcome.closest.empty()) {
      report(landscape, outcome.closest, last_check(landscape, outcome.closest));
    }
    if (options.cluster != nullptr && options.cluster->rank() > 0) return;  // It had mere loans.
    if (proof_) proof_->conclude(options.center ? std::nullopt : outcome.best_cost, result_);
    if (outcome.best && options.center) center(landscape, outcome);
    if (result_.verdict == Verdict::infeasible && options.explain) {
      explain(model_, options_, deadline_, session_, result_);
    }
  }

  SearchOutcome search_and_prove(const Landscape& landscape, const Options& options,
                                 const Points& starts) {
    ProofRun* const proof = proof_ ? &*proof_ : nullptr;
    SearchLinks links{proof, starts};
    std::optional<SavedRun> saved = checkpoint_ ? checkpoint_->take() : std::nullopt;
    if (saved) {
      links.resumed = &saved->search;
      if (const auto part = std::exchange(saved->proof, {}); part && proof != nullptr) {
        proof->resume(*part, deadline_);
      }
    }
    if (checkpoint_) {
      links.on_pause = [proof, &checkpoint = *checkpoint_](const auto& state, bool is_last) {
        if (is_last || checkpoint.is_due()) {
          checkpoint.save({state(), proof != nullptr ? proof->save() : std::nullopt});
        }
      };
    }
    if (crew_) {
      crew_->begin(proof);
      links.partner = crew_.get();
      links.on_end = std::bind_front(&Run::leave_crew, this);
    }
    return run_search(landscape, options, links);
  }

  void prepare_proof(const Landscape& landscape, const Options& options) {
    const Landscape* proved = &landscape;
    if (model_.has_doubts()) {
      proved = &loose_landscape_.emplace(loose_.emplace(loosened(model_)), deadline_);
    }
    proof_.emplace(*proved, session_, options, certificate_ ? &*certificate_ : nullptr);
  }

  std::vector<Offer> leave_crew(const Standing& standing, std::uint64_t evaluations) {
    if (!crew_) return {};
    Crew::Legacy legacy = std::exchange(crew_, {})->leave(standing, evaluations, deadline_);
    result_.evaluations += legacy.evaluations;
    return std::move(legacy.offers);
  }

  void record(const Progress& progress) {
    std::vector<Progress>& history = result_.history;
    if (history.empty() || progress.seconds > history.back().seconds * history_spacing ||
        progress.has_point != history.back().has_point) {
      history.push_back(progress);
    }
    if (options_.on_progress) options_.on_progress(progress);
  }

  SearchOutcome run_search(const Landscape& landscape, const Options& options,
                           const SearchLinks& links) {
    const SearchSize size = size_search(
        landscape, options, model_.opaque ? islands_for_a_black_box : session_.suitable_islands());
    const auto populating = Clock::now();
    const std::unique_ptr<Population> population = session_.populate(landscape, size, options.seed);
    result_.times.startup += seconds_since(populating) - population->times().transfer;
    if (result_.setup_seconds == 0) result_.setup_seconds = deadline_.elapsed();

    SearchOutcome outcome =
        search(landscape, *population, size, options, session_.workers(), deadline_, links);
    result_.device = population->device();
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
    const SearchOutcome outcome =
        run_search(Landscape(model, deadline_), options, {.starts = {&start, 1}});
    if (!outcome.best) return;
    const std::span point = std::span(outcome.best->point).first(model_.variables.size());
    if (const Check check = last_check(landscape, point); check.solution) {
      report(landscape, point, check);
    }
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
  Session& session_;
  std::optional<Landscape>& landscape_;
  std::optional<CertificateWriter> certificate_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Model> loose_;
  std::optional<Landscape> loose_landscape_;
  std::optional<ProofRun> proof_;
  std::unique_ptr<Crew> crew_;
  std::vector<double> coordinates_;  // Of the result's point.
  Result result_;
};

}  // namespace

Solved solve_model(const Model& model, const Options& options, Workbench workbench, Points starts) {
  return Run(model, options, workbench).run(std::move(starts));
}

// NOLINTEND(misc-no-recursion)

void validate(const Model& model, const Options& options) {
  validate(options);
  if (model.variables.empty()) throw InputError("error: the problem has no variables");
  if (options.target && !model.objective) {
    throw InputError(R"(error: a target needs an objective: add "minimize" or "maximize")");
  }
}

Options for_a_part(Options options) {
  options.certificate.clear();
  options.checkpoint.clear();
  options.started.reset();
  options.history = false;
  options.cluster = nullptr;
  return options;
}

Result solve(const Problem& problem, const Options& options) {
  const DefaultFloatEnvironment environment;
  validate(problem.model(), options);
  Options own = options.cluster == nullptr ? options : share_of(options);
  if (!own.started) own.started = Clock::now();
  Session session(own);
  std::optional<Landscape> landscape;
  return solve_model(problem.model(), own, {session, landscape}).result;
}

}  // namespace gavel
