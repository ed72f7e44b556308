#include <fmt/format.h>

#include <cmath>

#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

/// A limit on evaluations limits the proof too, whose work follows the search's.
Options limited() { return {.time_limit = std::chrono::minutes(10), .max_evaluations = 100'000}; }

Result solved(const std::string& text, const Options& options = limited()) {
  return solve(Problem::parse(text), options);
}

Verdict verdict_on(std::string_view bounds, std::string_view constraint) {
  return solved(fmt::format(R"({{"variables": {{"x": {}}}, "constraints": ["{}"]}})", bounds,
                            constraint))
      .verdict;
}

}  // namespace

TEST_CASE("each edge case gets its verdict", "[verdicts]") {
  for (const auto& path : files_in("tests/data/edge")) {
    CAPTURE(path);
    const nlohmann::json meta = meta_of(path);
    const Result result = solve(Problem::load(path), limited());
    if (meta["expect"] == "infeasible") {
      CHECK((result.verdict == Verdict::infeasible ||
             (result.verdict == Verdict::unknown && meta.contains("unknown_allowed"))));
    } else if (meta.contains("best_known")) {
      CHECK(result.verdict == Verdict::optimal);
      CHECK(std::abs(result.objective.value_or(9e9) - meta["best_known"].get<double>()) < 1e-6);
      CHECK(std::abs(result.objective.value_or(9e9) - result.bound.value_or(-9e9)) <=
            1e-6 * std::max(1.0, std::abs(result.objective.value_or(0))));
    } else {
      CHECK(result.verdict == Verdict::feasible);
    }
  }
}

TEST_CASE("ties, poles and integers are proved infeasible", "[verdicts]") {
  const char* whole = R"({"bounds": [-9, 9], "integer": true})";
  CHECK(verdict_on("[0, 1]", "x > 1") == Verdict::infeasible);
  CHECK(verdict_on(R"(["-inf", "inf"])", "2*x^2 < 0") == Verdict::infeasible);
  CHECK(verdict_on(R"(["-inf", "inf"])", "x^2 - 2*x < -1.01") == Verdict::infeasible);
  CHECK(verdict_on("[-1, 1]", "abs(1/x) < 0.9") == Verdict::infeasible);
  CHECK(verdict_on("[-1, 0]", "log(x) < 1 or sqrt(x - 1) > 0") == Verdict::infeasible);
  CHECK(verdict_on("[-1, 1]", "if(x > 0, x + 1, -x + 2) < 0.9") == Verdict::infeasible);
  CHECK(verdict_on("[0, 1]", "pi < pi") == Verdict::infeasible);
  CHECK(verdict_on("[0.1, 0.1]", "x > 0.1") == Verdict::infeasible);
  CHECK(verdict_on(whole, "x^2 == 2") == Verdict::infeasible);
  CHECK(verdict_on(whole, "0.3 < 0.1*x < 0.4") == Verdict::infeasible);
  CHECK(verdict_on(R"({"bounds": [0.2, 0.8], "integer": true})", "x < 9") == Verdict::infeasible);
}

TEST_CASE("a solution that no double reaches is not called infeasible", "[verdicts]") {
  CHECK(verdict_on("[0, 1]", "0.1 <= x <= 0.1") == Verdict::unknown);
  CHECK(verdict_on("[0, 1]", "if(x == 0.3, 1, 0) > 0") == Verdict::unknown);
  CHECK(verdict_on(R"([0.1, "0.1 + 1e-30"])", "x > 0") == Verdict::unknown);
  CHECK(verdict_on(R"([0, "inf"])", "x > 1e400") == Verdict::unknown);
  CHECK(verdict_on("[0, 1]", "0 < x < 1e-400") == Verdict::unknown);
  CHECK(verdict_on(R"j({"bounds": [0, "log(8)/log(2)"], "integer": true})j", "x > 2") ==
        Verdict::unknown);
  CHECK(verdict_on(R"({"bounds": [0, 1e17], "integer": true})", "2^53 < x < 2^53 + 2") ==
        Verdict::unknown);

  const Result result =
      solved(R"({"variables": {"x": [0, 1]}, "constraints": ["0.1 <= x <= 0.1"]})");
  REQUIRE(result.open_region.size() == 1);
  CHECK(result.open_region[0].lower < 0.1);
  CHECK(result.open_region[0].upper >= 0.1);
  CHECK(result.open_region[0].upper - result.open_region[0].lower < 1e-12);
  CHECK(result.excluded < 1);
}

TEST_CASE("a better solution that no double reaches forbids optimal", "[verdicts]") {
  const Result result =
      solved(R"j({"variables": {"x": [0, 1]}, "maximize": "if(x == 0.3, 5, x)"})j");
  CHECK(result.verdict == Verdict::feasible);
  CHECK(result.bound >= 5);
  Options wide = limited();
  wide.gap = 2;
  CHECK(
      solved(R"j({"variables": {"x": [0, 1]}, "minimize": "if(x == 0.3, -1.5e308, 1e308)"})j", wide)
          .verdict == Verdict::feasible);
}

TEST_CASE("a proof that cannot end does not hold up the result", "[verdicts]") {
  const Result result = solved(R"({"variables": {"r": [0, "inf"], "h": [0, "inf"]},
      "minimize": "r^2 + r*h", "constraints": ["r^2*h >= 100"]})",
                               {});
  CHECK(result.verdict == Verdict::feasible);
  CHECK(result.stopped_by == StopReason::restarts);
}

