// Each property runs on every back end that the host has and, as a test of its own, on a card.

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "run/agreement.hpp"
#include "search/archipelago.hpp"
#include "search/repair.hpp"
#include "search/search.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

using Backends = std::vector<TestBackend>;

Problem trig8(std::string_view name) {
  return Problem::load(fmt::format("bench/problems/trig8/{}.json", name));
}

bool close_to(double value, double truth, double scale) {
  if (std::isnan(truth) || std::isinf(truth)) {
    return std::isnan(truth) ? std::isnan(value) : value == truth;
  }
  return std::abs(value - truth) <= 8 * 0x1p-52 * std::max(std::abs(truth), scale);
}

void check_operations(const Backends& backends) {
  Rng rng(4);
  Table points(3, 300);
  for (double& value : points.values) {  // Beyond these, whole powers overflow before dividing.
    value = rng.below(3) == 0 ? rng.among({0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5})
                              : rng.between(-1, 1) * rng.among({1e-9, 1.0, 1.0, 4.0, 20.0});
  }
  for (const std::string& operation : every_operation()) {
    const Problem problem = minimizing(operation);
    const Landscape landscape(problem.model(), {});
    for (const TestBackend& backend : backends) {
      const Table outputs = outputs_on(backend, landscape, points);
      for (std::size_t k = 0; k < points.columns; ++k) {
        const std::vector<double> point = points.column(k);
        const double truth = true_double(problem.model().graph, problem.model().cost, point);
        const double scale = operation.starts_with("mod") ? std::abs(point[0]) : 1e-300;
        CAPTURE(backend.name, operation,
                fmt::format("{} {}: {} for {}", point[0], point[1], outputs.values[k], truth));
        REQUIRE(close_to(outputs.values[k], truth, scale));
      }
    }
  }
}

void check_extremes(const Backends& backends) {
  const std::vector<std::pair<std::string, double>> cases = {{"sin(x)", 1e22},
                                                             {"cos(x)", -1e300},
                                                             {"tan(x)", 3e9},
                                                             {"asinh(x)", -1e200},
                                                             {"acosh(x)", 1e200},
                                                             {"exp(x)", 709},
                                                             {"exp(x)", -800},
                                                             {"log(x)", 5e-324},
                                                             {"tanh(x)", 1e5},
                                                             {"floor(x)", -1e17},
                                                             {"sqrt(x)^0", -1},
                                                             {"1^sqrt(x)", -1},
                                                             {"min(1, sqrt(x))", -1},
                                                             {"max(sqrt(x), 1)", -1},
                                                             {"sign(sqrt(x))", -1},
                                                             {"atan(1/x)", 0},
                                                             {"exp(log(x))", 0},
                                                             {"0*sqrt(x)", -1},
                                                             {"(1e200*x)*(1e200*x)", 2e-200}};
  for (const auto& [expression, x] : cases) {
    const Problem problem = minimizing(expression);
    const Landscape landscape(problem.model(), {});
    Table points(3, 1);
    points.at(0, 0) = x;
    const double truth = true_double(problem.model().graph, problem.model().cost, points.column(0));
    for (const TestBackend& backend : backends) {
      const double value = outputs_on(backend, landscape, points).values[0];
      CAPTURE(backend.name, expression, x, value, truth);
      CHECK(close_to(value, truth, 0));
    }
  }
}

void check_against_reference(const Problem& problem, const Backends& backends) {
  const Landscape landscape(problem.model(), {});
  const Table points = sample_points(landscape.genes, 70, 5);
  const Table reference = outputs_on(host_backends().back(), landscape, points);
  for (const TestBackend& backend : backends) {
    CAPTURE(backend.name);
    REQUIRE(measure_agreement(landscape, points, reference, outputs_on(backend, landscape, points))
                .within_rounding);
  }
}

void check_tapes(const Backends& backends) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Rng rng(seed);
    const std::string shared = random_polynomial(rng);
    const std::string text = fmt::format(
        R"({{"variables": {{"x": [-2, 2], "y": [-2, 2], "z": [-4, 4]}}, "parameters": {{"p": 0.7}}, "definitions": {{"s": "{}"}},
            "minimize": "{}", "constraints": ["p < s*s - p*x <= {}", "s == {} or y != 0", "p <= 1", "x >= 0"]}})",
        shared, random_expression(rng, 4), random_polynomial(rng), random_expression(rng, 3));
    CAPTURE(seed, text);
    check_against_reference(Problem::parse(text), backends);
  }
  for (const char* name : {"arm-expanded", "mixing-loose", "waves-medium"}) {
    CAPTURE(name);
    check_against_reference(trig8(name), backends);
  }
}

