#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "support/foreign.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

using enum Verdict;

Problem script(const std::string& text) { return Problem::parse(text, "p.wl"); }

/// At x = 2, y = 3, after `setup`.
double value_in_script(std::string_view formula, std::string_view setup = "") {
  const Problem problem = script(fmt::format("{}\nMinimize[{}, {{x, y}}]", setup, formula));
  const double value = evaluate(problem, {{"x", "y"}, {2, 3}}).objective.value_or(NAN);
  CHECK(evaluate(converted(problem), {{"x", "y"}, {2, 3}}).objective == value);
  return value;
}

Verdict verdict_on(std::string_view conditions) {
  return settled(script(fmt::format("FindInstance[{}, x, Reals]", conditions))).verdict;
}

}  // namespace

TEST_CASE("each Wolfram sample has its stated answer, however it is saved", "[wolfram]") {
  for (const auto& path : files_in("tests/data/wolfram")) {
    CAPTURE(path);
    const std::string text = contents_of(path);
    std::istringstream expected(text.substr(text.find(':') + 1));
    std::string verdict;
    double objective = 0;
    expected >> verdict >> objective;
    const Result result = settled(Problem::load(path));
    CHECK(result.has_point() == (verdict == "feasible"));
    CHECK(result.verdict != unknown);
    CHECK(std::abs(result.objective.value_or(0) - objective) < 1e-6);
    CHECK(to_json(script(with_windows_line_ends(text))) == to_json(script(text)));
  }
}

TEST_CASE("Wolfram formulas have the language's values", "[wolfram]") {
  const double pi = std::numbers::pi;
  for (const auto& [formula, value] : std::vector<std::pair<std::string_view, double>>{
           {"2x y", 12},
           {"1/2 x", 1},
           {"x/y/2", 1.0 / 3},
           {"-x^2", -4},
           {"2^-x y", 0.75},
           {"x^y^2", 512},
           {"x - y - 1", -2},
           {"x(y+1)", 8},
           {"x/.5", 4},
           {"1*^-2 x", 0.02},
           {"1.5`20*^1 + 2.``3 + 3`", 20},
           {"12\\\n  34", 1234},
           {"x (* a (* b *) *) y", 6},
           {"x\u00A0×\u00A0y − 1", 5},
           {"x \\[Times] \\[Pi]", 2 * pi},
           {"90 Degree + 90°", pi},
           {"ArcTan[0, x]", pi / 2},
           {"Log[x, 8]", 3},
           {"Log[E^x]", 2},
           {"ArcCot[x - 2]", pi / 2},
           {"Mod[-7, y] + Quotient[-7, y]", -1},
           {"Round[x + 1/2] + Round[y + 1/2]", 6},
           {"Boole[x < y] + UnitStep[x - 2] + Sinc[y - 3]", 3},
           {"Clip[y, {0, x}]", 2},
           {"Piecewise[{{1, x < 0}, {y, x <= 2}, {5, True}}]", 3},
           {"Piecewise[{{1, x < 0}}]", 0},
           {"If[x == 2 && y != 2, 7, 8]", 7},
           {"If[x < 0 && Log[-x] > 0, 1, 5]", 5},
           {"Which[x > y, 1, True, 2]", 2},
           {"Max[{x, y}, 1] Min[x, y]", 6},
           {"Sum[x^k, {k, 0, 3}]", 15},
           {"Sum[i j, {i, 2}, {j, i}]", 7},
           {"Sum[t, {t, {x, y}}]", 5},
           {"Sum[k, {k, 1, 0}] + Product[x + k, {k, 0, 1, 1/2}]", 15},
           {"Norm[{y, 2 x}]", 5},
           {"Norm[{x, -y}, 1] + Norm[{x, -y}, Infinity]", 8},
           {"{1, 2}.{{x, 0}, {1, y}}.{1, 1}", 10},
           {"Total[Flatten[{{x}, {{y}}, 1}]^2]", 14},
           {"Times @@ Array[# + x &, 2]", 12},
           {"{{1, x}, {y, 4}}[[2, 1]] + Last[{1, x}] + {x, y}[[-1]]", 8},
           {"Total[{{1, x}, {y, 4}}[[All, 2]]] + Total[Range[4][[2 ;; 3]]]", 11},
           {"Tr[Transpose[{{1, x}, {y, 4}}].DiagonalMatrix[{x, y}]]", 14},
           {"Cross[{x, 0, 0}, {0, y, 0}][[3]]", 6},
           {"a + b[1] /. {a -> x, b[1] -> y}", 5},
           {"(x - y /. {x -> y, y -> x})", 1},
           {"x - 1 // Sqrt // N", 1},
           {"Abs @ (x - y)", 1},
           {"With[{x = y}, x^2] + Module[{t = x}, t = t + 1; t]", 12}}) {
    CAPTURE(formula);
    CHECK(std::abs(value_in_script(formula) - value) < 1e-14);
  }
}

