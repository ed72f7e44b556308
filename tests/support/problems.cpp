#include "support/problems.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gavel::test {

double Rng::awkward() {
  const double sign = among({-1.0, 1.0});
  switch (below(5)) {
    case 0: return sign * among({0.0, 0.5, 1.0, 2.0, 3.0, 8.0, 100.0});
    case 1: return sign * among({5e-324, 1e-310, 1e-200, 1e200, 1.7e308, 1 - 0x1p-53, 1 + 0x1p-52});
    case 2: return sign * std::exp2(between(-40, 40));
    default: return between(-4, 4);
  }
}

const std::vector<std::string>& every_operation() {
  static const std::vector<std::string> operations = [] {
    std::vector<std::string> all = {"-x",
                                    "x + y",
                                    "x - y",
                                    "x * y",
                                    "x / y",
                                    "x ^ y",
                                    "x^2",
                                    "x^3",
                                    "x^-2",
                                    "x^0",
                                    "x^0.5",
                                    "x^(1/3)",
                                    "if(x < y, x, 2)",
                                    "if(x <= y, 1, y)",
                                    "if(x == y, 1, 2)",
                                    "if(x != y, 1, 2)",
                                    "if(x > 0 and sqrt(y) < 1, 1, 2)",
                                    "if(x >= 0 or sqrt(y) < 1, 1, 2)",
                                    "if(x > 0, sqrt(x), sqrt(y))"};
    for (const char* name :
         {"sin",  "cos",  "tan",  "cot",   "sec",   "csc",   "asin", "acos", "atan",
          "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "exp",  "log",  "log10",
          "log2", "sqrt", "cbrt", "abs",   "sign",  "floor", "ceil", "erf"}) {
      all.push_back(fmt::format("{}(x)", name));
    }
    for (const char* name : {"atan2", "mod", "min", "max", "pow", "hypot"}) {
      all.push_back(fmt::format("{}(x, y)", name));
    }
    return all;
  }();
  return operations;
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string random_expression(Rng& rng, int depth) {
  if (depth == 0) return rng.among({"x", "y", "z", "x", "y", "z", "0", "1", "2", "0.37", "3.25"});
  const std::string form = rng.below(2) == 0
                               ? rng.among({"x + y", "x - y", "x * y"})
                               : every_operation()[rng.below(every_operation().size())];
  const std::string x = random_expression(rng, depth - 1);
  const std::string y = random_expression(rng, static_cast<int>(rng.below(depth)));
  std::string text;
  for (std::size_t k = 0; k < form.size(); ++k) {
    const bool within_word = k > 0 && std::isalpha(form[k - 1]) != 0;
    if (within_word || (form[k] != 'x' && form[k] != 'y')) {
      text += form[k];
    } else {
      text += fmt::format("({})", form[k] == 'x' ? x : y);
    }
  }
  return text;
}

std::string random_polynomial(Rng& rng) {
  std::string text = "1";
  for (std::size_t terms = 1 + rng.below(40); terms > 0; --terms) {
    text += rng.among({" + 1", " - 1", " + 0.3", " - 0.3", " + 2/7", " - 0"});
    for (std::size_t factors = rng.below(4); factors > 0; --factors) {
      text += rng.among({"*x", "*y^2", "*(-z)^3", "*sin(x)^2", "*cos(x)^2", "*sin(x)^2",
                         "*cos(x)^2", "*sin(y)", "*sin(x + y)", "*cos(x - y)", "*sin(2*x - z)",
                         "*cos(-y - 2*x)", "*cos(z + 2*x)", "*sin(3*x)", "*cos(7*x - y)",
                         "*sin(z - y)", "*(x - 2*y)", "*sqrt(z + 3)", "/4"});
    }
  }
  return text;
}

Problem minimizing(std::string_view expression) {
  return Problem::parse(
      fmt::format(R"({{"variables": {{"x": {0}, "y": {0}, "z": {0}}}, "minimize": "{1}"}})",
                  R"(["-inf", "inf"])", expression));
}

std::string repeated(std::string_view part, std::size_t count, std::string_view separator) {
  std::string text;
  for (std::size_t k = 0; k < count; ++k) text.append(k == 0 ? "" : separator).append(part);
  return text;
}

}  // namespace gavel::test