/// The bits of every report of a few epochs, with restarts, migration, repair and an awkward island
/// size.
std::vector<std::uint64_t> history(const TestBackend& backend, const Landscape& landscape,
                                   std::size_t size) {
  const Shape shape{landscape.variables(), landscape.outputs(), size};
  const auto population =
      backend.populate(landscape, {shape, 5, landscape.genes, 0xFEDCBA9876543210});
  Penalties penalties(landscape.model, std::vector<double>(landscape.outputs(), 1), {});
  penalties.distrust(1, 0.25);
  Archipelago archipelago(shape, penalties);
  std::vector<std::uint64_t> bits;
  Repair repair(landscape, shape, penalties);
  repair.follow(infinity);
  int walks = 0;
  for (std::size_t k = 0; k < 14; ++k) {
    archipelago.grow_to(k < 2 ? 3 : 5);
    const Epoch epoch = archipelago.plan(archipelago.islands(), generations_per_epoch);
    population->start(epoch);
    std::vector<double> reports = population->finish({}).reports;
    archipelago.review(epoch, reports);
    if (const std::optional<Walk> walk = k < 3 ? repair.plan(2 + k, 1'000'000, {}) : std::nullopt) {
      std::ranges::copy(population->walk(*walk, {}).reports, std::back_inserter(reports));
      ++walks;
    }
    for (const double value : reports) bits.push_back(std::bit_cast<std::uint64_t>(value));
  }
  REQUIRE(archipelago.restarts() > 0);
  REQUIRE(walks == 3);
  return bits;
}

void check_generations(const Backends& backends) {
  const Problem can = Problem::load("problems/can.json");
  // An island fills whole packs of every width, of some, or of none.
  for (const auto& [problem, size] : {std::pair(trig8("waves-short"), 70),
                                      {Problem::load("problems/two-link-arm.json"), 64},
                                      {can, 64},
                                      {can, 12},
                                      {can, 8},
                                      {can, 3}}) {
    const Landscape landscape(problem.model(), {});
    const std::vector<std::uint64_t> expected =
        history(device_backend(simulated_device()), landscape, size);
    for (const TestBackend& backend : backends) {
      CAPTURE(backend.name);
      CHECK((!backend.fused || history(backend, landscape, size) == expected));
    }
  }
}

void check_search(const Backends& backends) {
  const Problem problem = trig8("mixing-tight");
  const Landscape landscape(problem.model(), {});
  const SearchSize size = size_search(landscape, {}, {4, 8});
  Workers workers(1);
  for (const TestBackend& backend : backends) {
    CAPTURE(backend.name);
    const auto population =
        backend.populate(landscape, {size.shape, size.islands.most, landscape.genes, 1});
    CHECK(search(landscape, *population, size, {.max_evaluations = 1'000'000}, workers, {})
              .stopped_by == StopReason::solution);
  }
}

}  // namespace

TEST_CASE("each operation matches MPFR", "[backends]") { check_operations(host_backends()); }
TEST_CASE("extreme and undefined operands match MPFR", "[backends]") {
  check_extremes(host_backends());
}
TEST_CASE("tapes match the reference", "[backends]") { check_tapes(host_backends()); }
TEST_CASE("generations match bit for bit", "[backends]") { check_generations(host_backends()); }
TEST_CASE("a search finds a point", "[backends]") { check_search(host_backends()); }

TEST_CASE("on a card: each operation matches MPFR", "[gpu]") { on_card(check_operations); }
TEST_CASE("on a card: extreme and undefined operands match MPFR", "[gpu]") {
  on_card(check_extremes);
}
TEST_CASE("on a card: tapes match the reference", "[gpu]") { on_card(check_tapes); }
TEST_CASE("on a card: generations match bit for bit", "[gpu]") { on_card(check_generations); }
TEST_CASE("on a card: a search finds a point", "[gpu]") { on_card(check_search); }

TEST_CASE("a wrong value is not taken for rounding", "[backends]") {
  const Problem problem = trig8("arm-loose");
  const Landscape landscape(problem.model(), {});
  const Table points = sample_points(landscape.genes, 64, 1);
  const Table reference = outputs_on(host_backends().back(), landscape, points);
  for (const double error : {1e-9, undefined}) {
    Table wrong = reference;
    wrong.at(3, 17) += error;
    CHECK_FALSE(measure_agreement(landscape, points, reference, wrong).within_rounding);
  }
}

}  // namespace gavel::test
