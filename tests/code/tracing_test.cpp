#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "gavel/gavel.hpp"
#include "run/identity.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

static_assert(!std::is_constructible_v<bool, Condition> && !std::is_constructible_v<bool, Expr>);
static_assert(!std::is_constructible_v<double, Expr>);

/// As a researcher might have it already.
template <class T>
T energy(const T& x, const T& y) {
  using std::cos, std::pow, std::max, std::sqrt, std::atan;
  T sum = 0;
  for (int k = 1; k <= 3; ++k) sum += cos(k * x - y) / k;
  return sum + pow(x - 0.25, 2) + max(-y, y * y) - atan(y / sqrt(1 + x * x));
}

std::string refusal(const std::function<void()>& change) {
  try {
    change();
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was accepted";
}

}  // namespace

TEST_CASE("a function template gives the same values on Expr, and gets a proof", "[code]") {
  Problem problem;
  const Expr x = problem.add_variable("x", -4, 4);
  problem.minimize(energy(x, problem.add_variable("y", "-pi", "pi")));
  const TemporaryFolder folder;
  const Result result = solve(problem, {.certificate = folder.path() / "proof"});
  REQUIRE(result.verdict == Verdict::optimal);
  CHECK(result.rigorous);
  CHECK(verify(Problem::parse(to_json(problem)), folder.path() / "proof").holds);

  Rng rng(1);
  std::vector<double> points(std::size_t{2} * 101);
  for (double& value : points) value = rng.between(-3, 3);
  const Batch batch = evaluate_batch(problem, points);
  REQUIRE(batch.objectives.size() == 101);
  for (std::size_t k = 0; k < 101; ++k) {
    CHECK(std::abs(batch.objectives[k] - energy(points[2 * k], points[2 * k + 1])) < 1e-13);
    CHECK(batch.objectives[k] > result.bound.value_or(infinity));
  }
}

TEST_CASE("code and a file make the very same problem", "[code]") {
  Problem problem;
  const Expr a = problem.add_parameter("a", "1.2");
  const Expr x = problem.add_variable("x", -a, infinity);
  const Expr n = problem.add_variable("n[1]", 1, 4, {.integer = true});
  problem.maximize(where(x == n || x > 2, mod(x, n), -hypot(x, "pi")));
  problem.require((x * n == a && x != 1) || log(x) >= "0.5", {.tolerance = "1e-6"});
  problem.require("x^2 <= 9");
  CHECK(identity_of(problem.model()) == identity_of(Problem::parse(R"j({
    "variables": {"x": ["-a", "inf"], "n[1]": {"bounds": [1, 4], "integer": true}},
    "parameters": {"a": 1.2}, "maximize": "if(x == n[1] or x > 2, mod(x, n[1]), -hypot(x, pi))",
    "constraints": [{"expr": "x * n[1] == a and x != 1 or log(x) >= 0.5", "tolerance": 1e-6},
                    "x^2 <= 9"]})j")
                                                        .model()));
}

TEST_CASE("a double means its binary value, and text and integers what they say", "[code]") {
  const auto verdict_if = [](const Condition& condition) {
    Problem problem;
    problem.add_variable("x", 0, 1);
    problem.require(condition);
    return solve(problem).verdict;
  };
  CHECK(verdict_if(Expr(0.1) * 10 > 1) == Verdict::feasible);
  CHECK(verdict_if(Expr("0.1") * 10 > 1) == Verdict::infeasible);
  CHECK(verdict_if(Expr((1LL << 53) + 1) > 0x1p53) == Verdict::feasible);
  CHECK(verdict_if(Expr(std::numbers::pi) < "pi") == Verdict::feasible);

  Problem problem = Problem::parse(
      R"({"variables": {"x": [0, 1]}, "parameters": {"a": "1/10"}, "constraints": ["10*a > 1"]})");
  problem.set("a", 0.1);
  CHECK(solve(problem).verdict == Verdict::feasible);
}

