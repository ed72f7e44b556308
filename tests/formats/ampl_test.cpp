#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/foreign.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

/// Two variables in [-9, 9], an objective and perhaps a logical constraint. A space ends a line.
std::string model(std::string objective, std::string logic = "", std::string_view more = "") {
  std::ranges::replace(objective, ' ', '\n');
  std::ranges::replace(logic, ' ', '\n');
  return fmt::format(
      "g3 1 1 0\n2 0 1 0 0 {}\n0 1\n0 0\n0 2 0\n0 0 0 1\n0 0 0 0 0\n0 0\n0 0\n0 0 0 0 0\n"
      "O0 0\n{}\n{}b\n0 -9 9\n0 -9 9\n{}",
      logic.empty() ? 0 : 1, objective, logic.empty() ? "" : "L0\n" + logic + '\n', more);
}

Evaluation at_a_point(const std::string& text) {
  return evaluate(converted(Problem::parse(text, "p.nl")), {{"v0", "v1"}, {-7, 2}});
}

}  // namespace

TEST_CASE(".nl operators have AMPL's values", "[ampl]") {
  for (const auto& [expression, value] :
       std::vector<std::pair<std::string, double>>{{"o4 v0 v1", -1},
                                                   {"o55 v0 v1", -3},
                                                   {"o6 v0 v1", 0},
                                                   {"o6 v1 v0", 9},
                                                   {"o77 v0", 49},
                                                   {"o54 3 v0 v1 s4", -1},
                                                   {"o11 2 v0 v1", -7},
                                                   {"o12 3 v0 l5 v1", 5},
                                                   {"o5 n0 n0", 1},
                                                   {"o48 n0 v1", 0},
                                                   {"o35 o22 v0 v1 n1.5e1 n0", 15},
                                                   {"o59 3 o29 v1 v0 n0 n1", 2},
                                                   {"o60 3 n2 v0 v1", 1},
                                                   {"o64 3 n-1 n-5 n0 n1 n2 v0", 2},
                                                   {"o64 3 n-1 n-5 n0 n1 n2 v1", 2},
                                                   {"o35 o21 o29 v0 n0 o29 o43 v0 n0 n1 n4", 4}}) {
    CAPTURE(expression);
    CHECK(at_a_point(model(expression)).objective == value);
  }
  for (const std::string logic :
       {"o74 3 v0 v1 n1", "o75 3 v0 v1 n2", "o72 o29 v0 n0 n0 n1", "o73 o29 v0 n0 o22 v1 n0",
        "o62 n1 o59 2 n1 n1", "o68 n1 o59 2 n1 n1", "o70 2 o28 v1 n2 o23 v1 n2",
        "o71 2 n0 o30 v0 v1"}) {
    CAPTURE(logic);
    CHECK(at_a_point(model("n0", logic)).solution);
    CHECK_FALSE(at_a_point(model("n0", "o34 " + logic)).solution);
  }
}

TEST_CASE("an .nl file keeps its names, its integers and its order", "[ampl]") {
  const Problem problem = Problem::load("tests/data/ampl/mixed.nl");
  const Result result = settled(problem);
  REQUIRE(result.verdict == Verdict::optimal);
  CHECK(result.point.names == std::vector<std::string>{"x[1]", "x[2]", "k", "y", "b"});
  CHECK(result.constraints.at(0).name == "ring");
  CHECK(std::abs(result.objective.value_or(0) + 2.880684) < 1e-5);
  Point fractional = result.point;
  fractional.values[2] = 3.5;
  fractional.values[4] = 0.5;
  CHECK(evaluate(problem, fractional).faults.size() == 2);
  const std::string answer = to_ampl(problem, result);
  CHECK(answer.find("\n\nOptions\n3\n1\n1\n0\n3\n0\n5\n5\n") != std::string::npos);
  CHECK(answer.ends_with("\n4\n0\n0\nobjno 0 0\n"));

  const std::string text = contents_of("tests/data/ampl/mixed.nl");
  CHECK(to_json(Problem::parse(with_windows_line_ends(text), "p.nl")) ==
        to_json(Problem::parse(text, "p.nl")));
}

TEST_CASE("an .nl file's integers are found as AMPL counts them, and as JuMP does", "[ampl]") {
  for (const int nlvo : {3, 2}) {  // v0 is nonlinear in the constraint, v1 and v2 in the objective.
    const std::string text = fmt::format(
        "g3 1 1 0\n3 1 1 0 0\n1 1\n0 0\n1 {} 0\n0 0 0 1\n0 0 0 0 1\n0 0\n0 0\n0 0 0 0 0\n"
        "C0\no77\nv0\nO0 0\no2\nv1\nv2\nr\n1 1\nb\n3\n3\n3\n",
        nlvo);
    CHECK(evaluate(Problem::parse(text, "p.nl"), {{"v0", "v1", "v2"}, {0.5, 0.5, 0.5}}).faults ==
          std::vector<std::string>{"v2 = 0.5 is not an integer"});
  }
}

TEST_CASE("a binary .nl file holds exact doubles, in either byte order", "[ampl]") {
  using namespace std::string_literals;
  const std::string header =
      "b3 1 1 0\n1 0 0 0 0\n0 0\n0 0\n0 0 0\n0 0 {} 1\n0 0 0 0 0\n0 0\n0 0\n0 0 0 0 0\nb4";
  std::string tenth = "\x9A\x99\x99\x99\x99\x99\xB9\x3F"s;
  for (const int arithmetic : {1, 2}) {
    const Problem problem =
        Problem::parse(fmt::format(fmt::runtime(header), arithmetic) + tenth, "p.nl");
    CHECK(to_wolfram(problem, solve(problem))
              .ends_with("{v0 -> 3602879701896397/36028797018963968}\n"));
    std::ranges::reverse(tenth);
  }
  CHECK(settled(Problem::load("tests/data/ampl/binary.nl")).has_point());
}

TEST_CASE("an .nl file that is cut off between lines is never taken for a whole one", "[ampl]") {
  const std::string text = contents_of("tests/data/ampl/mixed.nl");
  for (std::size_t end = text.find('\n'); end + 1 < text.size(); end = text.find('\n', end + 1)) {
    CAPTURE(end);
    REQUIRE(refusal_of(text.substr(0, end + 1), "p.nl") != "no error");
  }
}

TEST_CASE("what the .nl reader does not take is refused by name and position", "[ampl]") {
  check_refusals("p.nl",
                 {{model("o57 v0 n1"), "p.nl:12:2: error: the operator 'round' is not supported"},
                  {model("n0", "", "S0 1 sosno\n0 1\n"), "the suffix 'sosno'"},
                  {model("n0", "", "F0 0 1 gamma\n"), "the imported function 'gamma'"},
                  {model("n0", "", "O0 0\nn1\n"), "comes twice"},
                  {model("v2"), "2 is out of range for a variable"},
                  {model("n1,5"), "write decimals with a point"},
                  {model("o54 99999999999"), "out of range"},
                  {"g3 1 1 0\n200000 0 0\n0 0\n0 0\n0 0 0\n0 0\n0 0 0 0 0\n0 0\n0 0\n0 0 0 0 0\n",
                   "limit of 100000"},
                  {"{}", "not an .nl file"},
                  {in_utf16(model("n0")), "not UTF-8"}});
}

}  // namespace gavel::test
