#include "casters.hpp"

namespace gavel::python {
namespace {

using namespace py::literals;

Format format_named(const std::optional<std::string>& name) {
  if (!name) return Format::by_extension;
  return chosen<Format>(*name, {{"json", Format::json},
                                {"wolfram", Format::wolfram},
                                {"nl", Format::nl},
                                {"smtlib", Format::smtlib}});
}

void require(Problem& problem, const py::object& condition, std::string name, double weight,
             const std::optional<Operand>& tolerance) {
  ConstraintOptions options{std::move(name), weight};
  if (tolerance) options.tolerance = tolerance->expr;
  if (py::isinstance<py::str>(condition)) {
    problem.require(condition.cast<std::string>(), options);
  } else {
    problem.require(helper("to_condition")(condition).cast<Condition>(), options);
  }
}

void bind_problem(py::module_& module) {
  using Name = std::optional<std::string>;
  const auto unlocked = py::call_guard<py::gil_scoped_release>();
  py::class_<Problem>(module, "Problem")
      .def(py::init())
      .def(py::init([](const py::object& description) {
        return Problem::parse(helper("problem_text")(description).cast<std::string>(), "<dict>");
      }))
      .def_static(
          "load",
          [](const std::filesystem::path& path, const Name& format) {
            return Problem::load(path, format_named(format));
          },
          "path"_a, "format"_a = py::none(), unlocked)
      .def_static(
          "parse",
          [](std::string text, std::string origin, const Name& format) {
            return Problem::parse(std::move(text), std::move(origin), format_named(format));
          },
          "text"_a, "origin"_a = "<text>", "format"_a = py::none(), unlocked)
      .def(
          "set",
          [](Problem& problem, const std::string& parameter, const py::object& value) {
            problem.set(parameter, helper("exact_text")(value).cast<std::string>());
          },
          "parameter"_a, "value"_a)
      .def(
          "add_variable",
          [](Problem& problem, const std::string& name, const Operand& lower, const Operand& upper,
             bool integer) {
            return problem.add_variable(name, lower.expr, upper.expr, {.integer = integer});
          },
          "name"_a, "lower"_a = "-inf", "upper"_a = "inf", py::kw_only(), "integer"_a = false)
      .def(
          "add_parameter",
          [](Problem& problem, const std::string& name, const Operand& value) {
            return problem.add_parameter(name, value.expr);
          },
          "name"_a, "value"_a)
      .def("minimize",
           [](Problem& problem, const Operand& objective) { problem.minimize(objective.expr); })
      .def("maximize",
           [](Problem& problem, const Operand& objective) { problem.maximize(objective.expr); })
      .def("require", require, "condition"_a, py::kw_only(), "name"_a = "", "weight"_a = 1.0,
           "tolerance"_a = py::none())
      .def("load_point", &Problem::load_point)
      .def("__copy__", [](const Problem& problem) { return problem; })
      .def("__deepcopy__", [](const Problem& problem, py::handle /*memo*/) { return problem; })
      .def_property_readonly("variables", &Problem::variables)
      .def_property_readonly("parameters", &Problem::parameters)
      .def_property_readonly("constraints", &Problem::constraints)
      .def_property_readonly("notes", &Problem::notes);
}

/// `shape` is the objectives'. The values have one more axis.
void copy_answer(const py::object& answer, bool has_objective, std::vector<py::ssize_t> shape,
                 std::span<double> objectives, std::span<double> values) {
  const auto copy = [&](const py::object& part, std::span<double> to, const char* what) {
    const py::array given = part;
    const Array array = given.dtype().kind() == 'c' ? helper("real_part")(given) : part;
    if (!std::ranges::equal(shape, std::span(array.shape(), array.ndim()))) {
      throw py::value_error(py::str("the callback's {} have the shape {}, and need {}")
                                .format(what, array.attr("shape"), py::tuple(py::cast(shape))));
    }
    std::copy_n(array.data(), to.size(), to.begin());
  };
  const bool is_pair = py::isinstance<py::tuple>(answer) && py::len(answer) == 2;
  if (!is_pair && !values.empty()) {
    throw py::type_error("the callback has to return (objective, values)");
  }
  const py::object objective = is_pair ? answer[py::int_(0)] : answer;
  if (has_objective && objective.is_none()) throw py::type_error("the callback gave no objective");
  if (has_objective) copy(objective, objectives, "objectives");
  shape.push_back(std::ssize(values) / std::ssize(objectives));
  if (!values.empty()) copy(answer[py::int_(1)], values, "values");
}

BlackBox make_black_box(const py::iterable& variables, const py::iterable& constraints,
                        const std::string& goal, const std::optional<py::function>& function,
                        const std::optional<py::function>& batch, double equality_tolerance) {
  using enum BlackBox::Goal;
  const auto unpacked = []<class Part>(const py::iterable& items, std::vector<Part>& parts) {
    for (const py::handle item : items) {
      const py::object part = py::isinstance<Part>(item) ? py::reinterpret_borrow<py::object>(item)
                                                         : py::type::of<Part>()(*item);
      parts.push_back(part.cast<Part>());
    }
  };
  BlackBox box;
  unpacked(variables, box.variables);
  unpacked(constraints, box.constraints);
  box.goal = chosen<BlackBox::Goal>(
      goal, {{"minimize", minimize}, {"maximize", maximize}, {"feasibility", feasibility}});
  box.equality_tolerance = equality_tolerance;
  const bool has_objective = box.goal != feasibility;
  if (function) {
    box.function = [=, call = *function](std::span<const double> point, std::span<double> values) {
      double objective = std::numeric_limits<double>::quiet_NaN();
      copy_answer(call(Array(std::ssize(point), point.data())), has_objective, {}, {&objective, 1},
                  values);
      return objective;
    };
  }
  if (batch) {
    box.batch = [=, call = *batch](auto points, auto objectives, auto values) {
      const py::ssize_t count = std::ssize(objectives);
      copy_answer(call(Array({count, std::ssize(points) / count}, points.data())), has_objective,
                  {count}, objectives, values);
    };
  }
  return box;
}

void bind_black_box(py::module_& module) {
  constexpr double unlimited = BlackBox::unlimited;
  py::class_<BlackBox> type(module, "BlackBox");
  py::class_<BlackBox::Variable>(type, "Variable")
      .def(py::init<std::string, double, double, bool>(), "name"_a, "lower"_a = -unlimited,
           "upper"_a = unlimited, "integer"_a = false);
  py::class_<BlackBox::Constraint>(type, "Constraint")
      .def(py::init<double, double, std::string>(), "lower"_a = -unlimited, "upper"_a = unlimited,
           "name"_a = "");
  type.def(py::init(&make_black_box), "variables"_a, "constraints"_a = py::tuple(), py::kw_only(),
           "goal"_a = "minimize", "function"_a = py::none(), "batch"_a = py::none(),
           "equality_tolerance"_a = BlackBox().equality_tolerance);
}

void bind_table(py::module_& module) {
  py::class_<ParameterTable>(module, "ParameterTable")
      .def(py::init())
      .def(py::init<std::vector<std::string>, std::vector<std::vector<std::string>>>(), "columns"_a,
           "rows"_a)
      .def_static("load", ParameterTable::load, "path"_a, "problem"_a)
      .def("add_grid", &ParameterTable::add_grid)
      .def("cell", &ParameterTable::cell, "row"_a, "column"_a)
      .def("__len__", &ParameterTable::size)
      .def("__copy__", [](const ParameterTable& table) { return table; })
      .def_property_readonly("columns", &ParameterTable::columns);
}

}  // namespace

void bind_problems(py::module_& module) {
  bind_problem(module);
  bind_black_box(module);
  bind_table(module);
}

}  // namespace gavel::python
