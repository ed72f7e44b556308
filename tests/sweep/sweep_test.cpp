#include <fmt/format.h>

#include <sstream>

#include "gavel/gavel.hpp"
#include "support/backends.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"
#include "sweep/jobs.hpp"

namespace gavel::test {
namespace {

/// It has a solution just where a + b <= 1.
Problem peak() {
  return Problem::parse(R"({"variables": {"x": [0, 3], "y": [0, 3]}, "parameters": {"a": 0, "b": 0},
                            "constraints": ["sin(x) * sin(y) >= a + b"]})");
}

/// Rows of `peak` with `a` from `first` in steps of 0.01.
Job job_from(Attempt attempt, double first, std::uint32_t count) {
  Job job{.attempt = attempt, .seconds = 60};
  for (std::uint32_t k = 0; k < count; ++k) {
    job.rows.push_back({k, {fmt::format("{:.2f}", first + 0.01 * k)}, {}});
  }
  return job;
}

}  // namespace

TEST_CASE("a row gets the verdict that solve gives it, wherever its parameter is used", "[sweep]") {
  const Problem problem = Problem::parse(GENERATE(
      R"({"variables": {"x": [-2, 2]}, "parameters": {"a": 1}, "minimize": "x",
          "constraints": ["a*x^2 >= 1"]})",
      R"({"variables": {"x": ["a", 4]}, "parameters": {"a": 1, "b": "2*a"}, "minimize": "x^2",
          "constraints": ["x <= b - 0.5"]})",
      R"({"variables": {"x": [-2, 2]}, "parameters": {"a": 1}, "minimize": "x^a + x/a"})",
      R"j({"variables": {"x": [0, 2]}, "parameters": {"a": 1}, "maximize": "if(a > 1, x, sqrt(a))"})j"));
  ParameterTable table;
  table.add_grid("a", "0", "3", 4);
  const Options options{.max_evaluations = 200'000};
  const Sweep results = sweep(problem, table, options);
  REQUIRE(results.is_complete());
  for (std::size_t row = 0; row < table.size(); ++row) {
    Problem one = problem;
    one.set("a", table.cell(row, 0));
    const Result alone = solve(one, options);
    const Result swept = results.result(row).value_or(Result{});
    CAPTURE(to_json(alone), to_json(swept));
    CHECK(swept.verdict == alone.verdict);
    CHECK(std::abs(swept.objective.value_or(0) - alone.objective.value_or(0)) < 1e-5);
    CHECK((!swept.has_point() || evaluate(one, swept.point).solution));
  }
}

TEST_CASE("a block is refuted only if none of its rows has a solution", "[sweep]") {
  const Problem problem = peak();
  const std::vector<std::string> names{"a"};
  const Options options;
  JobRunner runner(problem.model(), names, options, nullptr);
  for (const auto& [first, verdict] :
       {std::pair(1.01, Verdict::infeasible), {0.99, Verdict::unknown}}) {
    const JobOutcome outcome = runner.run(job_from(Attempt::block, first, 20));
    REQUIRE(outcome.rows.size() == 20);
    for (const RowOutcome& row : outcome.rows) CHECK(row.verdict == verdict);
  }
}

TEST_CASE("one search on a device finds points for many rows", "[sweep]") {
  const Problem problem = peak();
  const std::vector<std::string> names{"a"};
  const Options options{.backend = Backend::gpu};
  JobRunner runner(problem.model(), names, options, simulated_device());
  const JobOutcome outcome = runner.run(job_from(Attempt::screen, 0.905, 16));
  REQUIRE(outcome.rows.size() == 16);
  for (const RowOutcome& row : outcome.rows) {
    const double a = 0.905 + 0.01 * row.row;
    CAPTURE(a);
    if (a > 1.01) CHECK(row.coordinates.empty());
    if (a > 0.98) continue;
    REQUIRE(row.coordinates.size() == 2);
    CHECK(std::sin(row.coordinates[0]) * std::sin(row.coordinates[1]) >= a - 0.0051);
  }
}

TEST_CASE("several devices share a search and a proof", "[sweep]") {
  const auto [a, verdict] =
      GENERATE(std::pair("0.9999", Verdict::feasible), std::pair("1.0001", Verdict::infeasible));
  Problem problem = peak();
  problem.set("a", a);
  const Options options{.backend = Backend::gpu, .islands = 7};
  Session session(options, {simulated_device(), simulated_device(), simulated_device()});
  std::optional<Landscape> landscape;
  CHECK(solve_model(problem.model(), options, {session, landscape}).result.verdict == verdict);
}

TEST_CASE("a stopped sweep keeps its rows, and goes on from them", "[sweep]") {
  const TemporaryFolder folder;
  std::ofstream(folder.path() / "table.csv") << "label;a\nfirst;0,05\nsecond;2\n";
  const Problem problem = peak();
  ParameterTable table = ParameterTable::load(folder.path() / "table.csv", problem);
  table.add_grid("b", "0", "1", 11);
  const SweepOptions files{.out = folder.path() / "out.csv", .resume = true};
  const std::stop_source stop;
  stop.request_stop();
  CHECK_FALSE(sweep(problem, table, {.stop = stop.get_token()}, files).is_complete());
  CHECK_FALSE(exists(files.out));

  const Sweep results = sweep(problem, table, {}, files);
  std::ostringstream text;
  results.write_csv(text);
  CHECK(text.str() == contents_of(files.out));
  CHECK(text.str().find("\nfirst,0.05,0.9,feasible,") != std::string::npos);
  CHECK(text.str().find("\nfirst,0.05,1,infeasible,") != std::string::npos);
  CHECK(to_html(problem, results).find("<svg") != std::string::npos);
}

TEST_CASE("a run in many short pieces reaches the optimum of a whole one", "[sweep]") {
  const TemporaryFolder folder;
  const Problem problem = Problem::load("tests/data/stored/ripples.json");
  const Options options{
      .max_evaluations = 5000, .checkpoint = folder.path() / "run", .history = true};
  Result result;
  int pieces = 0;
  for (; pieces < 2000 && result.verdict != Verdict::optimal; ++pieces) {
    result = solve(problem, options);
  }
  CHECK(pieces > 1);
  CHECK(result.verdict == Verdict::optimal);
  CHECK(std::abs(result.objective.value_or(0) - solve(problem).objective.value_or(1)) < 1e-5);
  CHECK(to_html(problem, result).find("<svg") != std::string::npos);
}

}  // namespace gavel::test
