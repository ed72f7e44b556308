#include <fmt/format.h>

#include <functional>

#include "support/catch.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

std::string error_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string error_in(const std::string& text) {
  return error_from(
      [&] { static_cast<void>(solve(Problem::parse(text, "p.json"), {.max_evaluations = 1})); });
}

struct Case {
  std::string input;
  std::string_view cause;  ///< With the line and column, if they are to be checked.
  std::string_view hint;
};

void check_message(const std::string& message, const Case& expected) {
  CAPTURE(expected.input.substr(0, 200), message);
  CHECK(message.find(expected.cause) != std::string::npos);
  CHECK(message.find(expected.hint, message.rfind('\n')) != std::string::npos);
  CHECK(message.size() < 600);
}

std::string with_constraint(std::string_view expression) {
  return fmt::format("{{\"variables\": {{\"x\": [0, 1]}}, \"constraints\": [\n\"{}\"]}}",
                     expression);
}

}  // namespace

TEST_CASE("an error points at the fault, counting characters", "[errors]") {
  CHECK(error_in(R"({"variables": {"θ2": [0, 1], "gear": [1, 4]}, "constraints": [
  {"name": "elbow", "expr": "0.1 < sin(θ2) / geer <= 0.95"}]})") ==
        R"(p.json:2:46: error: unknown name 'geer' in constraint "elbow"
 2 |   {"name": "elbow", "expr": "0.1 < sin(θ2) / geer <= 0.95"}]}
   |                                              ^~~~ did you mean 'gear'?)");
}

