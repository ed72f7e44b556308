#include <fmt/format.h>

#include "support/foreign.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

using enum Verdict;

const std::string& declarations() {
  static const std::string text =
      "(declare-const x Real) (declare-const n Int) (declare-const p Bool)\n";
  return text;
}

Problem smtlib_script(const std::string& commands) {
  return Problem::parse(declarations() + commands, "p.smt2");
}

Result result_of(std::string_view formula) {
  return settled(
      smtlib_script(fmt::format("(assert (and (<= (- 9) x 9) (<= (- 9) n 9) {}))", formula)));
}

}  // namespace

TEST_CASE("each SMT-LIB sample has its stated answer, however it is saved", "[smtlib]") {
  for (const auto& path : files_in("tests/data/smtlib")) {
    CAPTURE(path);
    const std::string text = contents_of(path);
    CHECK(text.starts_with(
        fmt::format("; expect: {}\n", to_string(settled(Problem::load(path)).verdict))));
    CHECK(to_json(Problem::parse(with_windows_line_ends(text), "p.smt2")) ==
          to_json(Problem::load(path)));
  }
}

TEST_CASE("SMT-LIB terms have the standard's values", "[smtlib]") {
  // At x = 2, n = -7, with p true.
  for (const std::string formula : {"(= (mod n 3) 2)",
                                    "(= (mod n (- 3)) 2)",
                                    "(= (div n 3) (- 3))",
                                    "(= (div n (- 3)) 3)",
                                    "(= (div 7 (- 3)) (- 2))",
                                    "(= (to_int (/ n 2)) (- 4))",
                                    "(= (- 10 x 3) (/ 20 x 2))",
                                    "(< n 0 x 3)",
                                    "(not (< n 3 x))",
                                    "(not (distinct x n 2))",
                                    "(=> false false false)",
                                    "(not (=> p p false))",
                                    "(xor p p p)",
                                    "(= p (> x 1) (< n 0))",
                                    "(ite p (is_int x) false)",
                                    "(let ((x n) (n x)) (< x n))",
                                    "(and (let ((x 0)) (= x 0)) (= x 2))",
                                    "(= (ite p 1 0) 1)",
                                    "(= (twice 1) 4)",
                                    "(let ((x 100)) (= (twice x) 202))",
                                    "(= -1.5e1 (* 7.5 (− x)))",
                                    "(≤ 3 (× π 1))",
                                    "(< (arctan2 0 x) 1)"}) {
    CAPTURE(formula);
    const Point point{{"x", "n", "p"}, {2, -7, 1}};
    const auto holds = [&](const std::string& claim) {
      const Problem problem =
          smtlib_script("(define-fun twice ((v Real)) Real (+ v v x)) (assert " + claim + ')');
      CHECK(evaluate(converted(problem), point).solution == evaluate(problem, point).solution);
      return evaluate(problem, point).solution;
    };
    CHECK(holds(formula));
    CHECK_FALSE(holds("(not " + formula + ')'));
  }
}

TEST_CASE("a verdict on SMT-LIB holds in the standard's own meaning", "[smtlib]") {
  CHECK(result_of("(< 1 x) (<= x 1)").verdict == infeasible);
  CHECK(result_of("(< 2 n) (< n 3)").verdict == infeasible);
  CHECK(result_of("(<= 2 x) (<= x 1)").verdict == infeasible);
  CHECK(result_of("(<= 0 x 0.000000001) (not (= x 0))").verdict == feasible);
  for (const char* exact : {"(not (distinct x 0))", "(= (ite (= x 0) 1 0) 1)", "(= p (= x 0)) p",
                            "(not (=> (= x 0) false))"}) {
    CAPTURE(exact);
    CHECK(result_of(fmt::format("(<= 0.0000000001 x 0.000000001) {}", exact)).verdict ==
          infeasible);
  }
  // Division is total, and its value at zero may be any.
  for (const char* total :
       {"(= x 0) (= (/ 1 x) 5)", "(= n 0) (= (mod 1 n) 5)", "(= n 0) (= (div 1 n) 5)",
        "(< x 0) (> (sqrt x) 0)", "(= x 0) (= (^ x 0) 5)", "(> (/ x 0) 1)"}) {
    CAPTURE(total);
    CHECK(result_of(total).verdict == unknown);
  }
  CHECK(result_of("(= x 0) (or (= x 0) (= (/ 1 x) 5))").verdict == feasible);
  CHECK(result_of("(< 1 x) (> (/ 1 x) 5)").verdict == infeasible);
  CHECK(settled(smtlib_script("(assert (<= 0 x 1)) (minimize (/ 1 x))")).verdict == feasible);
}

