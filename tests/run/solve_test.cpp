#include <fmt/format.h>

#include <cfenv>
#include <cmath>
#include <numbers>

#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

/// The search alone, with a limit on work, so that no test hangs on the speed of the machine.
Options within(std::uint64_t evaluations) {
  return {.time_limit = std::chrono::minutes(10), .max_evaluations = evaluations, .prove = false};
}

Result solved_text(const std::string& text, const Options& options = within(300'000)) {
  const Problem problem = Problem::parse(text);
  Result result = solve(problem, options);
  REQUIRE(result.verdict == Verdict::feasible);
  REQUIRE(evaluate(problem, result.point).solution);
  return result;
}

double objective_of(const Result& result) { return result.objective.value_or(std::nan("")); }

}  // namespace

TEST_CASE("each edge case gets its answer", "[solve]") {
  for (const auto& path : files_in("tests/data/edge")) {
    CAPTURE(path);
    const nlohmann::json meta = meta_of(path);
    const Result result = solve(Problem::load(path), within(200'000));
    CHECK(result.verdict == (meta["expect"] == "feasible" ? Verdict::feasible : Verdict::unknown));
    if (meta.contains("best_known")) {
      CHECK(std::abs(objective_of(result) - meta["best_known"].get<double>()) < 1e-6);
    }
  }
}

TEST_CASE("each example is solved", "[solve]") {
  for (const auto& path : files_in("problems")) {
    CAPTURE(path);
    CHECK(solve(Problem::load(path), within(100'000)).verdict == Verdict::feasible);
  }
  const double radius = 3.3;  // The narrow shelf costs more metal than the low one.
  const double narrow = 2 * std::numbers::pi * radius * radius + 2 * 330 / radius;
  const double low = 2 * 330.0 / 6 + 2 * std::sqrt(std::numbers::pi * 330 * 6);
  CHECK(std::abs(objective_of(solve(Problem::load("problems/can.json"))) - std::min(narrow, low)) <
        1e-5);
}

TEST_CASE("no infeasible system gets a point, and the easy feasible ones do", "[solve]") {
  for (const auto& path : files_in("bench/problems/trig8")) {
    CAPTURE(path);
    if (meta_of(path)["expect"] == "infeasible") {
      const Result result = solve(Problem::load(path), within(20'000));
      CHECK(result.verdict == Verdict::unknown);
      CHECK(result.point.values.empty());
      CHECK(result.closest.values.size() == 8);
    } else if (!path.stem().string().starts_with("waves") || path.stem() == "waves-short") {
      CHECK(solve(Problem::load(path), within(5'000'000)).verdict == Verdict::feasible);
    }
  }
}

TEST_CASE("a seed fixes the run at any number of threads", "[solve]") {
  for (const char* path : {"problems/two-link-arm.json", "bench/problems/trig8/waves-short.json",
                           "bench/problems/trig8/arm-near.json"}) {
    const auto run = [&](std::uint64_t seed, int threads) {
      Options options = within(150'000);
      options.seed = seed;
      options.threads = threads;
      const Result result = solve(Problem::load(path), options);
      return std::tuple(result.point, result.closest, result.evaluations);
    };
    CAPTURE(path);
    CHECK((run(7, 1) == run(7, 2)));
    CHECK((run(7, 1) == run(7, 64)));
    CHECK((run(7, 1) != run(8, 1)));
  }
}

TEST_CASE("the limit on evaluations is kept, and nearly all used", "[solve]") {
  for (const char* path : {"problems/two-link-arm.json", "bench/problems/trig8/mixing-far.json"}) {
    for (const std::uint64_t limit : {1, 2, 5, 19, 100, 1000, 1281, 20'000}) {
      for (const std::optional<int> population : {std::optional<int>(), std::optional(5000)}) {
        Options options = within(limit);
        options.population = population;
        const Result result = solve(Problem::load(path), options);
        CAPTURE(path, limit, population.has_value(), result.evaluations);
        CHECK(result.stopped_by == StopReason::max_evals);
        CHECK(result.evaluations <= limit);
        CHECK(result.evaluations * 20 >= limit * 19);
      }
    }
  }
}

TEST_CASE("a run stops for the reason that it gives", "[solve]") {
  const std::string text =
      R"({"variables": {"x": [0, 9]}, "maximize": "10 - x", "constraints": ["x >= 1"]})";
  Options options = within(1'000'000);
  CHECK(solved_text(text, options).stopped_by == StopReason::restarts);
  for (const double reachable : {5.0, 9.0}) {
    options.target = reachable;
    const Result result = solved_text(text, options);
    CHECK(result.stopped_by == StopReason::target);
    CHECK(result.objective >= reachable);
  }
  options.target = 9.5;
  CHECK(solved_text(text, options).stopped_by == StopReason::max_evals);
  options.max_evaluations.reset();
  options.time_limit = std::chrono::milliseconds(20);
  CHECK(solve(Problem::parse(text), options).stopped_by == StopReason::time_limit);
  CHECK(solved_text(R"({"variables": {"x": [0, 9]}})").stopped_by == StopReason::solution);
  CHECK(solve(Problem::parse(R"({"variables": {"n": {"bounds": [0.2, 0.8], "integer": true}}})"),
              within(9))
            .stopped_by == StopReason::empty_domain);
}

TEST_CASE("a stop request returns the best point so far", "[solve]") {
  std::stop_source source;
  Options options{.target = -1, .prove = false, .stop = source.get_token()};
  options.on_progress = [&](const Progress& progress) {
    if (progress.has_point) source.request_stop();
  };
  CHECK(solved_text(R"({"variables": {"x": [0, 9]}, "minimize": "x"})", options).stopped_by ==
        StopReason::interrupted);
  const Result stopped_at_once =
      solve(Problem::load("bench/problems/trig8/waves-long.json"), {.stop = source.get_token()});
  CHECK(stopped_at_once.verdict == Verdict::unknown);
  CHECK(stopped_at_once.stopped_by == StopReason::interrupted);
}

TEST_CASE("an optimum on a boundary passes a floating-point check too", "[solve]") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Options options = within(20'000);
    options.seed = seed;
    const Result result =
        solved_text(R"({"variables": {"x": [0, 9], "y": [0, 9]}, "maximize": "x + 2*y",
        "constraints": ["1e6 + 0.1*x*x + 0.3*y*y <= 1000001.7", "sin(x) > 0.99"]})",
                    options);
    const double x = result.point.at("x");
    const double y = result.point.at("y");
    CAPTURE(seed);
    CHECK(1e6 + 0.1 * x * x + 0.3 * y * y < 1000001.7);
    CHECK(std::sin(x) > 0.99);
    CHECK(std::abs(objective_of(result) - 6.0431) < 1e-3);
  }
}

TEST_CASE("centering maximizes the smallest scaled margin", "[solve]") {
  Options options = within(300'000);
  options.center = true;
  const Result box = solved_text(
      R"({"variables": {"x": [0, 10]}, "minimize": "x", "constraints": ["x > 2", "1000*x <= 4000"]})",
      options);
  CHECK(std::abs(box.point.at("x") - 3) < 1e-6);
  CHECK(box.objective == box.point.at("x"));
  const Result disc = solved_text(
      R"({"variables": {"x": [-5, 5], "y": [-5, 5]}, "constraints": ["(x - 1)^2 + (y - 3)^2 <= 4", "x == y"]})",
      options);
  CHECK(std::abs(disc.point.at("x") - 2) < 1e-4);
}

TEST_CASE("weights steer the search, and never the verdict", "[solve]") {
  for (const char* weight : {"1e-9", "1", "1e300"}) {
    CAPTURE(weight);
    const Result result = solved_text(fmt::format(
        R"({{"variables": {{"x": [0, 9]}}, "minimize": "x", "constraints": [{{"expr": "x >= 5", "weight": {}}}]}})",
        weight));
    CHECK(std::abs(objective_of(result) - 5) < 1e-9);
  }
}

TEST_CASE("awkward problems are solved", "[solve]") {
  CHECK(solved_text(
            R"({"variables": {"x": ["-inf", "inf"]}, "constraints": ["1e12 < x < 1.000001e12"]})")
            .point.at("x") > 1e12);
  CHECK(solved_text(
            R"({"variables": {"x": [-1e308, 1e308]}, "constraints": ["sqrt(1 - x^2) > 0.5"]})")
            .point.at("x") < 1);
  CHECK(
      solved_text(
          R"({"variables": {"n": {"bounds": ["-inf", "inf"], "integer": true}}, "constraints": ["n^3 == -1860867"]})")
          .point.at("n") == -123);
  CHECK(
      solved_text(
          R"({"variables": {"n": {"bounds": [0, 9], "integer": true}}, "minimize": "n", "constraints": ["0.1*n > 0.3", "n != 4"]})")
          .objective == 5);
  CHECK(
      solved_text(
          R"({"variables": {"x": [0, 3]}, "constraints": [{"expr": "x^2 == 2.25", "tolerance": 0}]})")
          .point.at("x") == 1.5);
  CHECK(
      solved_text(
          R"({"variables": {"a": [0.1, 0.1], "x": [0, 1]}, "constraints": ["sqrt(a + 0.7 - 0.8) + x > 0.999"]})")
          .point.at("a") == 0.1);
  CHECK(objective_of(solved_text(R"({"variables": {"x": ["-inf", 0]}, "minimize": "x"})")) < -1e9);
}

TEST_CASE("hundreds of variables are refined in blocks", "[solve]") {
  std::string variables = R"("x0": [-2, 2])";
  std::string constraints = R"("x0 <= 1")";
  for (int k = 1; k < 200; ++k) {
    variables += fmt::format(R"(, "x{}": [-2, 2])", k);
    constraints += fmt::format(R"(, "x{} + x{}^2 <= 0.1")", k - 1, k);
  }
  CHECK(solved_text(
            fmt::format(R"({{"variables": {{{}}}, "constraints": [{}]}})", variables, constraints))
            .point.values.size() == 200);
}

TEST_CASE("the caller's rounding mode neither matters nor changes", "[solve]") {
  const auto run = [] {
    return solve(Problem::load("problems/two-link-arm.json"), within(50'000)).point;
  };
  const Point expected = run();
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const Point point = run();
    const int afterwards = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(afterwards == mode);
    CHECK((point == expected));
  }
}

TEST_CASE("a bad option is refused", "[solve]") {
  const Problem problem = Problem::parse(R"({"variables": {"x": [0, 1]}})");
  for (const Options& options : std::vector<Options>{{.time_limit = std::chrono::seconds(0)},
                                                     {.max_evaluations = 0},
                                                     {.target = 1},
                                                     {.gap = -1},
                                                     {.threads = -1},
                                                     {.population = 3},
                                                     {.population = 8, .islands = 3},
                                                     {.islands = 0},
                                                     {.islands = 2'000'000'000},
                                                     {.penalty = 0},
                                                     {.penalty_growth = 0.5},
                                                     {.restarts = 0}}) {
    CHECK_THROWS_AS(solve(problem, options), InputError);
  }
}

}  // namespace gavel::test