TEST_CASE("a bad expression is named with its cause and a fix", "[errors]") {
  for (const Case& expected : std::vector<Case>{
           {"sni(x) < 1", "2:2: error: unknown function 'sni'", "did you mean 'sin'?"},
           {"ln(x) < 1", "unknown function 'ln'", "'log'"},
           {"x(1 + x) < 1", "unknown function 'x'", "write *"},
           {"sin < 1", "unknown name 'sin'", "sin(x)"},
           {"quux < 1", "unknown name 'quux'", "declare it"},
           {"atan2(x) < 1", "2:2: error: 'atan2' takes 2 arguments, not 1", "atan2(y, x)"},
           {"sin(x, x) < 1", "'sin' takes 1 argument, not 2", "sin(x)"},
           {"min(x) < 1", "'min' takes at least 2 arguments, not 1", "min(a, b)"},
           {"x + 1", "2:2: error: no comparison in constraint 1", "compare it"},
           {"x < 1 and x", "2:12: error: no comparison", "compare it"},
           {"if(x, 1, 2) < 1", "2:5: error: no comparison", "compare it"},
           {"(x < 1) + 1 < 2", "a comparison where a number is needed", "if("},
           {"(x < 1) < 2", "a comparison where a number is needed", "if("},
           {"2x < 1", "2:3: error: no operator before 'x'", "write *"},
           {"x = 1", "2:4: error: unexpected character '='", "=="},
           {"x < 1 && x > 0", "unexpected character '&'", "'and'"},
           {"Sin[x] < 1", "2:6: error: an index cannot depend on a variable", "sin(x)"},
           {"x < 0,5", "a comma outside", "with a point"},
           {"(x < 1", "2:2: error: a '(' that is never closed", "add"},
           {"x) < 1", "2:3: error: a ')' that closes nothing", "remove"},
           {"x <", "2:5: error: expected a value but found the end", "put a number"},
           {"", "expected a value", "put a number"},
           {"x < 1e4001", "a number past the limits", "4000"},
           {R"(\u0078\t+ \ud835\udc65 < 1)", "2:12: error: unknown name '𝑥'", ""},
           {R"(x \u001b[2J < 1)", "unexpected character '\uFFFD' (U+001B)", "remove it"},
           {repeated("(", 20'001) + "x", "the limit of 20000 levels", "definitions"},
           {repeated("x", 300'000, " + ") + " + oops + " + repeated("x", 300'000, " + "),
            "2:1200002: error: unknown name 'oops'", "declare"},
           {repeated("y", 1'000'000), "unknown name 'yyyy", "declare"},
       }) {
    check_message(error_in(with_constraint(expected.input)), expected);
  }
}

TEST_CASE("a bad problem is named with its cause and a fix", "[errors]") {
  for (const Case& expected : std::vector<Case>{
           {R"("minimise": "x")", "2:1: error: unknown key 'minimise'", "did you mean 'minimize'?"},
           {R"("constraints": [{"expr": "x < 1", "wieght": 2}])", "unknown key 'wieght'",
            "'weight'"},
           {R"("minimize": "x", "minimize": "1")", "2:18: error: repeated key 'minimize'",
            "remove"},
           {R"("minimize": "x", "maximize": "x")", "both 'minimize' and 'maximize'", "keep one"},
           {R"("definitions": {"a": "b", "b": "c + 1", "c": "a"})",
            "2:17: error: a cycle of definitions: a -> b -> c -> a", "without"},
           {R"("parameters": {"a": "a"})", "a -> a", "without"},
           {R"("parameters": {"a": "x"})", "'x' is not constant in parameter \"a\"", "numbers"},
           {R"j("parameters": {"a": "log(0)"})j", "2:21: error: parameter \"a\" is undefined",
            "logarithm"},
           {R"("parameters": {"x": 1})", "'x' is declared twice", "rename"},
           {R"("parameters": {"pi": 3})", "'pi' is a reserved word", "another name"},
           {R"("parameters": {"a b": 3})", "'a b' cannot be a name", "letter"},
           {R"("constraints": "x < 1")", "the constraints cannot be a string", "[\"x + y <= 1\"]"},
           {R"("constraints": [{"name": "a"}])", "constraint \"a\" has no 'expr'", "add"},
           {R"("constraints": [{"expr": "x < 1", "weight": 0}])", "'weight' must be above zero",
            "default"},
           {R"("equality_tolerance": -1e-6)", "2:23: error: 'equality_tolerance' is negative",
            "1e-6"},
           {"\"constraints\": [" + repeated("\"x < 1\"", 100'001, ",") + "]",
            "the limit of 100000 constraints", "split"},
           {"\"meta\": " + repeated("[", 1'000'000), "the limit of 200 levels", "flatten"},
       }) {
    check_message(error_in("{\"variables\": {\"x\": [0, 1]},\n" + expected.input + "}"), expected);
  }
}

TEST_CASE("bad bounds are named with their cause and a fix", "[errors]") {
  for (const Case& expected : std::vector<Case>{
           {"[2, 1]", "1:21: error: reversed bounds: \"x\" would run from 2 down to 1",
            "[lower, upper]"},
           {R"(["pi", 3.14159265358979323846])", "reversed bounds", "[lower, upper]"},
           {R"(["inf", 0])", "reversed bounds", "[lower, upper]"},
           {"[0, null]", "cannot be null", "\"inf\""},
           {"[0, Infinity]", "bad JSON", "\"inf\""},
           {R"([0, "1/0"])", "a bound of \"x\" is undefined", "division"},
           {R"([0, "x"])", "'x' is not constant", "numbers"},
           {"[0, 1, 2]", "needs two bounds", "[0, 1]"},
           {R"({"integer": true})", "needs two bounds", "bounds"},
           {R"({"bounds": [0, 1], "integer": "yes"})", "'integer' cannot be a string", "true"},
       }) {
    check_message(error_in(R"({"variables": {"x": )" + expected.input + "}}"), expected);
  }
}

TEST_CASE("bad JSON is named with its cause and a fix", "[errors]") {
  using namespace std::string_literals;
  for (const Case& expected : std::vector<Case>{
           {"", "1:1: error: the file is empty", "JSON object"},
           {"[]", "a problem cannot be a list", "variables"},
           {"{}", "the problem has no variables", "add"},
           {"{\r\n\"variables\": {\"x\": [0, 1],}}", "2:27: error: bad JSON", "remove the comma"},
           {"{'variables': 1}", "1:2: error: bad JSON", "double quotes"},
           {R"({"variables": {"x": [.5, 1]}})", "bad JSON", "0.5"},
           {R"({"minimize": ")" + repeated("x", 1'000'000) + "\n\"}", "bad JSON", "one line"},
           {"\xFF\xFE{\0}\0"s, "not UTF-8", "save it as UTF-8"},
           {"{\0\"\0"s, "not UTF-8", "save it as UTF-8"},
           {"{\"name\": \"gr\xF6\xDF\"}", "not UTF-8", "save it as UTF-8"},
           {"{\"variables\": {\"x\": [0, 1]}}\0 more"s, "not UTF-8", "save it as UTF-8"},
       }) {
    check_message(error_in(expected.input), expected);
  }
}

TEST_CASE("a file that is cut off anywhere is refused as such", "[errors]") {
  const std::string whole =
      R"({"variables": {"θ": {"bounds": [-1.5e0, "pi"], "integer": true}}, "constraints": ["θ > 0"]})";
  for (std::size_t length = 1; length < whole.size(); ++length) {
    const std::string cut = whole.substr(0, length);
    check_message(error_in(cut), {cut, "the JSON ends too early", "cut off"});
  }
}

TEST_CASE("a bad setting is refused, and leaves the problem as it was", "[errors]") {
  Problem problem = Problem::parse(
      R"({"variables": {"x": [0, "mass"]}, "parameters": {"mass": 1, "twice": "2 * mass"}, "minimize": "twice"})");
  check_message(error_from([&] { problem.set("mas", "1"); }),
                {"", "'mas' is not a parameter", "'mass'"});
  check_message(error_from([&] { problem.set("mass", "1,5"); }),
                {"", "1:7: error: a comma", "point"});
  check_message(error_from([&] { problem.set("mass", "twice"); }), {"", "a cycle", "without"});
  check_message(error_from([&] { problem.set("mass", "x"); }), {"", "not constant", "numbers"});
  CHECK(evaluate(problem, {{"x"}, {0}}).objective == 2);
  problem.set("mass", "-1");
  check_message(error_from([&] { static_cast<void>(solve(problem)); }),
                {"", "reversed bounds", "[lower, upper]"});
}

}  // namespace gavel::test
