#include "sweep/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gavel/gavel.hpp"
#include "search/archipelago.hpp"
#include "search/search.hpp"
#include "support/float_environment.hpp"
#include "sweep/lifting.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t quick_evaluations = 20'000;
constexpr std::size_t recent_points = 3;
constexpr std::size_t epochs_of_screening = 4;

bool was_cut_short(const Result& result, const Options& options) {
  return result.stopped_by == StopReason::time_limit ||
         result.stopped_by == StopReason::max_evals ||
         (options.explain && result.verdict == Verdict::infeasible && !result.conflict_is_minimal);
}

}  // namespace

JobRunner::JobRunner(const Model& model, const std::vector<std::string>& names,
                     const Options& options, std::shared_ptr<Device> card)
    : names_(names), options_(options), model_(model, names), card_(std::move(card)) {}

/// A card would take longer to set up than a quick try takes.
Session& JobRunner::session_for(const Job& job) {
  const bool spares_card = options_.backend == Backend::automatic ||
                           (options_.backend == Backend::gpu && job.attempt == Attempt::quick);
  const Options options{.threads = job.threads,
                        .backend = spares_card ? Backend::cpu : options_.backend};
  return sessions_
      .try_emplace({options.backend, options.threads}, options, card_ ? Devices{card_} : Devices{})
      .first->second;
}

JobOutcome JobRunner::run(const Job& job) {
  const DefaultFloatEnvironment environment;
  if (job.attempt == Attempt::block) return refute_block(job);
  if (job.attempt == Attempt::screen) return screen(job);
  JobOutcome outcome;
  Points recent;
  for (const RowJob& row : job.rows) {
    if (options_.stop.stop_requested()) break;
    const std::vector<double>& point =
        outcome.rows.emplace_back(solve_row(job, row, recent)).coordinates;
    if (!point.empty() && std::ranges::count(recent, point) == 0) {
      recent.insert(recent.begin(), point);
    }
    recent.resize(std::min(recent.size(), recent_points));
  }
  return outcome;
}

RowOutcome JobRunner::solve_row(const Job& job, const RowJob& row, const Points& recent) {
  Options options = for_a_part(options_);
  options.on_progress = nullptr;
  options.started = Clock::now();
  const double seconds_left = options.time_limit.count() - row.seconds;
  options.time_limit = std::chrono::duration<double>(
      job.attempt == Attempt::last ? seconds_left : std::min(job.seconds, seconds_left));
  if (options.max_evaluations) *options.max_evaluations -= row.evaluations;
  if (job.attempt == Attempt::quick) {
    options.max_evaluations = std::min(evaluation_limit(options) / 2, quick_evaluations);
  }
  if (!options_.certificate.empty()) {
    options.certificate = options_.certificate / fmt::format("row-{}.cert", row.row + 1);
  }
  if (!model_.set(row.texts)) landscape_.reset();
  Points starts = recent;
  starts.insert(starts.end(), row.hints.begin(), row.hints.end());
  auto [result, coordinates] =
      solve_model(model_.model(), options, {session_for(job), landscape_}, std::move(starts));

  RowOutcome outcome{row.row,        result.verdict,    {}, std::move(coordinates),
                     result.seconds, result.evaluations};
  const bool may_try_again =
      job.attempt == Attempt::quick ||
      (job.attempt == Attempt::timed && result.stopped_by != StopReason::max_evals);
  if (options.stop.stop_requested() || (may_try_again && was_cut_short(result, options))) {
    return outcome;
  }
  result.seconds += row.seconds;
  result.evaluations += row.evaluations;
  outcome.record = to_json(result);
  return outcome;
}

/// Empty for a parameter that is the same in every row.
std::vector<Interval> JobRunner::hull_of(const Job& job) const {
  std::vector<Interval> hull(names_.size(), {infinity, -infinity});
  for (std::size_t k = 0; k < names_.size(); ++k) {
    const auto differs = [&](const RowJob& row) { return row.texts[k] != job.rows[0].texts[k]; };
    if (std::ranges::none_of(job.rows, differs)) continue;
    for (const RowJob& row : job.rows) {
      const double value = nearest_double(value_of_cell(row.texts[k], ""));
      hull[k] = {std::min(hull[k].low, value), std::max(hull[k].high, value)};
    }
  }
  return hull;
}

