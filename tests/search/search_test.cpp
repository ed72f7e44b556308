#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/symbol.hpp"
#include "search/archipelago.hpp"
#include "search/genetic.hpp"
#include "search/judge.hpp"
#include "search/refinement.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

/// The parts of a search, on one problem, with every spread 1.
struct Bench {
  explicit Bench(const std::string& text) : problem(Problem::parse(text)) {}

  Candidate candidate_at(std::vector<double> point) {
    Candidate candidate{std::move(point), std::vector<double>(landscape.outputs())};
    evaluator.evaluate(candidate.point, candidate.outputs);
    return candidate;
  }

  std::vector<double> penalties_of(std::size_t island) {
    std::vector<double> written(landscape.outputs());
    penalties.write(island, written);
    return written;
  }

  Problem problem;
  Options options;
  Deadline never;
  Landscape landscape{problem.model(), never};
  PointEvaluator evaluator{landscape.program};
  Penalties penalties{problem.model(), std::vector<double>(landscape.outputs(), 1), options};
  Allowance allowance{.limit = 100'000};
};

}  // namespace

TEST_CASE("an undefined point ranks below every defined one", "[search]") {
  const auto fitness = [](double cost, double margin) {
    return genetic::fitness<double>(std::array{cost, margin}.data(), 2, 1,
                                    std::array{0.0, 1e300}.data());
  };
  CHECK(fitness(1, 5) == 1);
  CHECK(fitness(1, -1e-300) == 2);
  for (const double defined : {fitness(infinity, 0), fitness(0, -infinity),
                               fitness(-infinity, -infinity), fitness(-1e308, -1e308)}) {
    CHECK(defined < fitness(undefined, 1));
    CHECK(defined < fitness(0, undefined));
  }
}

TEST_CASE("penalties follow the weights and the spreads, and adapt", "[search]") {
  Bench bench(
      R"({"variables": {"x": [0, 1]}, "minimize": "x", "constraints": ["x >= 0.5", {"expr": "x <= 2", "weight": 10}]})");
  bench.penalties = Penalties(bench.problem.model(), {6, 2, 3}, {.penalty = 1});
  CHECK(bench.penalties_of(0)[1] == 3);
  CHECK(bench.penalties_of(0)[2] == 20);
  const std::array report = {0.0, /*cost*/ 0.0, /*margins*/ -0.5, 2.0, /*fitness*/ 1.5, 9.0};
  const Elite elite({1, 3, 64}, report, 0);
  bench.penalties.adapt(0, elite, {});
  CHECK(bench.penalties_of(0)[1] == 6);
  CHECK(bench.penalties_of(0)[2] < 20);
  CHECK(bench.penalties_of(1)[1] == 3);
  bench.penalties.adapt(1, elite, 150);  // Breaking the row must no longer beat a known solution.
  CHECK(bench.penalties_of(1)[1] == 300);
}

TEST_CASE("a formula's gradient is the one found at a point", "[search]") {
  for (const std::string& operation : every_operation()) {
    const Problem problem = minimizing(fmt::format("3*z*({}) - z", operation));
    const Landscape landscape(problem.model(), {});
    const std::vector<double> point{operation == "acosh(x)" ? 1.3 : 0.3, 0.8, -2};
    PointEvaluator evaluator(landscape.program);
    std::vector<double> outputs(1);
    std::vector<double> slopes(3);
    evaluator.evaluate(point, outputs);
    evaluator.differentiate(std::array<std::size_t, 1>{}, std::array<std::size_t, 3>{0, 1, 2},
                            slopes);
    Graph graph = landscape.formulas.graph;
    for (const auto& [variable, slope] : gradient_of(graph, landscape.formulas.roots[0])) {
      const NodeId node = slope.node(graph);
      slopes[variable] -= true_double(graph, node, point);
    }
    CAPTURE(operation);
    for (const double rest : slopes) CHECK(std::abs(rest) < 1e-11);
  }
}

TEST_CASE("repair alone solves a long chain of equations", "[search]") {
  nlohmann::json file;
  for (int k = 0; k < 300; ++k) {
    file["variables"][fmt::format("x{}", k)] = {-2, 2};
    file["constraints"].push_back(
        fmt::format("3*x{} - sin(x{}) + x{}^2/4 == 1", k, (k + 1) % 300, (k + 7) % 300));
  }
  const Problem problem = Problem::parse(file.dump());
  Options options{.max_evaluations = 1'000'000, .prove = false, .evolution = false, .slsqp = false};
  CHECK(solve(problem, options).verdict == Verdict::feasible);
  options.repair = false;
  options.max_evaluations = 20'000;
  CHECK(solve(problem, options).verdict == Verdict::unknown);
}

TEST_CASE("refinement can stop at the edge of a cliff", "[search]") {
  for (const char* jump : {"floor(x)", "if(x < 1, 0, 1)", "sign(x - 1)", "(x - mod(x, 1))"}) {
    Bench bench(fmt::format(
        R"({{"variables": {{"x": [0, 1.5], "y": [0, 2]}}, "minimize": "5*{} - x + (y - x)^2"}})",
        jump));
    Candidate candidate = bench.candidate_at({0.2, 0.1});
    run_slsqp(bench.landscape, bench.evaluator, {.lower_cost = true, .keeps_off_cliffs = true},
              candidate, bench.allowance, bench.never);
    CAPTURE(jump);
    CHECK(candidate.point[0] < 1);
    CHECK(candidate.point[0] > 1 - 1e-9);
    CHECK(std::abs(candidate.point[1] - 1) < 1e-5);
  }
}

