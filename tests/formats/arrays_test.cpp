#include <fmt/format.h>

#include <cmath>

#include "support/foreign.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

std::string with_arrays(std::string_view more) {
  return fmt::format(
      R"({{"parameters": {{"n": 3, "w": [2, 3, 5], "m": [[1, 2], [3, 4]], "h[i in 0..n]": "i/2"}},
                          "variables": {{"x[i in 1..n]": [0, "10*i"]}}, {}}})",
      more);
}

std::optional<double> value_with_arrays(std::string_view formula) {
  const Problem problem = Problem::parse(with_arrays(fmt::format(R"("minimize": "{}")", formula)));
  const Point point{{"x[1]", "x[2]", "x[3]"}, {1, 2, 4}};
  CHECK(evaluate(converted(problem), point).objective == evaluate(problem, point).objective);
  return evaluate(problem, point).objective;
}

}  // namespace

TEST_CASE("sums and products go over their ranges", "[arrays]") {
  CHECK(value_with_arrays("sum(i in 1..n, w[i] * x[i])") == 28);
  CHECK(value_with_arrays("2 * prod(i in 1..n, x[i] + 1)^2") == 1800);
  CHECK(value_with_arrays("sum(i in 1..n, j in i + 1..n, x[i] * x[j])") == 14);
  CHECK(value_with_arrays("sum(i in 1..2, prod(j in 1..2, m[i, j]) - i)") == 11);
  CHECK(value_with_arrays("sum(i in 1..0, x[99]) + prod(i in 2..1, (x[0]))") == 1);
  CHECK(value_with_arrays("sum(i in 0..n, h[i]) + x[mod(n, n) + 1] + x[w[1]]") == 6);
  CHECK(value_with_arrays("sum(i in 1..2, sum(i in 1..3, i) * if(i == 2, 1, 0))") == 6);
}

TEST_CASE("a count can be set, before or after other parameters", "[arrays]") {
  Problem problem = Problem::parse(R"j({"parameters": {"half": 1, "n": "2 * half", "top": 1},
      "variables": {"x[i in 1..n]": [0, 9]}, "maximize": "sum(i in 1..n, x[i])",
      "constraints": [{"name": "cap", "for": "i in 1..n", "expr": "x[i] <= top * i"}]})j");
  problem.set("top", "2");
  problem.set("half", "2");
  const Result result = settled(problem);
  CHECK(std::abs(result.objective.value_or(0) - 20) < 1e-6);
  CHECK(result.constraints.at(3).name == "cap[4]");
  problem.set("top", "1");
  problem.set("n", "3");
  CHECK(std::abs(settled(problem).objective.value_or(0) - 6) < 1e-6);
}

TEST_CASE("a variable drawn from a list has its exact values", "[arrays]") {
  const TemporaryFolder folder;
  const Problem problem = Problem::parse(R"j({"variables": {"r": {"values": [0.7, "pi", 0.1, 0.3]}},
                                              "minimize": "r", "constraints": ["10*r >= 3"]})j");
  CHECK(settled(problem).point.at("r") == 0.3);
  const Result result = solve(problem, {.certificate = folder.path() / "proof"});
  CHECK(verify(problem, folder.path() / "proof").point == result.point);
  CHECK(to_wolfram(problem, result).ends_with("{r -> 3/10}\n"));
  CHECK(evaluate(problem, result.point).solution);
  CHECK_THROWS_AS(evaluate(problem, {{"r"}, {0.5}}), InputError);
}

TEST_CASE("a start is tried first", "[arrays]") {
  const Problem problem =
      Problem::parse(R"j({"variables": {"x": {"bounds": [0, 1], "start": 0.123456789}},
                                              "constraints": ["floor(1e12 * abs(x - 0.123456789)) == 0"]})j");
  CHECK(solve(converted(problem), {.max_evaluations = 100}).has_point());
}

TEST_CASE("convert keeps the meaning of any expression", "[arrays]") {
  Rng rng(21);
  for (int round = 0; round < 300; ++round) {
    const std::string expression = random_expression(rng, 4);
    const Problem problem = minimizing(expression);
    const Point point{{"x", "y", "z"}, {rng.between(-2, 2), rng.between(0, 2), 1}};
    CAPTURE(expression, to_json(problem));
    REQUIRE(evaluate(converted(problem), point).objective == evaluate(problem, point).objective);
  }
  const Problem odd = Problem::parse(
      R"j({"variables": {"`pi`": [0, 1], "`a \"b\"`": [0, "1e-4000/3"]}, "equality_tolerance": 0.5,
      "constraints": ["`pi` + pi == 3 + `a \"b\"`", {"expr": "`pi` == 0.25", "tolerance": 0.125, "weight": 3}]})j");
  for (const double value : {0.1, 0.2, 0.36}) {
    CHECK(evaluate(converted(odd), {{"pi", "a \"b\""}, {value, 0}}).solution == (value == 0.2));
  }
}

TEST_CASE("a bad index is named with its cause and a fix", "[arrays]") {
  std::vector<Refusal> refusals{
      {R"("minimize": "x[4]")", "unknown name 'x[4]'"},
      {R"("minimize": "x")", "give it an index"},
      {R"("minimize": "x[n/2]")", "has to be a whole number"},
      {R"("minimize": "x[1")", "a '[' that is never closed"},
      {R"j("minimize": "sum(x[1], x[2])")j", "needs an index and its range"},
      {R"j("minimize": "sum(i in 1, i)")j", "a range needs two ends"},
      {R"j("minimize": "sum(i in 1..1e9, i)")j", "past the limit"},
      {R"j("minimize": "sum(i in 1..9999, j in 1..9999, i)")j", "past the limit"},
      {R"("constraints": [{"for": "i in 1..200000", "expr": "x[1] > 0"}])", "limit of 100000"},
      {R"("constraints": [{"for": "i in 1", "expr": "x[i] > 0"}])", "these indices cannot be read"},
      {R"("definitions": {"d[i in 1..2]": "d[3 - i]"})", "d[1] -> d[2] -> d[1]"},
      {R"("definitions": {"w[2]": 1})", "'w[2]' is declared twice"}};
  for (Refusal& refusal : refusals) refusal.text = with_arrays(refusal.text);
  refusals.push_back({R"({"variables": {"r": {"values": [1, 1.0]}}})", "no two alike"});
  check_refusals("p.json", refusals);
}

}  // namespace gavel::test
