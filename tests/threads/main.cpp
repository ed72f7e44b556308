// Runs at once share a problem and a formula. Each has one thread, since TSan cannot see how the
// system's oneTBB orders its work.

#include <cmath>
#include <future>
#include <gavel/gavel.hpp>
#include <iostream>

namespace {

using namespace gavel;

std::vector<Point> points_from(const Problem& shared, const Expr& formula) {
  const Options options{.max_evaluations = 30'000, .threads = 1, .backend = Backend::cpu};
  Problem changed = shared;
  changed.require(formula <= 1);
  changed.set("tx", "1.1");
  ParameterTable table;
  table.add_grid("tx", "1", "3", 2);
  const BlackBox box{.variables = {{"x", 0, 9}},
                     .function = [](auto point, auto) { return std::sin(point[0]); }};
  return {solve(shared, options).point, solve(changed, options).point,
          solve(box, {.max_evaluations = 2000}).point,
          sweep(shared, table, options).result(0).value_or(Result()).point};
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test too.
  const Problem shared = Problem::load("problems/two-link-arm.json");
  const Expr formula = sin("q1" + Expr("q2"));
  std::vector<std::future<std::vector<Point>>> runs(4);
  for (auto& run : runs) {
    run = std::async(std::launch::async, points_from, std::cref(shared), formula);
  }
  const std::vector<Point> expected = points_from(shared, formula);
  for (auto& run : runs) {
    if (run.get() != expected || expected[0].values.empty()) return 1;
  }
  std::cout << "Runs at once gave the same points.\n";
}
