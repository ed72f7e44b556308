#include "search/repair.hpp"

#include <algorithm>

namespace gavel {
namespace {

constexpr double work_to_compile_an_operation = 600;
constexpr double least_work_to_compile = 2e5;
constexpr double share_while_leading = 24;
constexpr std::size_t walks_on_trial = 16;
constexpr std::size_t steps_in_a_walk = 8;
/// Beyond this, teams would take turns too seldom for a walker to arrive soon.
constexpr double most_work_in_a_walk_of_many = 2e7;
/// Samples are ranked by their violations, and the cost only breaks ties.
constexpr double weight_of_violations = 1e6;

}  // namespace

Repair::Repair(const Landscape& landscape, const Shape& shape, const Penalties& penalties)
    : landscape_(&landscape),
      shape_(shape),
      credit_(-least_work_to_compile -
              work_to_compile_an_operation * static_cast<double>(landscape.program.operations())) {
  for (const double penalty : penalties.starting()) {
    penalties_.push_back(penalty * weight_of_violations);
  }
}

bool Repair::is_on_trial() const { return !is_stuck_ && walks_ < walks_on_trial; }

void Repair::follow(double islands_work) {
  const bool leads = is_on_trial() || least_by_walkers_ <= least_by_islands_;
  credit_ += islands_work * (leads ? share_while_leading : 1);
}

std::vector<double> Repair::best_of(std::span<const double> reports) const {
  const std::size_t score = shape_.variables;
  std::span<const double> best = reports;
  for (; !reports.empty(); reports = reports.subspan(score + 1)) {
    if (reports[score] < best[score]) best = reports;
  }
  best = best.first(best[score] < infinity ? score : 0);
  return {best.begin(), best.end()};
}

std::optional<Walk> Repair::plan(std::size_t most_teams, std::uint64_t evaluations,
                                 const Deadline& deadline) {
  if (credit_ < 0) return std::nullopt;
  is_stuck_ = true;
  try {
    if (!std::exchange(is_compiled_, true)) tape_ = compile_repair(*landscape_, deadline);
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
  if (!tape_) return std::nullopt;

  Walk walk{.tape = &*tape_,
            .steps = steps_in_a_walk,
            .old_teams = teams_,
            .first_word = next_word,
            .penalties = penalties_};
  const double team_work = static_cast<double>(walk.steps * shape_.stride()) *
                           (0.08 * static_cast<double>(tape_->tape.instructions.size()) +
                            samples_per_step * landscape_->work_per_individual());
  const auto prompt = static_cast<std::size_t>(most_work_in_a_walk_of_many / team_work);
  walk.teams = std::min({most_teams, std::max({prompt, most_teams / 8, std::size_t{2}}),
                         tape_->most_teams(shape_),
                         evaluations / (walk.steps * Walk::evaluations_in_a_step(shape_))});
  if (walk.teams == 0) return std::nullopt;
  is_stuck_ = false;
  ++walks_;
  teams_ = std::max(teams_, walk.teams);
  next_word = walk.first_word_of(shape_, walk.steps * samples_per_step, 0);
  work_ = team_work * static_cast<double>(walk.teams);
  credit_ -= work_;
  return walk;
}

}  // namespace gavel