JobOutcome JobRunner::refute_block(const Job& job) {
  if (!model_.set(job.rows[0].texts)) landscape_.reset();
  const std::vector<Interval> hull = hull_of(job);
  const Model model = lifted(model_.model(), names_, hull);
  Options options = for_a_part(options_);
  options.on_progress = nullptr;
  options.time_limit = std::chrono::duration<double>(job.seconds);
  options.target.reset();
  options.center = false;
  options.starts.clear();
  std::optional<Landscape> landscape;
  auto [result, coordinates] = solve_model(model, options, {session_for(job), landscape});

  JobOutcome outcome;
  for (std::size_t k = 0, next = model_.model().variables.size();
       k < hull.size() && !coordinates.empty(); ++k) {
    outcome.solvable.push_back(hull[k].low <= hull[k].high
                                   ? coordinates[next++]
                                   : nearest_double(value_of_cell(job.rows[0].texts[k], "")));
  }
  const double seconds = result.seconds / static_cast<double>(job.rows.size());
  result.closest = {};
  result.setup_seconds = 0;
  result.times = {};
  for (ConstraintReport& constraint : result.constraints) {
    constraint = {constraint.name, constraint.excerpt, {}, {}, {}};
  }
  for (const RowJob& row : job.rows) {
    result.seconds = row.seconds + seconds;
    result.evaluations = row.evaluations;
    RowOutcome& each = outcome.rows.emplace_back(RowOutcome{.row = row.row, .seconds = seconds});
    if (result.verdict == Verdict::infeasible) {
      each = {row.row, result.verdict, to_json(result), {}, seconds};
    }
  }
  return outcome;
}

/// Each row has an island, on which its parameters are pinned, so one launch serves them all.
JobOutcome JobRunner::screen(const Job& job) {
  const Deadline deadline(Clock::now(), job.seconds, options_.stop);
  if (!model_.set(job.rows[0].texts)) landscape_.reset();
  const std::vector<Interval> hull = hull_of(job);
  const Model model = lifted(model_.model(), names_, hull);
  Landscape landscape(model, {});
  JobOutcome outcome;
  if (landscape.empty()) return outcome;
  const std::size_t variables = model_.model().variables.size();
  for (Gene& gene : std::span(landscape.genes).subspan(variables)) gene.pinned = true;
  std::vector<double> pins;
  for (const RowJob& row : job.rows) {
    pins.resize(pins.size() + variables);
    for (std::size_t k = 0; k < hull.size(); ++k) {
      if (hull[k].low <= hull[k].high) {
        pins.push_back(nearest_double(value_of_cell(row.texts[k], "")));
      }
    }
  }

  const SearchSize size{{landscape.variables(), landscape.outputs(), tile_width},
                        {job.rows.size(), job.rows.size()}};
  const std::unique_ptr<Population> population =
      session_for(job).populate(landscape, size, options_.seed);
  Penalties penalties(
      model, spreads_of(population->evaluate(sample_points(landscape.genes, tile_width, 0))),
      options_);
  Archipelago archipelago(size.shape, penalties);
  archipelago.grow_to(job.rows.size());
  for (const RowJob& row : job.rows) outcome.rows.push_back({row.row});
  for (std::size_t round = 0; round < epochs_of_screening && !deadline.passed(); ++round) {
    Epoch epoch = archipelago.plan(job.rows.size(), generations_per_epoch);
    epoch.immigrants = pins;
    population->start(epoch);
    const EpochResult result = population->finish(deadline);
    for (std::size_t k = 0; k < job.rows.size(); ++k) {
      const Elite elite(size.shape, result.reports, k);
      outcome.rows[k].seconds = deadline.elapsed() / static_cast<double>(job.rows.size());
      outcome.rows[k].evaluations += result.evaluations / job.rows.size();
      if (penalties.violation(elite.outputs) == 0) {
        outcome.rows[k].coordinates.assign(elite.point.data(), elite.point.data() + variables);
      }
    }
    archipelago.review(epoch, result.reports);
  }
  return outcome;
}

}  // namespace gavel