TEST_CASE("Wolfram definitions take effect when the language says", "[wolfram]") {
  CHECK(value_in_script("e", "e = a x; a = 5;") == 10);
  CHECK(value_in_script("e", "a = 5; e = a x; a = 7;") == 10);
  CHECK(value_in_script("e", "a = 5; e := a x; a = 7;") == 14);
  CHECK(value_in_script("Sum[e, {i, 3}] + (e /. i -> 4)", "e = i^2 x;") == 60);
  CHECK(value_in_script("u + e", "e = g^2; g := h; h = 1; u = e; h = y;") == 10);
  CHECK(value_in_script("f[y] + f[0] + f[x, y]", "f[t_] := t^2; f[0] = 100; f[s_, t_] = s t;") ==
        115);
  CHECK(value_in_script("f[{x, y}]", "f[{s_, t_}] := 1; f[{u_, v_}] := u - v") == -1);
  CHECK(value_in_script("f[x][y]", "f[s_] := Function[x, x - s]") == 1);
  CHECK(value_in_script("f[x]", "f[t_?NumericQ] := Module[{x = 1}, x + t]") == 3);
  CHECK(value_in_script("s", "In[1]:= s = 0; Do[s = s + k x, {k, 3}]") == 12);
  CHECK(value_in_script("Subscript[c, 1] + \\[Theta]", "Subscript[c, 1] = x; θ = y") == 5);
  CHECK(value_in_script("e", "#!/usr/bin/env wolframscript\ne = x +\n y\n") == 5);
  CHECK(value_in_script("Total[v] + s",
                        "v = {}; s = 0; Table[AppendTo[v, i x]; s += y, {i, 2}];") == 12);
  CHECK(value_in_script("f[y] + g[y]",
                        "e = x^2; f[x_] := Evaluate[e]; g = Function[x, Evaluate[e]]") == 18);
  CHECK(value_in_script("f[x]", "f[a_?NumericQ] := Sum[(a - x)^2, {x, {1, 2, 3}}]") == 2);
  CHECK(value_in_script(
            "h", "g[e_] := Module[{t}, e t /. t -> 2]; h = Module[{t}, g[t] /. t -> 3]") == 6);
  CHECK(value_in_script("x y /. r", "a = 1; r = y :> a; a = 2") == 4);
  CHECK(value_in_script("Det[{{x, 1, 0}, {1, y, 1}, {0, 1, x}}]") == 8);
  CHECK(value_in_script("x", "x = 1; ClearAll[\"Global`*\"]") == 2);
  CHECK(script("e = x\n + y\nMinimize[e, {x, y}]")
            .notes()
            .at(0)
            .starts_with("p.wl:2:2: note: this statement has no effect"));
}

TEST_CASE("a constant that a Wolfram script names can be set", "[wolfram]") {
  Problem problem = script(
      "n = 2; r = 1.5; v = Array[x, n];\n"
      "NMaximize[{Total[v], Thread[0 <= v <= r]}, v, Method -> \"NelderMead\"]");
  CHECK(problem.notes() ==
        std::vector<std::string>{"p.wl:2:47: note: the option Method is ignored"});
  problem.set("r", "2");
  CHECK(settled(problem).objective == 4);
  problem.set("n", "3");
  CHECK(settled(problem).objective == 6);
  CHECK_THROWS_AS(problem.set("n", "pi"), InputError);
  CHECK_THROWS_AS(problem.set("n", "r"), InputError);
  problem.set("r", "-1");
  CHECK(settled(problem).verdict == infeasible);
  problem.set("r", "1");
  CHECK(std::abs(settled(problem).objective.value_or(0) - 3) < 1e-6);
}

TEST_CASE("a verdict on a Wolfram script holds in the language's own meaning", "[wolfram]") {
  CHECK(verdict_on("0 < x && x <= 0") == infeasible);
  CHECK(verdict_on("x >= 2 && x <= 1") == infeasible);
  CHECK(verdict_on("0 < x < 1 && x ∈ Integers") == infeasible);
  CHECK(verdict_on("x == 1/10 && 10 x >= 1") == feasible);
  CHECK(verdict_on("0 <= x <= 1*^-9 && !(x == 0)") == feasible);
  CHECK(verdict_on("1*^-10 <= x <= 1*^-9 && !(x != 0)") == infeasible);
  CHECK(verdict_on("1*^-10 <= x <= 1*^-9 && Boole[x == 0] > 0") == infeasible);
  CHECK(verdict_on("Unequal[x, 1, x]") != feasible);
  // What is complex or infinite is no solution, unless something real may be made of it.
  CHECK(verdict_on("-2 <= x <= -1 && 2 Sqrt[x] + x <= 5") == infeasible);
  CHECK(to_json(script("Minimize[{Tan[x]^2, 1/Sqrt[x] < 2}, x]")).find("doubt") ==
        std::string::npos);
  for (const char* real :
       {"Abs[Sqrt[x]] <= 5", "Abs[Sqrt[-1]] == 1", "Sqrt[x]^2 <= 0", "Sqrt[x] != 1",
        "Sqrt[x] Sqrt[x - 1] < 0", "Exp[Log[x]] < 0", "(x + 1) Sqrt[x] >= 0"}) {
    CAPTURE(real);
    CHECK(verdict_on(std::string("-2 <= x <= -1 && ") + real) == unknown);
  }
  CHECK(settled(script("Minimize[{Abs[Sqrt[x]] + x, -4 <= x <= 1}, x]")).verdict == feasible);
  CHECK(settled(script("Minimize[{Sqrt[x] + x, -4 <= x <= 1}, x]")).verdict == optimal);
  CHECK(settled(script("FindInstance[x^2 == -1, x]")).verdict == unknown);
  CHECK(settled(script("FindInstance[Sin[x] > 2, x]")).verdict == unknown);
  CHECK(settled(script("FindInstance[!Element[x, Reals], x]")).verdict == unknown);
  CHECK(settled(script("FindInstance[2 x == 1, x, Integers]")).verdict == infeasible);
}

