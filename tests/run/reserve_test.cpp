#include <thread>

#include "run/solve.hpp"
#include "support/backends.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

Result solve_with(const std::shared_ptr<Device>& card, const Problem& problem,
                  const Options& options, double seconds_on_trial = infinity) {
  Session session(options, {}, {[&] { return Devices{card}; }, 0, seconds_on_trial});
  while (session.reserve()->cards().empty()) std::this_thread::yield();
  std::optional<Landscape> landscape;
  return solve_model(problem.model(), options, {session, landscape}).result;
}

/// A search gets no further than 0.2 from a solution, and so runs to its limit.
Problem hopeless() {
  return Problem::parse(
      R"({"variables": {"x": [-9, 9], "y": [-9, 9]}, "constraints": ["sin(x)*cos(y) > 1.2"]})");
}

/// The least value is 0, all along a curve, so the proof takes many boxes.
Problem valley() {
  return Problem::parse(
      R"j({"variables": {"x": [0, 2], "y": [0, 2]}, "minimize": "x*x*y*y - 2*x*y + 1"})j");
}

}  // namespace

TEST_CASE("a search moves to a card, and survives its failure at any call", "[reserve]") {
  const TemporaryFolder folder;
  const Options options{
      .max_evaluations = 60'000, .prove = false, .checkpoint = folder.path() / "run"};
  const auto card = simulated_device();
  card->fatal_call = GENERATE(range(1, 120, 3), 1'000'000);
  const Result result = solve_with(card, hopeless(), options);
  CAPTURE(card->fatal_call, card->calls);
  CHECK(result.stopped_by == StopReason::max_evals);
  CHECK(std::abs(result.constraints[0].margin.value_or(0) + 0.2) < 1e-6);
  CHECK(result.gpu_fault.empty() == (card->calls < card->fatal_call));
  CHECK(result.gpu_fault.empty() == result.device.starts_with("simulated"));
}

TEST_CASE("islands that were founded on a card come back to the CPU", "[reserve]") {
  const auto card = simulated_device();
  const bool fails = GENERATE(false, true);
  card->seconds_for_a_wait = 10;
  std::stop_source stop;
  int epochs = 0;
  const auto count_epochs = [&](const Progress&) {
    if (++epochs == 3 && fails) card->fatal_call = 0;
    if (epochs == 6) stop.request_stop();
  };
  const Options options{.time_limit = std::chrono::hours(1),
                        .prove = false,
                        .repair = false,
                        .stop = stop.get_token(),
                        .on_progress = count_epochs};
  const Result result = solve_with(card, hopeless(), options, fails ? infinity : 200);
  CHECK(result.backend == Backend::gpu);
  CHECK_FALSE(result.device.starts_with("simulated"));
  CHECK(result.evaluations > 1'000'000);
  CHECK(result.gpu_fault.empty() == !fails);
}

TEST_CASE("a card with wrong values is not used", "[reserve]") {
  const auto card = simulated_device();
  card->bias = 1e-3;
  const Result search = solve_with(card, hopeless(), {.max_evaluations = 20'000, .prove = false});
  CHECK(search.gpu_fault == "the card's values differ from the CPU's");
  CHECK(search.backend == Backend::cpu);
}

TEST_CASE("a proof moves to a card, and loses no box if that fails", "[reserve]") {
  const TemporaryFolder folder;
  const auto card = simulated_device();
  const auto [boxes_before_fault, bias] = GENERATE(
      std::pair<std::uint64_t, double>(~0ULL, 0), std::pair<std::uint64_t, double>(1, 0),
      std::pair<std::uint64_t, double>(10'000, 0), std::pair<std::uint64_t, double>(0, 1e-3));
  const auto sabotage = [&, after = boxes_before_fault, amount = bias](const Progress& progress) {
    if (progress.boxes > 0) card->bias = amount;
    if (amount == 0 && card->boxes >= after) {
      card->fatal_call = std::min(card->fatal_call, card->calls + 6);
    }
  };
  const Problem problem = valley();
  const Result result = solve_with(
      card, problem,
      {.gap = 5e-9, .certificate = folder.path() / "proof", .islands = 1, .on_progress = sabotage});
  CAPTURE(to_json(result), card->boxes);
  CHECK(result.verdict == Verdict::optimal);
  CHECK(card->boxes > 0);
  CHECK(result.gpu_fault.empty() == (boxes_before_fault == ~0ULL));
  CHECK(verify(problem, folder.path() / "proof").holds);
}

}  // namespace gavel::test
