#include <fmt/format.h>

#include <cmath>

#include "model/model.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"
#include "verify/rigorous.hpp"

namespace gavel::test {
namespace {

Evaluation check_at(std::string_view constraint, double x,
                    std::string_view bounds = R"(["-inf", "inf"])") {
  return evaluate(
      Problem::parse(fmt::format(R"({{"variables": {{"x": {}}}, "constraints": ["{}"]}})", bounds,
                                 constraint)),
      {{"x"}, {x}});
}

std::optional<bool> holds(std::string_view constraint, double x = 0) {
  return check_at(constraint, x).constraints[0].satisfied;
}

/// Checks both arithmetics against the oracle, and returns whether the quick one had an answer.
bool check_enclosures(const Model& model, const std::vector<double>& point) {
  const Plan plan(model.graph, std::array{model.cost});
  const Enclosure<Interval> quick = plan.enclose(IntervalArithmetic{}, point, {})[0];
  const PreciseArithmetic arithmetic(128);
  const Enclosure<PreciseRange> precise = plan.enclose(arithmetic, point, {})[0];
  const std::optional<BigFloat> truth = true_value(model.graph, model.cost, point);
  if (!truth) {
    REQUIRE_FALSE(quick.defined());
    // The oracle overflows where the precise arithmetic gives an infinite end.
    REQUIRE(
        (!precise.defined() || std::isinf(arithmetic.rounded(precise.range, MPFR_RNDN).middle())));
    return quick.state == Definedness::undefined;
  }
  const auto holds_truth = [&](Definedness state, double low, double high) {
    if (state != Definedness::defined) return state == Definedness::undecided;
    return mpfr_cmp_d(truth->get(), low) >= 0 && mpfr_cmp_d(truth->get(), high) <= 0;
  };
  REQUIRE(holds_truth(quick.state, quick.range.low, quick.range.high));
  const double nearest = mpfr_get_d(truth->get(), MPFR_RNDN);
  const Interval ends = arithmetic.rounded(precise.range, MPFR_RNDN);
  REQUIRE(precise.state != Definedness::undefined);
  REQUIRE((!precise.defined() || (ends.low <= nearest + 1e-170 && nearest - 1e-170 <= ends.high)));
  return quick.defined();
}

}  // namespace

TEST_CASE("each operation's enclosure holds its true value", "[verify]") {
  Rng rng(3);
  for (const std::string& operation : every_operation()) {
    const Problem problem = minimizing(operation);
    int answered = 0;
    for (int sample = 0; sample < 400; ++sample) {
      const std::vector point = {rng.awkward(), rng.awkward(), 0.0};
      CAPTURE(operation, fmt::format("{} {}", point[0], point[1]));
      answered += static_cast<int>(check_enclosures(problem.model(), point));
    }
    CAPTURE(operation);
    CHECK(answered > 300);
  }
}

TEST_CASE("a random expression's enclosure holds its true value", "[verify]") {
  int answered = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Rng rng(seed);
    const std::string text = random_expression(rng, 4);
    const std::vector point = {rng.between(-2, 2), rng.among({0.0, 1.0, -2.0, 0.7}),
                               rng.between(0, 4)};
    CAPTURE(seed, text, point);
    answered += static_cast<int>(check_enclosures(minimizing(text).model(), point));
  }
  CHECK(answered > 2700);
}

TEST_CASE("decimals and pi mean what they say", "[verify]") {
  CHECK(holds("x <= 0.1", 0.1) == false);  // That double is above a tenth.
  CHECK(holds("x < 0.3", 0.3) == true);
  CHECK(holds("0.1 + 0.7 >= 0.8") == true);
  CHECK(holds("0.1 + 0.2 > 0.3") == false);
  CHECK(holds("x < pi", 3.141592653589793) == true);
  CHECK(holds("x + 1e-300 > x", 1e300) == true);
  for (const char* tie :
       {"sin(pi)", "cos(pi/3) - 0.5", "sqrt(0.01) - 0.1", "log10(0.001) + 3", "8^(1/3) - 2",
        "cbrt(-0.027) + 0.3", "acos(-1) - pi", "4*atan(1) - pi", "atan2(0, -1) - pi",
        "atan2(-1, -1) + 3*pi/4", "exp(0) - 1", "mod(3*pi, 2*pi) - pi", "hypot(0.3, 0.4) - 0.5",
        "floor(0.1*30) - 3", "exp(x + 1) - exp(x + 1)", "0^0 - 1", "atan2(0, 0)", "mod(-1, 3) - 2",
        "mod(1, -3) + 2"}) {
    CAPTURE(tie);
    CHECK(holds(fmt::format("0 <= {} <= 0", tie)) == true);
    CHECK(holds(fmt::format("{} != 0", tie)) == false);
  }
}