TEST_CASE("a result says whether it leans on the tolerance", "[smtlib]") {
  const Result leaning = result_of("(= (* x x) 2)");
  CHECK(leaning.uses_tolerance);
  CHECK(to_text(leaning).find("tolerance") != std::string::npos);
  for (const char* exact : {"(= x 0.1)", "(= (* n n) 4)", "(< (* x x) 2)"}) {
    const Result result = result_of(exact);
    CHECK((result.has_point() && !result.uses_tolerance));
  }
}

TEST_CASE("a certificate covers the points in doubt, and its point is not one", "[smtlib]") {
  const TemporaryFolder folder;
  const auto path = folder.path() / "proof";
  const Problem problem = smtlib_script(
      "(assert (<= 0 x 4)) (assert (<= 1 (* x x))) (assert (= n 0)) (minimize (+ x (/ 4 x)))");
  REQUIRE(solve(problem, {.certificate = path}).verdict == optimal);
  CHECK(verify(problem, path).holds);

  const std::string file =
      R"({{"variables": {{"x": [0, 1]}}, "constraints": [{{"expr": "1/x < 0.5"{}}}]}})";
  REQUIRE(
      solve(Problem::parse(fmt::format(fmt::runtime(file), "")), {.certificate = path}).verdict ==
      infeasible);
  CHECK_FALSE(
      verify(Problem::parse(fmt::format(fmt::runtime(file), R"(, "doubt": "x == 0")")), path)
          .holds);
}

TEST_CASE("deep and shared SMT-LIB formulas cost no stack, and do not blow up", "[smtlib]") {
  const std::string lets =
      repeated("(let ((x (+ x 1))) ", 50'000) + "(< x 50001)" + repeated(")", 50'000);
  const std::string parity =
      repeated("(let ((p (xor p (= x 1) p p))) ", 300) + "p" + repeated(")", 300);
  for (const std::string& formula : {lets, parity}) {
    const Problem problem = smtlib_script("(assert " + formula + ')');
    CHECK(evaluate(problem, {{"x", "n", "p"}, {0, 0, 1}}).solution);
    CHECK(evaluate(converted(problem), {{"x", "n", "p"}, {0, 0, 1}}).solution);
    CHECK_FALSE(evaluate(converted(problem), {{"x", "n", "p"}, {1, 0, 0}}).solution);
  }
}

TEST_CASE("what the SMT-LIB reader does not take is refused by name and position", "[smtlib]") {
  std::vector<Refusal> refusals{
      {"(push 1)", "p.smt2:2:2: error: 'push' is not supported"},
      {"(assert (forall ((y Real)) (< x y)))", "2:10: error: 'forall' is not supported"},
      {"(declare-fun f (Real) Real)", "the uninterpreted function 'f'"},
      {"(declare-const b (_ BitVec 8))", "'BitVec' is not supported"},
      {"(assert ((_ divisible 3) n))", "is not supported"},
      {"(assert (< (sni x) 1))", "did you mean 'sin'?"},
      {"(assert (< 2x 1))", "(* 2 x)"},
      {"(assert (< 0,5 x))", "write decimals with a point"},
      {"(assert (+ x 1))", "a number where a Bool is needed"},
      {"(assert (< p 1))", "a Bool where a number is needed"},
      {"(assert (not p p))", "'not' takes 1, not 2"},
      {"(define-fun f ((v Real)) Real (f v))", "unknown function 'f'"},
      {"(declare-const x Int)", "taken"},
      {"(define-fun f ((v Real)) Real pi) (declare-const pi Real)", "declared twice"},
      {"(check-sat) (assert p)", "'assert' after check-sat"},
      {"(assert (< x 1)", "the file is cut off"}};
  for (Refusal& refusal : refusals) refusal.text = declarations() + refusal.text;
  refusals.insert(refusals.end(),
                  {{"", "declares and asserts nothing"}, {in_utf16(declarations()), "not UTF-8"}});
  check_refusals("p.smt2", refusals);
}

}  // namespace gavel::test
