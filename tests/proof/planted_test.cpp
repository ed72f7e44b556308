// A solution is planted in a random problem, and the proof is followed down to it. No search is
// involved, so nothing hides a box that is wrongly excluded.

#include "support/planted.hpp"
#include <fmt/format.h>

#include <cmath>

#include "proof/prover.hpp"
#include "proof/slopes.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

using Backends = std::vector<TestBackend>;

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

/// NaN if slopes do not apply.
double bound_with_slopes(const Problem& problem, double cutoff) {
  const Domain domain(problem.model(), {});
  std::optional<Lemmas> slopes = find_slopes(problem.model(), domain.fixed);
  if (!slopes) return undefined;
  const Relaxation relaxation(problem.model(), domain, {}, std::move(slopes));
  Workers workers(1);
  const auto bounder = host_backends().front().bounder_for(relaxation);
  Prover prover({&relaxation}, *bounder, workers,
                [](auto /*point*/, double /*cutoff*/) { return false; });
  while (prover.has_open_boxes() && prover.boxes() < 2000) prover.advance(cutoff, {});
  return prover.bound();
}

}  // namespace

TEST_CASE("a planted solution is never excluded", "[proof]") {
  check_planted(host_backends(), 500);
}
TEST_CASE("a proof ends, and knows what it used", "[proof]") { check_proof(host_backends()); }

TEST_CASE("slopes never lift the bound above a solution's cost", "[proof]") {
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Rng rng(seed);
    const std::string objective = random_expression(rng, 3);
    const std::string text = fmt::format(
        R"({{"variables": {{"x": [-1.1, 2], "y": [0, 1], "z": [-2, 3]}}, "minimize": "{} + sin(3*x)*z",
            "constraints": ["{} {} 0.7"]}})",
        objective, random_expression(rng, 1), rng.among({"<", ">=", "== y*"}));
    const Problem problem = Problem::parse(text);
    if (!find_slopes(problem.model(), Domain(problem.model(), {}).fixed)) continue;
    const std::optional<double> cost =
        solve(problem, {.max_evaluations = 3000, .prove = false}).objective;
    if (!cost) continue;
    const double above = std::nextafter(*cost, infinity);
    CAPTURE(seed, text);
    REQUIRE(bound_with_slopes(problem, above + 0.01) <= above);
    ++checked;
  }
  CHECK(checked > 150);
}

TEST_CASE("slopes keep an infimum that no solution attains", "[proof]") {
  // In each, the cost falls toward 0 along y as x nears a value that it may not take.
  for (const auto& [objective, constraint] : std::vector<std::pair<const char*, const char*>>{
           {"(y - 0.5)^2 + x - 0.3", "x > 0.3"},
           {"(y - 0.5)^2 + (x - 0.3)^2", "x != 0.3"},
           {"(y - 0.5)^2 - 1/log(x/9)", "y <= 1"},
           {"(y - x)^2 + (x - 0.3)^3/(x - 0.3)", "y <= 1"}}) {
    CAPTURE(objective, constraint);
    const Problem problem = Problem::parse(fmt::format(
        R"({{"variables": {{"x": [0, 1], "y": [0, 1]}}, "minimize": "{}", "constraints": ["{}"]}})",
        objective, constraint));
    CHECK(bound_with_slopes(problem, 0.01) <= 0);
  }
}

TEST_CASE("on a card: a planted solution is never excluded", "[gpu]") {
  on_card([](const Backends& backends) { check_planted(backends, 500); });
}
TEST_CASE("on a card: a proof ends, and knows what it used", "[gpu]") { on_card(check_proof); }

TEST_CASE("a million planted solutions are never excluded", "[.million]") {
  check_planted({host_backends().front()}, 1'000'000);
}

}  // namespace gavel::test