TEST_CASE("an undefined point is no solution", "[verify]") {
  for (const char* nothing : {"sqrt(-1)", "log(0)", "1/0", "0/0", "(-8)^(1/3)", "0^-1", "tan(pi/2)",
                              "csc(0)", "asin(1 + 1e-30)", "acosh(1 - 1e-30)", "atanh(1)",
                              "mod(1, 0)", "0 * log(x)", "log(x) - log(x)", "x / x", "log(x)^0",
                              "max(1, log(x))", "1 / (0.1 + 0.2 - 0.3)", "if(log(x) < 1, 0, 0)"}) {
    CAPTURE(nothing);
    const Evaluation evaluation = check_at(fmt::format("{0} <= 0 or {0} > 0", nothing), 0);
    CHECK(evaluation.constraints[0].satisfied == false);
    CHECK_FALSE(evaluation.constraints[0].margin.has_value());
    CHECK_FALSE(evaluate(minimizing(nothing), {{"x", "y", "z"}, {0, 0, 0}}).solution);
  }
  CHECK(holds("log(x) < 1 or x < 1") == true);
  CHECK(holds("if(x > 0, log(x), 1) > 0") == true);
}

TEST_CASE("equality has a tolerance, except in a condition", "[verify]") {
  CHECK(holds("x == 1 + 1e-8", 1) == true);
  CHECK(holds("x == 1 + 1.0000000000000000000001e-8", 1) == false);
  CHECK(holds("if(x == 1e-9, 1, 0) > 0") == false);
  const Problem problem = Problem::parse(R"({"variables": {"x": [0, 1]}, "equality_tolerance": 0.5,
      "constraints": ["x == 0.25", {"expr": "x == 0.25", "tolerance": 0}]})");
  const Evaluation evaluation = evaluate(problem, {{"x"}, {0}});
  CHECK(evaluation.constraints[0].margin == 0.25);
  CHECK(evaluation.constraints[1].satisfied == false);
}

TEST_CASE("what no precision decides stays undecided", "[verify]") {
  const Evaluation evaluation = check_at("sin(2*x) >= 2*sin(x)*cos(x)", 0.5);
  CHECK_FALSE(evaluation.solution);
  CHECK_FALSE(evaluation.constraints[0].satisfied.has_value());
  CHECK(holds("sin(x)^2 + cos(x)^2 < 1 + 1e-1000", 0.5) == true);
  CHECK(holds("exp(x) < exp(x + 1)", 1000) == true);
  CHECK(holds("exp(x) >= exp(x + 1)", 1e300) != true);
  CHECK(holds("sin(exp(x)) <= 1", 1e300) == true);
}

TEST_CASE("a number that no precision settles is left out, not guessed", "[verify]") {
  for (const char* objective : {"ceil(log(x)/log(2))", "exp(1e10*x) - exp(1e10*x + 1)"}) {
    const Evaluation evaluation = evaluate(minimizing(objective), {{"x", "y", "z"}, {8, 0, 0}});
    CHECK(evaluation.solution);
    CHECK_FALSE(evaluation.objective.has_value());
  }
  CHECK_FALSE(check_at("ceil(log(x)/log(2)) < 9", 8).constraints[0].margin.has_value());
}

TEST_CASE("erf is safe where MPFR's series cancels", "[verify]") {
  CHECK_FALSE(holds("erf(sqrt(x)) <= erf(sqrt(3))", 3).has_value());
  CHECK(holds("erf(sqrt(x)) <= erf(sqrt(3)) + 1e-100", 3) == true);
}

TEST_CASE("a parameter is the same number as its value", "[verify]") {
  const Problem problem = Problem::parse(R"j({"variables": {"x": ["low", "high"]},
      "parameters": {"low": "sqrt(2)", "high": "low"}, "constraints": ["x <= sqrt(2) <= high"]})j");
  CHECK(solve(problem).point.values == std::vector{std::sqrt(2.0)});
}

TEST_CASE("bounds have no tolerance, and equal bounds are a constant", "[verify]") {
  CHECK(check_at("x < 1", 0.1, "[0, 0.1]").faults ==
        std::vector<std::string>{"x = 0.1 is outside its bounds"});
  CHECK(check_at("x < 1", std::nextafter(0.1, 0), "[0, 0.1]").solution);
  CHECK(check_at("x < 9", 2.5, R"({"bounds": [0, 9], "integer": true})").faults ==
        std::vector<std::string>{"x = 2.5 is not an integer"});
  CHECK(check_at("10 * x <= 1", 0.1, "[0.1, 0.1]").solution);
  CHECK_FALSE(check_at("10 * x > 1", 0.1, R"([0.1, "1/10"])").solution);
  CHECK_FALSE(check_at("x < 1", 0.2, "[0.1, 0.1]").solution);
  CHECK_FALSE(check_at("sin(x) > 0", 3.141592653589793, R"(["pi", "pi"])").solution);
  CHECK_FALSE(
      check_at("x < 9", 2,
               R"({"bounds": [2.00000000000000000001, 2.00000000000000000001], "integer": true})")
          .solution);
}

TEST_CASE("a constraint reports its value and its margin", "[verify]") {
  const auto report = [](std::string_view constraint) {
    return check_at(constraint, 2).constraints[0];
  };
  CHECK(report("1 < 3*x <= 6.5").value == 6);
  CHECK(report("1 < 3*x <= 6.5").margin == 0.5);
  CHECK(report("x >= 2.1").margin == -0.1);
  CHECK(report("x > 5 or x < 3").margin == 1);
  CHECK(report("sqrt(-x) > 0 or x != 5").margin == 3);
}

}  // namespace gavel::test
