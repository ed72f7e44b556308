#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

std::optional<double> value_of(std::string_view expression) {
  return evaluate(minimizing(expression), {{"x", "y", "z"}, {2, 3, 4}}).objective;
}

std::optional<double> objective_at(const std::string& text, const Point& point) {
  return evaluate(Problem::parse(text), point).objective;
}

}  // namespace

TEST_CASE("operators bind as the manual says", "[formats]") {
  CHECK(value_of("-x^2") == -4);
  CHECK(value_of("x^y^2") == 512);
  CHECK(value_of("x**y**2") == 512);
  CHECK(value_of("2^-x*y") == 0.75);
  CHECK(value_of("2^-x^2") == 0.0625);
  CHECK(value_of("z - y - x") == -1);
  CHECK(value_of("z / x / x") == 1);
  CHECK(value_of("x + y * z") == 14);
  CHECK(value_of("x * -y + +z") == -2);
  CHECK(value_of("--x") == 2);
  CHECK(value_of("if(x < y < z, 1, 0)") == 1);
  CHECK(value_of("if(x < z < y, 1, 0)") == 0);
  CHECK(value_of("if(x > 0 or y < 0 and z < 0, 1, 0)") == 1);
  CHECK(value_of("if((x > 0 or y < 0) and z < 0, 1, 0)") == 0);
  CHECK(value_of("min(z, y, x, 7) + max(x, z, y) + hypot(x, y, 6)") == 13);
  CHECK(value_of("1. + .5 + 2e1 + 25E-2") == 21.75);
}

TEST_CASE("names may use any script, and formulas any order", "[formats]") {
  CHECK(objective_at(R"({"minimize": "größe", "definitions": {"größe": "角 * k", "角": "θ1 + x₁"},
                         "parameters": {"k": "2 * sec", "sec": 5}, "variables": {"θ1": [0, 9], "x₁": [0, 9]}})",
                     {{"x₁", "θ1"}, {1, 2}}) == 30);
}

TEST_CASE("a file as people save it reads like a clean one", "[formats]") {
  const Point point{{"x"}, {2}};
  CHECK(objective_at(
            "\uFEFF{\r\n\t\"variables\": {\"x\": [0, 9]},\r\n\t\"minimize\": \"x + 1\"\r\n}\r\n",
            point) == 3);
  CHECK(objective_at(R"({/* one */ "variables": {"x": [0, 9]}, // two
                        "minimize": "x +\n 1"})",
                     point) == 3);
  CHECK(value_of("−x\u00A0×\u2009y ÷ z · cos(π)") == 1.5);
  CHECK(value_of("if(x ≤ 2 and y ≥ 3 and z ≠ 0, 1, 0)") == 1);
}

TEST_CASE("numbers in JSON keep their digits, and meta may hold anything", "[formats]") {
  CHECK(
      objective_at(
          R"({"variables": {"x": [0, 1e400]}, "parameters": {"a": 0.30000000000000000001, "b": -0, "c": 123456789012345678901234567890},
                         "minimize": "(a - 0.3) * 1e20 + b + c - 123456789012345678901234567889",
                         "meta": {"k": [1e999, {"k": null}], "k": "variables"}})",
          {{"x"}, {2}}) == 2);
}

TEST_CASE("setting a parameter changes what uses it, and no copy", "[formats]") {
  const Problem original = Problem::parse(
      R"({"variables": {"x": [0, 1]}, "parameters": {"a": 1, "b": "2 * a", "c": 5}, "minimize": "b"})");
  Problem changed = original;
  changed.set("a", "c / 2");
  changed.set("c", "0.1");
  CHECK(evaluate(changed, {{"x"}, {0}}).objective == 0.1);
  CHECK(evaluate(original, {{"x"}, {0}}).objective == 2);
}

TEST_CASE("a sum of a million terms is solved", "[formats]") {
  const Result result =
      solve(Problem::parse(fmt::format(
                R"({{"variables": {{"x": [0, 1]}}, "constraints": ["400000 <= {} <= 500000"]}})",
                repeated("x", 1'000'000, "+"))),
            {.time_limit = std::chrono::minutes(10)});
  REQUIRE(result.verdict == Verdict::feasible);
  CHECK(result.point.at("x") >= 0.4);
  CHECK(result.point.at("x") <= 0.5);
}

TEST_CASE("nothing that is deep costs stack", "[formats]") {
  constexpr std::size_t links = 100'000;
  std::string definitions = fmt::format(R"("d{}": "x")", links);
  for (std::size_t k = 0; k < links; ++k) {
    definitions += fmt::format(R"j(, "d{}": "abs(d{})")j", k, k + 1);
  }
  const std::string nested = repeated("abs(", 19'000) + "x" + repeated(")", 19'000);
  const Problem problem = Problem::parse(fmt::format(
      R"({{"variables": {{"x": [0, 1]}}, "definitions": {{{}}}, "constraints": ["d0 > 0.25", "{} < 0.75", "{}", "{} < 1"]}})",
      definitions, nested, repeated("x > 0", links, " or "), repeated("x", links, "*")));
  CHECK(solve(problem, {.time_limit = std::chrono::minutes(10)}).verdict == Verdict::feasible);
}

}  // namespace gavel::test