TEST_CASE("open boxes lead the search to a needle", "[verdicts]") {
  const std::string needle = R"j({"variables": {"x": [-99, 99], "y": [-99, 99]},
      "constraints": ["exp(-1e6*((x - 12.3)^2 + (y + 45.6)^2)) > 0.5"]})j";
  Options options = limited();
  CHECK(solved(needle, options).verdict == Verdict::feasible);
  options.prove = false;
  CHECK(solved(needle, options).verdict == Verdict::unknown);
}

TEST_CASE("an unmet target overrides the gap until it is excluded", "[verdicts]") {
  const std::string text =
      R"j({"variables": {"x": [-9, 9]}, "minimize": "x^2 + 1 - if(abs(x - 0.1) < 1e-7, 0.1, 0)"})j";
  Options options = limited();
  options.gap = 0.5;
  options.target = 0.95;
  CHECK(solved(text, options).stopped_by == StopReason::target);
  options.target = 0.9;
  const Result result = solved(text, options);
  CHECK(result.stopped_by == StopReason::proof);
  CHECK(result.verdict == Verdict::optimal);
  CHECK(result.bound >= 0.9);
}

TEST_CASE("explaining leaves a minimal conflict", "[verdicts]") {
  Options options = limited();
  options.explain = true;
  const Result result = solved(R"({"variables": {"x": [-9, 9], "y": [-9, 9]},
      "constraints": ["x >= -8", "y >= x^2 + 1", "y <= 8", "x <= 7", "y <= x"]})",
                               options);
  CHECK(result.conflict == std::vector<std::size_t>{1, 4});
  CHECK(result.conflict_is_minimal);
  CHECK_FALSE(result.conflict_needs_objective);
  const Result domain = solved(
      R"j({"variables": {"x": [-1, 1]}, "minimize": "log(x)", "constraints": ["x <= -0.5"]})j",
      options);
  CHECK(domain.conflict == std::vector<std::size_t>{0});
  CHECK(domain.conflict_needs_objective);
}

TEST_CASE("lemmas settle what boxes alone cannot", "[verdicts]") {
  for (const char* name : {"arm-near", "arm-far-expanded", "waves-medium-near"}) {
    CAPTURE(name);
    const Problem problem = Problem::load(fmt::format("bench/problems/trig8/{}.json", name));
    Options options = limited();
    options.max_evaluations = 1'000'000;
    const Result result = solve(problem, options);
    CHECK(result.verdict == Verdict::infeasible);
    CHECK(result.conflict.at(0) == 0);
  }
  const std::string tie = R"j({"variables": {"x": [-9, 9], "y": [-9, 9]},
      "constraints": ["x*y + sin(y) < 1", "x < 8", "2*sin(y) + 2*y*x >= 2"]})j";
  CHECK(solved(tie).conflict == std::vector<std::size_t>{0, 2});
  Options without = limited();
  without.lemmas = false;
  CHECK(solved(tie, without).verdict == Verdict::unknown);
}

TEST_CASE("narrowing bounds variables that have no bounds", "[verdicts]") {
  const Result result = solved(R"j({"variables": {"x": ["-inf", "inf"], "y": ["-inf", "inf"]},
      "constraints": ["x^2 + exp(abs(y)) <= 5", "x*y >= 4"]})j");
  CHECK(result.verdict == Verdict::infeasible);
  CHECK(result.boxes < 9);
}

TEST_CASE("a proof is the same at any number of threads", "[verdicts]") {
  const auto run = [](int threads) {
    const Result result = solve(Problem::load("bench/problems/trig8/mixing-far.json"),
                                {.time_limit = std::chrono::minutes(10), .threads = threads});
    CHECK(result.verdict == Verdict::infeasible);
    return std::tuple(result.boxes, result.evaluations, result.conflict);
  };
  CHECK((run(1) == run(2)));
}

TEST_CASE("an easy feasible problem never starts a proof", "[verdicts]") {
  CHECK(solve(Problem::load("bench/problems/trig8/arm-loose.json")).boxes == 0);
}

}  // namespace gavel::test
