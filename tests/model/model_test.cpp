#include <fmt/format.h>

#include <cmath>

#include "model/jacobian.hpp"
#include "model/simplify.hpp"
#include "search/landscape.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

/// Copies simplified formulas back into a model's graph, where their uniforms have a meaning.
NodeId copy_back(const Formulas& formulas, Graph& graph) {
  std::vector<NodeId> copies(formulas.graph.size());
  for (const NodeId id : formulas.graph.schedule(formulas.roots)) {
    const Node& node = formulas.graph[id];
    const auto arg = [&](std::size_t k) { return k < arity(node.op) ? copies[node.args[k]] : 0; };
    switch (node.op) {
      case Op::Constant: copies[id] = graph.constant(*formulas.graph.literal(id)); break;
      case Op::Uniform: copies[id] = formulas.uniforms[node.index()]; break;
      case Op::Variable: copies[id] = graph.leaf(Op::Variable, node.index()); break;
      default: copies[id] = graph.apply(node.op, arg(0), arg(1), arg(2));
    }
  }
  return copies[formulas.roots[0]];
}

std::size_t operations_left(std::string_view expression) {
  const Problem problem = minimizing(expression);
  return Landscape(problem.model(), {}).program.operations();
}

}  // namespace

TEST_CASE("equal subexpressions are one node", "[model]") {
  const std::size_t once = minimizing("sin(x + 0.5) * y").model().graph.size();
  CHECK(minimizing("sin(x + 0.5) * y + sin(x + 5e-1) * y").model().graph.size() == once + 1);
}

TEST_CASE("simplifying keeps every value and every domain", "[model]") {
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Rng rng(seed);
    const std::string text = seed % 2 == 0 ? random_polynomial(rng) : random_expression(rng, 4);
    Model model = minimizing(text).model();
    const NodeId simplified = copy_back(
        expand_angles(simplify(model.graph, model.search_outputs(), {}, {}), {}), model.graph);
    for (int sample = 0; sample < 4; ++sample) {
      const std::vector point = {rng.between(-2, 2), rng.between(-2, 2), rng.between(-4, 4)};
      const double before = true_double(model.graph, model.cost, point);
      const double after = true_double(model.graph, simplified, point);
      CAPTURE(seed, text, point, before, after);
      REQUIRE((std::isnan(before) ? std::isnan(after)
                                  : before == after || std::abs(before - after) < 1e-150));
    }
  }
}

TEST_CASE("simplifying collects, factors and uses Pythagoras", "[model]") {
  CHECK(operations_left("0.1*x + 0.2*x + 0.7*x") == 0);
  CHECK(operations_left("x*y*sin(z)^2 + x*y*cos(z)^2") == 1);
  CHECK(operations_left("x*y + x*z") == 2);
  CHECK(operations_left("exp(x) - exp(x) + y") == 0);
  CHECK(operations_left("log(x) - log(x) + y") > 0);
  CHECK(operations_left("x / x") == 1);
}

TEST_CASE("parameters are inputs of the tape, and no part of its code", "[model]") {
  Problem problem = Problem::parse(
      R"({"variables": {"x": [0, "p"]}, "parameters": {"p": 1}, "minimize": "p*x + sin(p)*x^2"})");
  const Tape before = Landscape(problem.model(), {}).tape;
  problem.set("p", "0");
  const Tape after = Landscape(problem.model(), {}).tape;
  problem.set("p", "2.5");
  const Landscape landscape(problem.model(), {});
  CHECK(landscape.genes[0].upper == 2.5);
  CHECK(after.constants != before.constants);
  CHECK(landscape.tape.constants != before.constants);
  const auto same = [](const Instruction& a, const Instruction& b) {
    return a.code == b.code && a.p == b.p && a.q == b.q && a.r == b.r;
  };
  CHECK(std::ranges::equal(before.instructions, landscape.tape.instructions, same));
}

TEST_CASE("a long sum needs few slots", "[model]") {
  std::string sum = "0";
  for (int k = 1; k <= 2000; ++k) sum += fmt::format(" + (x - {0})^2 * exp(y / {0})", k);
  const Problem problem = minimizing(sum);
  CHECK(Landscape(problem.model(), {}).tape.slots < 8);
}

TEST_CASE("gradients match differences", "[model]") {
  // Twenty constraints take the Jacobian through three sweeps.
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Rng rng(seed);
    std::string constraints = R"("x >= 0")";
    for (std::size_t k = 0; k < 19; ++k) {
      const std::string& operation = every_operation()[(seed * 19 + k) % every_operation().size()];
      constraints += fmt::format(R"(, "{} >= 0")", k % 3 == 0 ? random_polynomial(rng) : operation);
    }
    const Problem problem = Problem::parse(fmt::format(
        R"({{"variables": {{"x": [-9, 9], "y": [-9, 9], "z": [-9, 9]}}, "constraints": [{}]}})",
        constraints));
    const Model& model = problem.model();
    const Landscape landscape(model, {});
    const std::vector point = {rng.between(-2, 2), rng.between(-2, 2), rng.between(-2, 2)};
    PointEvaluator evaluator(landscape.program);
    std::vector<double> outputs(landscape.outputs());
    std::vector<std::size_t> wanted(landscape.outputs());
    std::iota(wanted.begin(), wanted.end(), 0);
    std::vector<double> jacobian(3 * outputs.size());
    evaluator.evaluate(point, outputs);
    evaluator.differentiate(wanted, std::array<std::size_t, 3>{0, 1, 2}, jacobian);

    for (std::size_t entry = 3; entry < jacobian.size(); ++entry) {
      const auto at = [&](double step) {
        std::vector moved = point;
        moved[entry % 3] += step;
        return true_double(model.graph, model.rows[entry / 3 - 1].margin, moved);
      };
      const double difference = (at(1e-6) - at(-1e-6)) / 2e-6;
      CAPTURE(seed, point, entry, model.constraints[entry / 3 - 1].excerpt, difference,
              jacobian[entry]);
      REQUIRE(std::isfinite(jacobian[entry]));
      if (std::isnan(difference)) continue;
      REQUIRE(std::abs(jacobian[entry] - difference) <= 1e-5 * (1 + std::abs(difference)));
      ++compared;
    }
  }
  CHECK(compared > 5000);
}

}  // namespace gavel::test
