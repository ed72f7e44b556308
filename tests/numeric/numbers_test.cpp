#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "numeric/interval.hpp"
#include "numeric/sincos.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"

namespace gavel::test {

TEST_CASE("a decimal is read exactly", "[numeric]") {
  CHECK(parse_decimal("0.1") == Rational(1, 10));
  CHECK(parse_decimal("-12.50e+2") == Rational(-1250));
  CHECK(parse_decimal(".5E-1") == Rational(1, 20));
  CHECK(parse_decimal("010.") == Rational(10));
  CHECK(parse_decimal("1e4000").has_value());
  CHECK_FALSE(parse_decimal("1e4001").has_value());
  CHECK_FALSE(parse_decimal("1e-99999999999999999999999").has_value());
}

TEST_CASE("the nearest double to a decimal is the one that strtod gives", "[numeric]") {
  Rng rng(1);
  for (int k = 0; k < 5000; ++k) {
    const int exponent = rng.among({-340, -325, -20, 0, 290}) + static_cast<int>(rng.below(20));
    const std::string text =
        fmt::format("{}.{}e{}", rng.below(1000), rng.below(rng.among({100UL, ~0UL})), exponent);
    CAPTURE(text);
    REQUIRE(nearest_double(parse_decimal(text).value_or(-1)) == std::strtod(text.c_str(), nullptr));
  }
}

TEST_CASE("a rational power is exact or absent", "[numeric]") {
  CHECK(rational_power(Rational(1, 100), Rational(1, 2), 999) == Rational(1, 10));
  CHECK(rational_power(8, Rational(-2, 3), 999) == Rational(1, 4));
  CHECK(rational_power(-2, -3, 999) == Rational(-1, 8));
  CHECK(rational_power(0, 0, 999) == Rational(1));
  CHECK_FALSE(rational_power(2, Rational(1, 2), 999).has_value());
  CHECK_FALSE(rational_power(-8, Rational(1, 3), 999).has_value());
  CHECK_FALSE(rational_power(0, -1, 999).has_value());
  CHECK_FALSE(rational_power(3, 1'000'000'000, 999).has_value());
}

TEST_CASE("intervals stay points while doubles are exact", "[numeric]") {
  const auto width = [](Op op, double a, double b) {
    return IntervalArithmetic::apply(op, {a, a}, {b, b}).range.width();
  };
  CHECK(width(Op::Add, 0.5, 0.25) == 0);
  CHECK(width(Op::Mul, -3, 7) == 0);
  CHECK(width(Op::Div, 1, 8) == 0);
  CHECK(width(Op::Add, 1, 1e-30) == 0x1p-52);
  CHECK(width(Op::Div, 1, 3) == 0x1p-54);
  CHECK(width(Op::Mul, 1e-200, 1e-200) > 0);
}

TEST_CASE("sincos keeps its error bound, fused or not", "[numeric]") {
  const Problem problem = Problem::parse(
      R"({"variables": {"x": [0, 1]}, "constraints": ["sin(x) >= 0", "cos(x) >= 0"]})");
  const Landscape landscape(problem.model(), {});
  Rng rng(2);
  Table points(1, 4096);
  for (double& angle : points.values) {
    const double reach = rng.among({1.0, 8.0, 1000.0, math::sincos_reach});
    angle = rng.between(-reach, reach);
    const double eighth = std::numbers::pi / 4;  // The series is worst where quadrants meet.
    if (rng.below(2) == 0) angle = std::trunc(angle / eighth) * eighth;
  }
  std::vector<Table> results;
  for (const TestBackend& backend : host_backends()) {
    results.push_back(outputs_on(backend, landscape, points));
  }
  for (std::size_t k = 0; k < points.columns; ++k) {
    for (std::size_t row = 0; row < 2; ++row) {
      const double truth =
          true_double(problem.model().graph, problem.model().rows[row].margin, points.column(k));
      CAPTURE(points.values[k], row);
      for (const Table& outputs : results) {
        REQUIRE(std::abs(outputs.row(row + 1)[k] - truth) <= math::sincos_error / 2);
      }
    }
  }
}

}  // namespace gavel::test