TEST_CASE("a result's Wolfram rules paste back", "[wolfram]") {
  const std::string conditions =
      "0 < Subscript[θ, 1] < x[2] < 1/3 && k == 1/10 && Pi/4 <= t <= Pi/4";
  const Problem problem = script("FindInstance[" + conditions + ", {Subscript[θ, 1], x[2], k, t}]");
  const std::string rules = to_wolfram(problem, solve(problem));
  CAPTURE(rules);
  CHECK(rules.find("k -> 1/10,") != std::string::npos);
  CHECK(rules.find("t -> Divide[Pi, 4]") != std::string::npos);
  CHECK(value_in_script("Boole[" + conditions + " /. rules]", "rules = " + rules) == 1);
}

TEST_CASE("what the Wolfram reader does not take is refused by name and position", "[wolfram]") {
  check_refusals(
      "p.wl",
      {{"\nMinimize[BesselJ[0, x], x]", "p.wl:2:10: error: 'BesselJ' is not supported"},
       {"Minimize[sin[x], x]", "did you mean 'Sin'?"},
       {"Minimize[Sin(x), x]", "'Sin' is not supported here"},
       {"Minimize[a x, x]", "1:10: error: 'a' is not a variable"},
       {"Minimize[{x, x = 1}, x]", "write == to compare"},
       {"Minimize[x + I, x]", "'I' is not supported"},
       {"Minimize[1.5e-3 x, x]", "1.5*^-4"},
       {"Minimize[x², x]", "write ^ for a power"},
       {"a = 1,5", "write decimals with a point"},
       {"Minimize[{x, {x} >= 0}, x]", "Thread"},
       {"Minimize[{x, x ∈ Disk[]}, x]", "'Disk' is not supported"},
       {"Minimize[If[x > 0, 1], x]", "no value where its conditions fail"},
       {"Minimize[x + y /. x + y -> 1, x]", "not a rule that /. can use"},
       {"f[t_] := t /; t > 0", "the operator '/;'"},
       {"SetAttributes[f, Listable]; Minimize[x, x]",
        "1:1: error: 'SetAttributes' is not supported"},
       {"If[x > 0, a = 1, a = 2]; Minimize[a, x]", "an assignment under a condition"},
       {"Table[Minimize[a x, x], {a, 2}]", "called more than once"},
       {"Minimize[x, x]; a = 1", "has to end in its call of Minimize"},
       {"x = 1; Minimize[x^2, x]", "is not a variable"},
       {"a = 1", "calls no solver"},
       {"f[t_] := Module[{}, If[t < 0, Return[0]]; t]; Minimize[f[x], x]",
        "'Return' is not supported"},
       {"v = {}; w = PrependTo[v, 1]; Minimize[x, x]", "'PrependTo' is not supported"},
       {"Attributes[f] = {Listable}", "'Attributes'"},
       {"a = 1; e = If[x > 0, a, 0]; a = 2", "'a' changes after an If"},
       {"w[0] = 5; w[k_] := 1; Minimize[x + w[Sin[0]], x]", "which of its definitions"},
       {"FindInstance[2 x == 1, x, Integers, Modulus -> 7]", "the option Modulus is not supported"},
       {"y = 3; Minimize[(x - y)^2, {x, y}]", "is not a variable"},
       {"Minimize[x, x", "never closed"},
       {"(* a (* b *)", "a comment that is never closed"},
       {R"(\!\(\*SuperscriptBox[\(x\), \(2\)]\))", "InputForm"},
       {"f[t_] := f[t + 1]; Minimize[f[x], x]", "deeper than the limit"},
       {repeated("(", 100'000), "deeper than the limit"},
       {"Minimize[Sum[x, {i, 10^9}], x]", "steps"},
       {in_utf16("Minimize[x, x]"), "not UTF-8"}});
}

}  // namespace gavel::test
