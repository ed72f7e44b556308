#include "run/explain.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "run/solve.hpp"

namespace gavel {
namespace {

/// Asks only whether these constraints can be met where the objective is defined.
Model with_only(const Model& model, std::span<const std::size_t> constraints) {
  Model part = model;
  part.constraints.clear();
  part.rows.clear();
  part.objective.reset();
  part.maximize = false;
  part.cost = part.graph.constant(0);
  for (const std::size_t k : constraints) part.add_constraint(model.constraints[k]);
  if (model.objective) {
    const NodeId nothing = part.graph.apply(Op::Mul, part.cost, *model.objective);
    part.add_constraint({.name = "",
                         .excerpt = "",
                         .condition = part.graph.apply(Op::LessEqual, nothing, part.cost),
                         .value = nothing,
                         .doubt = std::exchange(part.objective_doubt, no_node)});
  }
  return part;
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): the runs that it makes explain nothing.
void explain(const Model& model, const Options& options, const Deadline& deadline, Session& session,
             Result& result) {
  std::set<std::size_t> tried;
  bool all_needed = true;
  const auto untried = [&](std::size_t k) { return !tried.contains(k); };
  for (auto left = std::ranges::count_if(result.conflict, untried); left > 0;
       left = std::ranges::count_if(result.conflict, untried)) {
    const bool has_evaluations =
        !options.max_evaluations || *options.max_evaluations > result.evaluations;
    if (deadline.passed() || !has_evaluations) return;
    const std::size_t dropped = *std::ranges::find_if(result.conflict, untried);
    tried.insert(dropped);
    std::vector<std::size_t> rest = result.conflict;
    std::erase(rest, dropped);

    Options trial = for_a_part(options);
    trial.explain = trial.center = false;
    trial.target.reset();
    trial.time_limit =
        std::chrono::duration<double>(deadline.remaining() / static_cast<double>(left));
    if (trial.max_evaluations) *trial.max_evaluations -= result.evaluations;
    const Model part = with_only(model, rest);
    std::optional<Landscape> landscape;
    const Result outcome = solve_model(part, trial, {session, landscape}).result;
    result.evaluations += outcome.evaluations;
    result.boxes += outcome.boxes;
    all_needed = all_needed && outcome.verdict != Verdict::unknown;
    if (outcome.verdict != Verdict::infeasible) continue;
    result.conflict.clear();
    result.conflict_needs_objective =
        !outcome.conflict.empty() && outcome.conflict.back() == rest.size();
    for (const std::size_t k : outcome.conflict) {
      if (k < rest.size()) result.conflict.push_back(rest[k]);
    }
  }
  result.conflict_is_minimal = all_needed;
}

}  // namespace gavel