TEST_CASE("what code adds outlasts a change of shape, and leaves copies alone", "[code]") {
  Problem problem = Problem::parse(R"({"parameters": {"n": 2}, "equality_tolerance": 0.25,
    "variables": {"x[i in 1..n]": [0, 1]}})");
  const Problem before = problem;
  problem.add_parameter("least", 1);
  problem.require("sum(i in 1..n, x[i]) == least");
  problem.set("least", "3.2");
  CHECK(solve(problem).verdict == Verdict::infeasible);
  problem.set("n", "3");
  const Result result = solve(problem);
  CHECK(result.verdict == Verdict::feasible);
  CHECK(result.constraints.size() == 1);
  problem.set("least", "3.3");
  CHECK(solve(problem).verdict == Verdict::infeasible);
  CHECK(before.constraints().empty());
}

TEST_CASE("bounds from code outlast a script's bounds crossing", "[code]") {
  Problem problem = Problem::parse("a = 1; Minimize[{x, 0 <= x <= a, x >= 1/2}, x]", "a.wl");
  problem.minimize(problem.add_variable("y", 2, 3));
  problem.set("a", "0");
  CHECK(solve(problem).verdict == Verdict::infeasible);
  problem.set("a", "1");
  CHECK(solve(problem).objective == 2);
}

TEST_CASE("bad code is refused with its cause, and changes nothing", "[code]") {
  Problem problem;
  CHECK(refusal([&] { static_cast<void>(solve(problem)); }).ends_with("no variables"));
  const Expr x = problem.add_variable("x", 0, 1);
  problem.add_parameter("k", 2);
  const std::string before = to_json(problem);
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { problem.add_variable("x"); }, "twice"},
      {[&] { problem.add_variable("a b"); }, "cannot be a name"},
      {[&] { problem.add_parameter("pi", 3); }, "cannot be a name"},
      {[&] { problem.add_variable("y", 0, x); }, "not constant"},
      {[&] { problem.add_variable("y", infinity); }, "no real number"},
      {[&] { problem.minimize(x + undefined); }, "no real number"},
      {[&] { problem.minimize(x + "z"); }, "unknown name 'z'"},
      {[&] { problem.minimize("sum(i in 1..k, x)"); }, "cannot be a count"},
      {[&] { problem.require("x + 1"); }, "no comparison"},
      {[&] { problem.require(x < 1, {.weight = 0}); }, "weight"},
      {[&] { problem.require(x == 1, {.tolerance = -1}); }, "tolerance"},
      {[&] { problem.minimize(Expr::apply("gamma", x)); }, "no function 'gamma'"}};
  for (const auto& [change, cause] : cases) {
    const std::string message = refusal(change);
    CAPTURE(message, cause);
    CHECK(message.find(cause) != std::string::npos);
    CHECK(to_json(problem) == before);
  }
  problem.add_variable("y", 2, 1);
  CHECK(refusal([&] { static_cast<void>(solve(problem)); }).find("reversed") != std::string::npos);
}

TEST_CASE("a batch has no objectives if the problem has none, and ignores bounds", "[code]") {
  Problem problem;
  problem.require(0 <= 2 - problem.add_variable("x", 0, 0));
  const Batch batch = evaluate_batch(problem, std::array{1.0, 5.0});
  CHECK(batch.objectives.empty());
  CHECK(batch.margins == std::vector{1.0, -3.0});
}

TEST_CASE("long and much-shared formulas take no stack, and each part once", "[code]") {
  Problem problem;
  Expr state = problem.add_variable("x", 0, 1);
  for (int step = 1; step <= 100'000; ++step) {
    state = state * state;
    if (step % 1000 == 0) problem.require(state <= 1);
  }
  CHECK(problem.model().graph.size() < 101'000);
  CHECK(problem.constraints().size() == 100);
  CHECK(to_text(state).size() < 1000);
}

}  // namespace gavel::test
