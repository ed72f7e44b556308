#include <algorithm>

#include "gavel/gavel.hpp"
#include "run/agreement.hpp"
#include "run/session.hpp"
#include "search/penalties.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

/// As many points as the reference gets through in about a tenth of a second.
std::size_t shared_population_size(const Landscape& landscape) {
  return std::clamp<std::size_t>(30'000'000 / landscape.model.graph.size(), tile_width, 1024);
}

/// Whether what one run proved is refuted by the other's point.
bool contradicts(const Result& proved, const Result& found, const Model& model) {
  if (proved.verdict == Verdict::infeasible) return found.has_point();
  if (!proved.bound || !found.objective) return false;
  return model.oriented(*found.objective) < model.oriented(*proved.bound);
}

Table outputs_on(Backend backend, const Landscape& landscape, const Table& points,
                 Options options) {
  options.backend = backend;
  Session session(options);
  const Shape shape{landscape.variables(), landscape.outputs(), points.columns};
  return session.populate(landscape, {shape, {1, 1}}, options.seed)->evaluate(points);
}

}  // namespace

Comparison compare(const Problem& problem, const Options& options) {
  const DefaultFloatEnvironment environment;
  if (!options.checkpoint.empty()) throw InputError("error: a comparison cannot have a checkpoint");
  Comparison comparison;
  for (const Backend backend : {Backend::cpu, Backend::gpu, Backend::reference}) {
    if (!comparison.runs.empty() && options.stop.stop_requested()) {
      comparison.left_out.emplace_back(backend).reason = "the comparison was interrupted";
      continue;
    }
    Options run_options = options;
    run_options.backend = backend;
    run_options.started.reset();
    run_options.cluster = nullptr;
    try {
      comparison.runs.push_back({solve(problem, run_options)});
    } catch (const BackendError& error) {
      comparison.left_out.push_back({backend, error.what()});
    }
  }

  for (const Comparison::Run& a : comparison.runs) {
    for (const Comparison::Run& b : comparison.runs) {
      if (contradicts(a.result, b.result, problem.model())) comparison.agree = false;
    }
  }

  const Landscape landscape(problem.model(), {});
  if (landscape.empty()) return comparison;
  const Table points =
      sample_points(landscape.genes, shared_population_size(landscape), options.seed);
  const Table reference = outputs_on(Backend::reference, landscape, points, options);
  for (Comparison::Run& run : comparison.runs) {
    if (run.result.backend == Backend::reference) continue;
    const Table outputs = outputs_on(run.result.backend, landscape, points, options);
    const Agreement agreement = measure_agreement(landscape, points, reference, outputs);
    run.disagreement = agreement.largest;
    run.within_rounding = agreement.within_rounding;

    comparison.agree = comparison.agree && agreement.within_rounding;
  }
  return comparison;
}

}  // namespace gavel
