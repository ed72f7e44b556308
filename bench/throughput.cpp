// Times the inner loops, and prints one JSON object.
//
//   gavel_throughput evaluation FILE PEER.so   ns for each point on one core, beside compiled C
//   gavel_throughput generations FILE [ISLANDS]  evaluations a second on each back end
//   gavel_throughput drawing FILE              the same on a card, by the source of random words
//   gavel_throughput overhead FILE             the share of a generation that is not evaluation
//   gavel_throughput kernel FILE               what it takes to compile its kernels for sm_90
//   gavel_throughput reading FILE              seconds to read it, and nothing more

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "drawing_card.hpp"
#include "gavel/gavel.hpp"
#include "kernels/device_population.hpp"
#include "kernels/nvrtc_compiler.hpp"
#include "run/session.hpp"
#include "search/archipelago.hpp"
#include "search/search.hpp"

namespace gavel {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t point_count = 2048;
constexpr int rounds = 15;

/// Repeats `work` for a while, and returns the seconds that it takes once.
double seconds_for(const std::function<void()>& work, double duration) {
  const auto start = Clock::now();
  int repeats = 0;
  for (; repeats == 0 || seconds_since(start) < duration; ++repeats) work();
  return seconds_since(start) / repeats;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Compiled C that writes the margin of each row. A library has one of these two functions.
struct Peer {
  void (*margins)(const double* point, double* margins);
  void (*table_margins)(const double* points, double* margins, std::size_t stride,
                        std::size_t columns);
};

Peer load_peer(const char* path) {
  void* library = dlopen(path, RTLD_NOW);
  if (library == nullptr) throw Error("cannot load the peer's library");
  const Peer peer{reinterpret_cast<decltype(Peer::margins)>(dlsym(library, "margins")),
                  reinterpret_cast<decltype(Peer::table_margins)>(dlsym(library, "table_margins"))};
  if (peer.margins == nullptr && peer.table_margins == nullptr) {
    throw Error("the peer's library has neither 'margins' nor 'table_margins'");
  }
  return peer;
}

Json time_evaluation(const Landscape& landscape, Peer peer) {
  const Table points = sample_points(landscape.genes, point_count, 1);
  const std::size_t rows = landscape.model.rows.size();
  std::vector<std::vector<double>> peer_points;
  peer_points.reserve(point_count);
  for (std::size_t k = 0; k < point_count; ++k) peer_points.push_back(points.column(k));
  const bool by_point = peer.margins != nullptr;
  const std::size_t stride = points.stride();
  std::vector<double> peer_margins(stride * rows);
  std::map<std::string, std::function<void()>> contestants;
  contestants["peer"] = [&] {
    if (!by_point) {
      peer.table_margins(points.values.data(), peer_margins.data(), stride, point_count);
      return;
    }
    for (std::size_t k = 0; k < point_count; ++k) {
      peer.margins(peer_points[k].data(), &peer_margins[k * rows]);
    }
  };
  contestants["peer"]();

  Workers one_core(1);
  const PopulationPlan plan{
      {landscape.variables(), landscape.outputs(), point_count}, 1, landscape.genes, 1};
  double largest_difference = 0;
  for (const LaneKernels* kernels : supported_lane_kernels()) {
    const std::shared_ptr population =
        make_lane_population(plan, *kernels, landscape.tape, one_core);
    contestants[kernels->name] = [&points, population] {
      static_cast<void>(population->evaluate(points));
    };
    const Table outputs = population->evaluate(points);
    for (std::size_t k = 0; k < point_count * rows; ++k) {
      const std::size_t row = k % rows;
      const std::size_t column = k / rows;
      const double margin = peer_margins[by_point ? k : row * stride + column];
      const double difference = std::abs(outputs.row(1 + row)[column] - margin);
      largest_difference =
          std::isnan(difference) ? infinity : std::max(largest_difference, difference);
    }
  }

  std::map<std::string, std::vector<double>> seconds;
  for (int round = 0; round < rounds; ++round) {  // In turns, so that noise hits all alike.
    for (const auto& [name, work] : contestants) seconds[name].push_back(seconds_for(work, 0.01));
  }
  Json result{{"largest_difference", largest_difference},
              {"instructions", landscape.tape.instructions.size()},
              {"slots", landscape.tape.slots}};
  for (const auto& [name, times] : seconds) result["ns"][name] = median(times) * 1e9 / point_count;
  return result;
}

/// Whole epochs, with the host's planning and all transfers counted.
double evaluations_per_second(const Landscape& landscape, Population& population,
                              const SearchSize& size,
                              std::vector<double>* first_reports = nullptr) {
  const Options options;
  Penalties penalties(landscape.model, std::vector<double>(landscape.outputs(), 1), options);
  Archipelago archipelago(size.shape, penalties);
  archipelago.grow_to(size.islands.most);
  EpochResult last;
  const auto run_epoch = [&] {
    const Epoch epoch = archipelago.plan(size.islands.most, generations_per_epoch);
    population.start(epoch);
    last = population.finish({});
    archipelago.review(epoch, last.reports);
  };
  run_epoch();
  if (first_reports != nullptr) *first_reports = last.reports;
  const double seconds = seconds_for(run_epoch, 1);
  return static_cast<double>(last.evaluations) / seconds;
}

/// A card is first given time to change over to its compiled kernels.
std::unique_ptr<Population> ready_population(const Landscape& landscape, Session& session,
                                             const SearchSize& size) {
  std::unique_ptr<Population> population = session.populate(landscape, size, 1);
  const Deadline patience = Deadline().within(session.backend() == Backend::gpu ? 20 : 0);
  while (!population->device().ends_with("compiled") && !patience.passed()) {
    static_cast<void>(population->evaluate(sample_points(landscape.genes, 1, 1)));
  }
  return population;
}

double evaluations_per_second(const Landscape& landscape, const Options& options) {
  Session session(options);
  const SearchSize size = size_search(landscape, options, session.suitable_islands());
  return evaluations_per_second(landscape, *ready_population(landscape, session, size), size);
}

/// On one core. Evaluation is timed inside the generations, where the cache is as they leave it.
Json time_overhead(const Landscape& landscape) {
  const Options options{.threads = 1, .backend = Backend::cpu};
  Session session(options);
  const SearchSize size = size_search(landscape, options, session.suitable_islands());
  const LaneKernels& kernels = *supported_lane_kernels().front();
  double evaluating = 0;
  const HostEvaluator lanes = lane_evaluator(landscape.tape, kernels);
  const auto evaluate = [&](const TapeMemory& memory, std::size_t columns) {
    const auto start = Clock::now();
    lanes.evaluate(memory, columns);
    evaluating += seconds_since(start);
  };
  const auto population =
      make_host_population({size.shape, size.islands.most, landscape.genes, options.seed}, kernels,
                           {lanes.scratch_values, evaluate}, session.workers());
  const auto start = Clock::now();
  const double rate = evaluations_per_second(landscape, *population, size);
  const double share = 1 - evaluating / seconds_since(start);
  return {
      {"instructions", landscape.tape.instructions.size()}, {"ns", 1e9 / rate}, {"share", share}};
}

/// By the card's own clock, so without transfers.
double ns_on_card(const Landscape& landscape) {
  const Options options{.backend = Backend::gpu};
  Session session(options);
  const auto population = ready_population(
      landscape, session, size_search(landscape, options, session.suitable_islands()));
  const Table points = sample_points(landscape.genes, 1 << 22, 1);
  const double before = population->times().compute;
  static_cast<void>(population->evaluate(points));
  return 1e9 * (population->times().compute - before) / static_cast<double>(points.columns);
}

Json time_generations(const Landscape& landscape, std::optional<int> islands) {
  Json result;
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    Json& entry = result[std::string(to_string(backend))];
    try {
      entry = evaluations_per_second(landscape, {.backend = backend, .islands = islands});
    } catch (const BackendError& error) {
      entry = error.what();
    }
  }
  if (result["gpu"].is_number() && !islands) {
    result["ns_to_evaluate_on_card"] = ns_on_card(landscape);
  }
  return result;
}

Json time_drawing([[maybe_unused]] const Landscape& landscape) {
#ifdef GAVEL_HAS_CUDA
  const Options options{.backend = Backend::gpu};
  const SearchSize size = size_search(landscape, options, Session(options).suitable_islands());
  std::map<WordSource, std::vector<double>> reports;
  const auto rate = [&](WordSource source) {
    const std::unique_ptr<Device> card = open_drawing_card(source);
    const auto population = make_device_population(
        {size.shape, size.islands.most, landscape.genes, 1}, landscape.tape, *card);
    return evaluations_per_second(landscape, *population, size, &reports[source]);
  };
  Json result{{"buffers", rate(WordSource::buffers)}, {"kernel", rate(WordSource::kernel)}};
  if (reports[WordSource::buffers] != reports[WordSource::kernel]) {
    throw Error("the two sources of random words gave different generations");
  }
  return result;
#else
  throw Error("this build has no GPU support");
#endif
}

Json time_kernel([[maybe_unused]] const Tape& tape) {
#ifdef GAVEL_HAS_CUDA
  const auto start = Clock::now();
  const KernelSource source(tape);
  const Cubin cubin = compile_cubin(source, 90);
  return {{"seconds", seconds_since(start)},
          {"instructions", tape.instructions.size()},
          {"slots", tape.slots},
          {"live_values", source.most_live_values},
          {"registers", cubin.registers},
          {"spilled_bytes", cubin.spilled_bytes}};
#else
  throw Error("this build has no GPU support");
#endif
}

Json run(std::span<char*> arguments) {
  const auto asks = [&](std::string_view command, std::size_t operands) {
    return arguments.size() == 2 + operands && arguments[1] == command;
  };
  if (asks("reading", 1)) {
    const auto start = Clock::now();
    const Problem problem = Problem::load(arguments[2]);
    return {{"seconds", seconds_since(start)}, {"nodes", problem.model().graph.size()}};
  }
  if (!asks("evaluation", 2) && !asks("generations", 1) && !asks("generations", 2) &&
      !asks("kernel", 1) && !asks("overhead", 1) && !asks("drawing", 1)) {
    throw Error(
        "usage: gavel_throughput evaluation FILE PEER.so | generations FILE [ISLANDS] | "
        "drawing|kernel|overhead|reading FILE");
  }
  const Problem problem = Problem::load(arguments[2]);
  const Landscape landscape(problem.model(), {});
  if (asks("evaluation", 2)) return time_evaluation(landscape, load_peer(arguments[3]));
  if (asks("kernel", 1)) return time_kernel(landscape.tape);
  if (asks("drawing", 1)) return time_drawing(landscape);
  if (asks("overhead", 1)) return time_overhead(landscape);
  return time_generations(
      landscape, asks("generations", 2) ? std::optional(std::stoi(arguments[3])) : std::nullopt);
}

}  // namespace
}  // namespace gavel

int main(int argc, char** argv) try {
  std::cout << gavel::run({argv, static_cast<std::size_t>(argc)}).dump() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
