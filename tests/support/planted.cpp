#include "support/planted.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/model.hpp"
#include "numeric/interval.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

std::string exactly(double value) { return fmt::format("({})", Rational(value).get_str()); }

/// An expression that is defined at the point, and doubles on either side of its value there.
std::pair<std::string, Interval> defined_expression(Rng& rng, const std::vector<double>& point) {
  while (true) {
    std::string text = random_expression(rng, 1 + static_cast<int>(rng.below(3)));
    const Problem problem = minimizing(text);
    const auto value = true_value(problem.model().graph, problem.model().cost, point);
    if (!value) continue;
    const Interval around{mpfr_get_d(value->get(), MPFR_RNDD), mpfr_get_d(value->get(), MPFR_RNDU)};
    if (std::abs(around.low) < 1e100) return {std::move(text), around};
  }
}

}  // namespace

std::optional<Planted> plant(std::uint64_t seed) {
  Rng rng(seed);
  const auto coordinate = [&] {
    return rng.among({rng.between(-3, 3), rng.between(0, 1), 0.0, 1.0, 0.5});
  };
  Planted planted{"", {coordinate(), coordinate(), std::round(coordinate())}};
  std::vector<std::string> bounds;
  for (const double x : planted.point) {
    const auto bound = [&](double side) {
      return rng.below(12) == 0 ? fmt::format("{}", side * infinity)
                                : exactly(x + side * rng.among({0.0, 1e-9, 1.0, 2.7, 40.0}));
    };
    const std::string lower = bound(-1);
    bounds.push_back(fmt::format(R"(["{}", "{}"])", lower, bound(1)));
  }
  // The solutions are a few units in the last place wide, or lie on the edge of a domain.
  std::string constraints =
      fmt::format(R"("sqrt({} - x) >= 0")", exactly(planted.point[0] + rng.among({0.0, 9.0})));
  for (std::size_t count = 1 + rng.below(4); count > 0; --count) {
    const auto [text, around] = defined_expression(rng, planted.point);
    const std::string above = fmt::format("{} >= {}", text, exactly(around.low));
    const std::string below = fmt::format("{} <= {}", text, exactly(around.high));
    constraints += fmt::format(
        R"(, "{}")",
        rng.among({above, below, fmt::format("{} and {}", above, below), "log(y) < -9 or " + below,
                   fmt::format("{} == {}", text, exactly(around.low))}));
  }
  const auto [objective, cost] = defined_expression(rng, planted.point);
  planted.cost = cost.high;
  planted.text = fmt::format(
      R"({{"variables": {{"x": {}, "y": {}, "z": {{"bounds": {}, "integer": true}}}}, "minimize": "{}", "constraints": [{}]}})",
      bounds[0], bounds[1], bounds[2], objective, constraints);
  // The oracle can misjudge a tie, so the verifier has the last word.
  const Evaluation evaluation =
      evaluate(Problem::parse(planted.text), {{"x", "y", "z"}, planted.point});
  const bool confirmed =
      evaluation.solution && evaluation.objective >= cost.low && evaluation.objective <= cost.high;
  return confirmed ? std::optional(planted) : std::nullopt;
}

}  // namespace gavel::test
