// Times the inner loops, and prints one JSON object.
//
//   gavel_throughput evaluation FILE PEER.so   ns for each point on one core, beside compiled C
//   gavel_throughput generations FILE          evaluations a second on each back end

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
#include "gavel/gavel.hpp"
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

/// The peer takes one point, and writes the margin of each row.
using Peer = void (*)(const double* point, double* margins);

Peer load_peer(const char* path) {
  void* library = dlopen(path, RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, "margins");
  if (function == nullptr) throw Error("cannot load 'margins' from the peer's library");
  return reinterpret_cast<Peer>(function);
}

Json time_evaluation(const Landscape& landscape, Peer peer) {
  const Table points = sample_points(landscape.genes, point_count, 1);
  const std::size_t rows = landscape.model.rows.size();
  std::vector<std::vector<double>> peer_points;
  peer_points.reserve(point_count);
  for (std::size_t k = 0; k < point_count; ++k) peer_points.push_back(points.column(k));
  std::vector<double> peer_margins(point_count * rows);
  std::map<std::string, std::function<void()>> contestants;
  contestants["peer"] = [&] {
    for (std::size_t k = 0; k < point_count; ++k) {
      peer(peer_points[k].data(), &peer_margins[k * rows]);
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
    for (std::size_t k = 0; k < peer_margins.size(); ++k) {
      const double difference = std::abs(outputs.row(1 + k % rows)[k / rows] - peer_margins[k]);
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
double evaluations_per_second(const Landscape& landscape, Backend backend) {
  const Options options{.backend = backend};
  Session session(options);
  const SearchSize size = size_search(landscape, options, session.suitable_islands());
  const auto population = session.populate(landscape, size, options.seed);
  Penalties penalties(landscape.model, std::vector<double>(landscape.outputs(), 1), options);
  Archipelago archipelago(size.shape, penalties);
  archipelago.grow_to(size.islands.most);
  std::uint64_t evaluations = 0;
  const auto run_epoch = [&] {
    const Epoch epoch = archipelago.plan(size.islands.most, generations_per_epoch);
    population->start(epoch);
    const EpochResult result = population->finish({});
    archipelago.review(epoch, result.reports);
    evaluations = result.evaluations;
  };
  run_epoch();
  const double seconds = seconds_for(run_epoch, 1);
  return static_cast<double>(evaluations) / seconds;
}

Json time_generations(const Landscape& landscape) {
  Json result;
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    Json& entry = result[std::string(to_string(backend))];
    try {
      entry = evaluations_per_second(landscape, backend);
    } catch (const BackendError& error) {
      entry = error.what();
    }
  }
  return result;
}

Json run(std::span<char*> arguments) {
  const bool evaluation = arguments.size() == 4 && arguments[1] == std::string_view("evaluation");
  if (!evaluation && !(arguments.size() == 3 && arguments[1] == std::string_view("generations"))) {
    throw Error("usage: gavel_throughput evaluation FILE PEER.so | generations FILE");
  }
  const Problem problem = Problem::load(arguments[2]);
  const Landscape landscape(problem.model(), {});
  return evaluation ? time_evaluation(landscape, load_peer(arguments[3]))
                    : time_generations(landscape);
}

}  // namespace
}  // namespace gavel

int main(int argc, char** argv) try {
  std::cout << gavel::run({argv, static_cast<std::size_t>(argc)}).dump() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