TEST_CASE("lives follow Luby's sequence", "[search]") {
  std::vector<std::uint64_t> sequence;
  for (std::uint64_t k = 1; k <= 15; ++k) sequence.push_back(luby(k));
  CHECK(sequence == std::vector<std::uint64_t>{1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8});
}

TEST_CASE("an island alone finds an optimum, and never loses its best", "[search]") {
  Bench bench(
      R"j({"variables": {"x": [-5, 5], "y": ["-inf", "inf"], "n": {"bounds": [-9, 9], "integer": true}},
      "minimize": "abs(x - 1) + abs(y - 300) + abs(n - 2.2)", "constraints": ["x >= 2"]})j");
  const Shape shape{3, 2, 50};
  for (const TestBackend& backend : host_backends()) {
    CAPTURE(backend.name);
    const auto population = backend.populate(bench.landscape, {shape, 1, bench.landscape.genes, 1});
    Epoch epoch{10, 0, {{.restart = true}}, {0, 10}, {-1, -1}, {0, 0, 0}};
    double best = infinity;
    for (int k = 0; k < 30; ++k) {
      population->start(epoch);
      const EpochResult result = population->finish({});
      const Elite elite(shape, result.reports, 0);
      REQUIRE(result.evaluations == 500);
      REQUIRE(elite.fitness <= best);
      REQUIRE(elite.point[2] == std::floor(elite.point[2]));
      best = elite.fitness;
      epoch.first_word = epoch.first_word_of(shape, epoch.generations, 0);
      epoch.orders = {{}};
    }
    CHECK(std::abs(best - 1.2) < 1e-6);
  }
}

TEST_CASE("a refined point enters its island, and migrates from there", "[search]") {
  Bench bench(R"j({"variables": {"x": [0, 1]}, "minimize": "if(x == 0.125, 0, 1)"})j");
  const Shape shape{1, 1, 8};
  for (const TestBackend& backend : host_backends()) {
    CAPTURE(backend.name);
    const auto population = backend.populate(bench.landscape, {shape, 3, bench.landscape.genes, 1});
    const auto fitness_after = [&](std::vector<IslandOrder> orders) {
      const Epoch epoch{1, 0, std::move(orders), {0, 0, 0}, {-1}, {0, 0.125, 0}};
      population->start(epoch);
      const std::vector<double> reports = population->finish({}).reports;
      return std::array{Elite(shape, reports, 0).fitness, Elite(shape, reports, 1).fitness,
                        Elite(shape, reports, 2).fitness};
    };
    const IslandOrder restart{.restart = true};
    CHECK(fitness_after({restart, restart, restart}) == std::array{1.0, 1.0, 1.0});
    CHECK(fitness_after({{}, {.has_immigrant = true}, {}}) == std::array{1.0, 0.0, 1.0});
    CHECK(fitness_after({{}, restart, {.migrant_source = 1}}) == std::array{1.0, 1.0, 0.0});
  }
}

TEST_CASE("refinement reaches a constrained optimum from outside", "[search]") {
  Bench bench(
      R"({"variables": {"x": [-2, 2], "y": [-2, 2], "n": {"bounds": [1, 3], "integer": true}},
      "minimize": "x + y", "constraints": ["x^2 + y^2 <= n", "x == y", "2*x == 2*y", "3*x == 3*y"]})");
  Candidate candidate = bench.candidate_at({1.9, 0.3, 2});
  refine(bench.landscape, bench.evaluator, 0, candidate, bench.allowance, bench.never);
  CHECK(candidate.seems_feasible());
  CHECK(std::abs(candidate.cost() + 2) < 1e-9);
  CHECK(candidate.point[2] == 2);
}

TEST_CASE("refinement takes each place once", "[search]") {
  Bench bench(R"({"variables": {"x": [0, 1]}, "minimize": "x"})");
  RefinementQueue queue(bench.landscape);
  std::uint64_t life = 0;
  for (const double x : {0.9, 0.5, 0.50001, 0.1}) {
    queue.add({bench.candidate_at({x}), x, 0, ++life});
  }
  std::vector<double> taken;
  for (const auto& entry : queue.take(4)) taken.push_back(entry.candidate.point[0]);
  CHECK(taken == std::vector{0.1, 0.5, 0.9});
  queue.add({bench.candidate_at({0.1}), 0.1, 0, ++life});
  CHECK(queue.take(4).empty());
}

TEST_CASE("a candidate that misses by a hair is moved inside", "[search]") {
  const auto judged = [](const std::string& text, std::vector<double> point) {
    Bench bench(text);
    Judge judge(bench.landscape, bench.penalties, bench.options, bench.never);
    judge.consider(bench.candidate_at(std::move(point)), bench.allowance);
    return judge.best().value_or(Solution{{undefined}, {}});
  };
  const Solution moved =
      judged(R"({"variables": {"x": [0, 1]}, "constraints": ["x <= 0.1"]})", {0.1});
  CHECK(moved.check.roomy);
  CHECK(std::abs(moved.point[0] - 0.1) < 1e-9);
  CHECK(judged(R"({"variables": {"x": [0, 1]}, "constraints": ["0.75 <= x <= 0.75"]})",
               {0.75 + 1e-12})
            .point[0] == 0.75);
  CHECK(
      judged(
          R"({"variables": {"n": {"bounds": [0, 9], "integer": true}}, "constraints": ["n <= 4.99999999"]})",
          {5})
          .point[0] == 4);
  CHECK(std::isnan(
      judged(R"({"variables": {"x": [0, 1]}, "constraints": ["0.1 <= x <= 0.1"]})", {0.1})
          .point[0]));
}

}  // namespace gavel::test
