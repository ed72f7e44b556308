#include <atomic>
#include <cmath>
#include <thread>

#include "gavel/gavel.hpp"
#include "support/catch.hpp"

namespace gavel::test {
namespace {

/// Its least value is 1 - sqrt(2), at x = y = sqrt(1/2) and n = 3.
BlackBox circle() {
  return {.variables = {{"x", 0, 1}, {"y", -2, 2}, {"n", 0, 9, true}},
          .constraints = {{1, 1, "circle"}, {.lower = 2.5}},
          .function = [](std::span<const double> p, std::span<double> values) {
            if (p[0] < 0 || p[0] > 1 || std::abs(p[1]) > 2 || p[2] != std::round(p[2])) {
              throw std::logic_error("called outside the bounds");
            }
            values[0] = p[0] * p[0] + p[1] * p[1];
            values[1] = p[2];
            return std::log(p[2] - 2) + 1 - p[0] - p[1];
          }};
}

BlackBox in_batches(BlackBox box) {
  box.batch = [function = std::exchange(box.function, {})](auto points, auto costs, auto values) {
    for (std::size_t k = 0; k < costs.size(); ++k) {
      costs[k] = function(points.subspan(3 * k, 3), values.subspan(2 * k, 2));
    }
  };
  return box;
}

}  // namespace

TEST_CASE("a black box is solved, and the result claims no rigour", "[black box]") {
  const Result result = solve(circle());
  CHECK(result.verdict == Verdict::feasible);
  CHECK(std::abs(result.objective.value_or(0) - (1 - std::sqrt(2.0))) < 1e-7);
  CHECK(result.point.at("n") == 3);
  CHECK(result.constraints[1].value == 3);
  CHECK(result.constraints[1].margin == 0.5);
  CHECK(result.uses_tolerance);
  CHECK_FALSE(result.bound);
  CHECK(to_text(result).find("only in floating point") != std::string::npos);
  CHECK(to_json(result).find(R"("rigorous":false)") != std::string::npos);

  BlackBox batched = in_batches(circle());
  batched.thread_safe = true;
  CHECK(solve(batched).point == result.point);
  batched.goal = BlackBox::Goal::maximize;
  CHECK(std::abs(solve(batched).objective.value_or(0) - (std::log(7.0) + 2)) < 1e-7);
}

TEST_CASE("a black box with no solution is unknown, within its evaluations", "[black box]") {
  const std::uint64_t limit = GENERATE(1, 2, 7, 100, 5000);
  BlackBox box = circle();
  box.constraints[1].lower = 10;
  std::uint64_t calls = 0;
  box.function = [&, function = box.function, own = std::this_thread::get_id()](auto... spans) {
    if (std::this_thread::get_id() != own) throw std::logic_error("called on another thread");
    ++calls;
    return function(spans...);
  };
  const Result result = solve(box, {.max_evaluations = limit});
  CHECK(result.verdict == Verdict::unknown);
  CHECK(result.stopped_by == StopReason::max_evals);
  CHECK(result.evaluations == calls);
  CHECK(calls <= limit);
}

TEST_CASE("a black box's exception reaches the caller from any stage", "[black box]") {
  const int fatal = GENERATE(1, 100, range(321, 500, 13), 3000);
  BlackBox box = circle();
  box.thread_safe = GENERATE(false, true);
  std::atomic<int> calls = 0;
  box.function = [&, function = box.function](auto... spans) {
    if (++calls == fatal) throw std::domain_error("mine");
    return function(spans...);
  };
  CHECK_THROWS_AS(solve(box), std::domain_error);
  CHECK((box.thread_safe || calls == fatal));
}

TEST_CASE("a black box that cannot be run is refused", "[black box]") {
  CHECK_THROWS_AS(solve(BlackBox{.variables = {{"x"}}}), InputError);
  CHECK_THROWS_AS(solve(circle(), {.certificate = "proof"}), InputError);
  CHECK_THROWS_AS(solve(circle(), {.backend = Backend::gpu}), InputError);
  BlackBox box = circle();
  box.constraints[0].lower = 2;
  CHECK_THROWS_AS(solve(box), InputError);
}

}  // namespace gavel::test
