#include "casters.hpp"

// NOLINTNEXTLINE: the macro is pybind11's.
PYBIND11_MODULE(_core, module) {
  using namespace gavel;
  using namespace gavel::python;
  const py::handle error = py::register_exception<Error>(module, "Error");
  py::register_exception<InputError>(module, "InputError",
                                     py::make_tuple(error, py::handle(PyExc_ValueError)));
  py::register_exception<BackendError>(module, "BackendError", error);
  module.def("version", version);
  bind_formulas(module);
  bind_results(module);
  bind_problems(module);
  bind_runs(module);
}
