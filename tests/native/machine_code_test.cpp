#include "native/machine_code.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/aligned.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/tape_runner.hpp"
#include "search/population.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

bool same_bits(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

Table random_points(Rng& rng, std::size_t rows, double largest) {
  Table points(rows, tile_width);
  for (double& value : points.values) value = std::clamp(rng.awkward(), -largest, largest);
  return points;
}

Table outputs_of(const Table& points, std::size_t rows, std::size_t scratch, const auto& run) {
  Table outputs(rows, tile_width);
  const Aligned<double> slots = allocate<double>(scratch);
  run(TapeMemory{points.values.data(), outputs.values.data(), tile_width, slots.get()});
  return outputs;
}

Table interpreted(const LaneKernels& kernels, const Tape& tape, const Table& points,
                  std::size_t rows) {
  return outputs_of(points, rows, tape.slots * tile_width, [&](const TapeMemory& memory) {
    kernels.evaluate(tape.view(), memory, tile_width);
  });
}

/// Returns the instruction sets on which the code ran to its end.
int compare_with_interpreter(const Tape& tape, const Table& points, std::size_t rows) {
  int compared = 0;
  for (const LaneKernels* kernels : supported_lane_kernels()) {
    const auto code = native::MachineCode::compile(tape, kernels->target);
    if (!code) continue;
    bool finished = false;
    const Table outputs =
        outputs_of(points, rows, code->scratch_values(),
                   [&](const TapeMemory& memory) { finished = code->run(memory, tile_width); });
    if (!finished) continue;
    CAPTURE(kernels->name);
    REQUIRE(std::ranges::equal(outputs.values, interpreted(*kernels, tape, points, rows).values,
                               same_bits));
    ++compared;
  }
  return compared;
}

bool generates_code() {
  const bool generates = supported_lane_kernels().size() > 1;
  if (!generates) skip("no code is generated for this processor");
  return generates;
}

TEST_CASE("machine code gives the interpreter's bits on any expression", "[native]") {
  if (!generates_code()) return;
  Rng rng(11);
  const auto compare = [&](const std::string& text) {
    CAPTURE(text);
    const Problem problem = minimizing(text);
    return compare_with_interpreter(Landscape(problem.model(), {}).tape, random_points(rng, 3, 100),
                                    1);
  };
  for (const std::string& operation : every_operation()) REQUIRE(compare(operation) > 0);
  int compared = 0;
  for (int round = 0; round < 400; ++round) {
    compared += compare(random_expression(rng, 6) + "+" + random_polynomial(rng)) > 0 ? 1 : 0;
  }
  REQUIRE(compared > 300);
}

TEST_CASE("machine code gives the interpreter's bits when registers run out", "[native]") {
  if (!generates_code()) return;
  Rng rng(12);
  for (const std::string name : {"trig8/waves-long", "trig8/mixing-loose", "cec2006/g22"}) {
    CAPTURE(name);
    const Problem problem = Problem::load("bench/problems/" + name + ".json");
    const Landscape landscape(problem.model(), {});
    const RepairTape repair = compile_repair(landscape, {}).value_or(RepairTape{});
    REQUIRE(repair.tape.slots > 32);
    REQUIRE(compare_with_interpreter(repair.tape, random_points(rng, repair.shape.output_row(), 3),
                                     repair.shape.rows()) > 0);
  }
}

TEST_CASE("a long run keeps its bits, even at angles that machine code declines", "[native]") {
  Rng rng(13);
  const Problem problem = minimizing(random_polynomial(rng) + " + sin(x)");
  const Landscape landscape(problem.model(), {});
  for (const LaneKernels* kernels : supported_lane_kernels()) {
    TapeRunner runner(landscape.tape, *kernels);
    for (int round = 0; round < 300; ++round) {
      const Table points = random_points(rng, 3, round % 7 == 0 ? 1e30 : 10);
      const Table outputs =
          outputs_of(points, 1, runner.scratch_values(),
                     [&](const TapeMemory& memory) { runner.run(memory, tile_width); });
      CAPTURE(kernels->name, round);
      REQUIRE(std::ranges::equal(
          outputs.values, interpreted(*kernels, landscape.tape, points, 1).values, same_bits));
    }
  }
}

}  // namespace
}  // namespace gavel::test
