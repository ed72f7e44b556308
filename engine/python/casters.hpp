#pragma once

// How Gavel's values look in Python.

#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "gavel/gavel.hpp"

namespace gavel::python {

namespace py = pybind11;

using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Anything that stands for an `Expr`.
struct Operand {
  Expr expr;
};

inline py::object helper(const char* name) {
  return py::module_::import("gavel._convert").attr(name);
}

/// Throws `InputError`, and lists the choices.
template <class Value>
Value chosen(const std::string& name,
             std::initializer_list<std::pair<const char*, Value>> choices) {
  std::string known;
  for (const auto& [spelling, value] : choices) {
    if (name == spelling) return value;
    known.append(known.empty() ? "" : ", ").append(spelling);
  }
  throw InputError("error: '" + name + "' is not one of " + known);
}

void bind_formulas(py::module_& module);
void bind_problems(py::module_& module);
void bind_results(py::module_& module);
void bind_runs(py::module_& module);

}  // namespace gavel::python

// NOLINTBEGIN(readability-identifier-naming): pybind11 fixes these names.
namespace pybind11::detail {

template <>
struct type_caster<gavel::python::Operand> {
  PYBIND11_TYPE_CASTER(gavel::python::Operand, const_name("ExprLike"));

  bool load(handle source, bool /*may_convert*/) {
    auto item = reinterpret_borrow<object>(source);
    if (!isinstance<gavel::Expr>(item) && !isinstance<float_>(item) && !isinstance<str>(item)) {
      item = gavel::python::helper("to_formula")(item);
    }
    if (isinstance<gavel::Expr>(item)) {
      value.expr = item.cast<gavel::Expr>();
    } else if (isinstance<float_>(item)) {
      value.expr = item.cast<double>();
    } else if (isinstance<str>(item)) {
      value.expr = gavel::Expr(item.cast<std::string>());
    } else {
      return false;
    }
    return true;
  }
};

/// A dict, or None if it is empty.
template <>
struct type_caster<gavel::Point> {
  PYBIND11_TYPE_CASTER(gavel::Point, const_name("dict[str, float]"));

  bool load(handle source, bool /*may_convert*/) {
    if (!hasattr(source, "keys")) return false;
    for (const auto& [key, number] : dict(reinterpret_borrow<object>(source))) {
      value.names.push_back(str(key));
      value.values.push_back(float_(reinterpret_borrow<object>(number)));
    }
    return true;
  }

  static handle cast(const gavel::Point& point, return_value_policy /*policy*/, handle /*parent*/) {
    if (point.names.empty()) return none().release();
    dict values;
    for (std::size_t k = 0; k < point.names.size(); ++k) {
      values[str(point.names[k])] = point.values[k];
    }
    return values.release();
  }
};

/// The word that the program prints.
template <class Enum>
struct word_caster {
  PYBIND11_TYPE_CASTER(Enum, const_name("str"));

  static handle cast(Enum item, return_value_policy /*policy*/, handle /*parent*/) {
    return str(gavel::to_string(item)).release();
  }
};

template <>
struct type_caster<gavel::Verdict> : word_caster<gavel::Verdict> {};
template <>
struct type_caster<gavel::StopReason> : word_caster<gavel::StopReason> {};
template <>
struct type_caster<gavel::Backend> : word_caster<gavel::Backend> {};

}  // namespace pybind11::detail
// NOLINTEND(readability-identifier-naming)
