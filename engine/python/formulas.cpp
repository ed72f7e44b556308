#include "casters.hpp"

namespace gavel::python {
namespace {

/// Gavel's name, and the method that NumPy's function looks for.
constexpr auto functions_of_one = std::to_array<std::pair<const char*, const char*>>(
    {{"sin", "sin"},       {"cos", "cos"},       {"tan", "tan"},       {"cot", "cot"},
     {"sec", "sec"},       {"csc", "csc"},       {"asin", "arcsin"},   {"acos", "arccos"},
     {"atan", "arctan"},   {"sinh", "sinh"},     {"cosh", "cosh"},     {"tanh", "tanh"},
     {"asinh", "arcsinh"}, {"acosh", "arccosh"}, {"atanh", "arctanh"}, {"exp", "exp"},
     {"log", "log"},       {"log10", "log10"},   {"log2", "log2"},     {"sqrt", "sqrt"},
     {"cbrt", "cbrt"},     {"abs", "__abs__"},   {"sign", "sign"},     {"floor", "__floor__"},
     {"ceil", "__ceil__"}, {"erf", "erf"}});
constexpr auto functions_of_two =
    std::to_array<std::pair<const char*, const char*>>({{"atan2", "arctan2"},
                                                        {"hypot", "hypot"},
                                                        {"min", "min"},
                                                        {"max", "max"},
                                                        {"pow", "pow"},
                                                        {"mod", "mod"}});
constexpr auto operators = std::to_array<std::pair<const char*, const char*>>(
    {{"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "truediv"}, {"pow", "pow"}, {"mod", "mod"}});

bool refuse_to_branch(py::handle /*self*/) {
  throw py::type_error(
      "a formula has no value yet: branch with gavel.where, join conditions with & and |, and use "
      "gavel's or NumPy's functions in place of math's");
}

template <class Compare>
void add_comparison(py::class_<Expr>& type, const char* method) {
  type.def(
      method, [](const Expr& a, const Operand& b) { return Compare{}(a, b.expr); },
      py::is_operator());
}

void add_arithmetic(py::module_& module, py::class_<Expr>& type) {
  for (const auto& [function, method] : functions_of_one) {
    const auto call = [name = function](const Operand& x) { return Expr::apply(name, x.expr); };
    module.def(function, call);
    type.def(method, call);
  }
  const auto of_two = [](const char* name, bool is_reflected = false) {
    return [=](const Operand& a, const Operand& b) {
      return is_reflected ? Expr::apply(name, b.expr, a.expr) : Expr::apply(name, a.expr, b.expr);
    };
  };
  for (const auto& [function, method] : functions_of_two) module.def(function, of_two(function));
  for (const auto& [function, method] : std::span(functions_of_two).first(2)) {
    type.def(method, of_two(function));
  }
  for (const auto& [symbol, word] : operators) {
    type.def(("__" + std::string(word) + "__").c_str(), of_two(symbol), py::is_operator());
    type.def(("__r" + std::string(word) + "__").c_str(), of_two(symbol, true), py::is_operator());
  }
}

}  // namespace

void bind_formulas(py::module_& module) {
  py::class_<Condition>(module, "Condition")
      .def(
          "__and__", [](const Condition& a, const Condition& b) { return a && b; },
          py::is_operator())
      .def(
          "__or__", [](const Condition& a, const Condition& b) { return a || b; },
          py::is_operator())
      .def("__bool__", refuse_to_branch)
      .def("__repr__", py::overload_cast<const Condition&>(to_text));

  py::class_<Expr> type(module, "Expr");
  type.def(py::init([](const Operand& value) { return value.expr; }))
      .def("__neg__", [](const Expr& a) { return -a; })
      .def("__pos__", [](const Expr& a) { return a; })
      .def("conjugate", [](const Expr& a) { return a; })
      .def("__bool__", refuse_to_branch)
      .def("__float__", refuse_to_branch)
      .def("__repr__", py::overload_cast<const Expr&>(to_text));
  add_arithmetic(module, type);
  add_comparison<std::less<>>(type, "__lt__");
  add_comparison<std::less_equal<>>(type, "__le__");
  add_comparison<std::greater<>>(type, "__gt__");
  add_comparison<std::greater_equal<>>(type, "__ge__");
  add_comparison<std::equal_to<>>(type, "__eq__");
  add_comparison<std::not_equal_to<>>(type, "__ne__");

  module.attr("pi") = Expr("pi");
  module.def("where", [](const Condition& condition, const Operand& a, const Operand& b) {
    return where(condition, a.expr, b.expr);
  });
}

}  // namespace gavel::python
