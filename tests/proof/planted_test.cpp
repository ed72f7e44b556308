// A solution is planted in a random problem, and the proof is followed down to it. No search is
// involved, so nothing hides a box that is wrongly excluded.

#include <fmt/format.h>

#include <cmath>

#include "proof/prover.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

using Backends = std::vector<TestBackend>;

struct Planted {
  std::string text;
  std::vector<double> point;
  double cost = 0;  ///< At least the point's.
};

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

bool holds(Box box, const std::vector<double>& point) {
  for (std::size_t k = 0; k < point.size(); ++k) {
    if (!(box[k] <= point[k] && point[k] <= box[point.size() + k])) return false;
  }
  return true;
}

/// Returns whether the planted point survived, with a bound that does not pass its cost.
bool follow(const Planted& planted, const Relaxation& relaxation, Bounder& bounder, double cutoff) {
  const BoundProgram program = relaxation.program();
  const std::size_t columns = bounder.granule();
  std::vector<double> box = relaxation.first_box;
  std::vector<double> batch(box.size() * columns);
  for (int depth = 0; depth < 110; ++depth) {
    for (std::size_t k = 0; k < batch.size(); ++k) batch[k] = box[k / columns];
    bounder.prune(batch, columns, {cutoff}, 0);
    for (std::size_t field = 0; field < box.size(); ++field) box[field] = batch[field * columns];
    const double verdict = box[program.verdict_field()];
    if (verdict == box_excluded || !holds(box, planted.point) ||
        box[program.bound_field()] > planted.cost) {
      return false;
    }
    if (verdict == box_too_small) break;
    BoxStack halves(box.size());
    push_halves(box, static_cast<std::size_t>(verdict), program, halves);
    const Box next = halves[holds(halves[0], planted.point) ? 0 : 1];
    box.assign(next.begin(), next.end());
  }
  return true;
}

/// Each problem goes to one back end, in turn.
void check_planted(const Backends& backends, std::uint64_t count) {
  std::uint64_t followed = 0;
  for (std::uint64_t seed = 0; followed < count; ++seed) {
    const std::optional<Planted> planted = plant(seed);
    if (!planted) continue;
    const Problem problem = Problem::parse(planted->text);
    const Relaxation relaxation(problem.model(), Domain(problem.model(), {}), {});
    const TestBackend& backend = backends[followed++ % backends.size()];
    CAPTURE(seed, backend.name, planted->text);
    REQUIRE(follow(*planted, relaxation, *backend.bounder_for(relaxation),
                   seed % 3 == 0 ? infinity : planted->cost));
  }
}

void check_proof(const Backends& backends) {
  const Problem problem =
      Problem::parse(R"({"variables": {"x": [-3, 3], "y": [-3, 3], "z": [-3, 3]},
      "constraints": ["z <= 9", "sin(3*x)*cos(y) + sin(y - z) >= 1.9", "x^2 + y^2 + z^2 <= 0.9"]})");
  const Relaxation relaxation(problem.model(), Domain(problem.model(), {}), {});
  for (const TestBackend& backend : backends) {
    CAPTURE(backend.name);
    Workers workers(1);
    const auto bounder = backend.bounder_for(relaxation);
    Prover prover({&relaxation}, *bounder, workers,
                  [](auto /*point*/, double /*cutoff*/) { return false; });
    while (prover.has_open_boxes() && prover.boxes() < 100'000) prover.advance(infinity, {});
    CHECK(prover.excluded_share() == 1);
    CHECK(bounder->used_outputs() == std::vector{false, false, true, true});
  }
}

}  // namespace

TEST_CASE("a planted solution is never excluded", "[proof]") {
  check_planted(host_backends(), 500);
}
TEST_CASE("a proof ends, and knows what it used", "[proof]") { check_proof(host_backends()); }

TEST_CASE("on a card: a planted solution is never excluded", "[gpu]") {
  on_card([](const Backends& backends) { check_planted(backends, 500); });
}
TEST_CASE("on a card: a proof ends, and knows what it used", "[gpu]") { on_card(check_proof); }

TEST_CASE("a million planted solutions are never excluded", "[.million]") {
  check_planted({host_backends().front()}, 1'000'000);
}

}  // namespace gavel::test
