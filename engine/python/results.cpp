#include <sstream>

#include "casters.hpp"

namespace gavel::python {
namespace {

template <class Answer>
py::class_<Answer> printable_class(py::module_& module, const char* name) {
  module.def("to_json", py::overload_cast<const Answer&>(to_json));
  module.def("to_text", py::overload_cast<const Answer&>(to_text));
  return py::class_<Answer>(module, name)
      .def("__repr__", py::overload_cast<const Answer&>(to_text));
}

template <class Answer>
void bind_page(py::module_& module) {
  module.def("to_html", py::overload_cast<const Problem&, const Answer&>(to_html));
}

void bind_parts(py::module_& module) {
  py::class_<ConstraintReport>(module, "ConstraintReport")
      .def_readonly("name", &ConstraintReport::name)
      .def_readonly("excerpt", &ConstraintReport::excerpt)
      .def_readonly("value", &ConstraintReport::value)
      .def_readonly("margin", &ConstraintReport::margin)
      .def_readonly("satisfied", &ConstraintReport::satisfied);
  py::class_<BackendTimes>(module, "BackendTimes")
      .def_readonly("startup", &BackendTimes::startup)
      .def_readonly("transfer", &BackendTimes::transfer)
      .def_readonly("compute", &BackendTimes::compute);
  py::class_<VariableRange>(module, "VariableRange")
      .def_readonly("name", &VariableRange::name)
      .def_readonly("lower", &VariableRange::lower)
      .def_readonly("upper", &VariableRange::upper);
  py::class_<CertificateReport>(module, "CertificateReport")
      .def_readonly("written", &CertificateReport::written)
      .def_readonly("bytes", &CertificateReport::bytes)
      .def_readonly("reason", &CertificateReport::reason);
  py::class_<Progress>(module, "Progress")
      .def_readonly("seconds", &Progress::seconds)
      .def_readonly("evaluations", &Progress::evaluations)
      .def_readonly("restarts", &Progress::restarts)
      .def_readonly("has_point", &Progress::has_point)
      .def_readonly("objective", &Progress::objective)
      .def_readonly("violation", &Progress::violation)
      .def_readonly("boxes", &Progress::boxes)
      .def_readonly("excluded", &Progress::excluded)
      .def_readonly("bound", &Progress::bound);
  py::class_<SweepProgress>(module, "SweepProgress")
      .def_readonly("rows", &SweepProgress::rows)
      .def_readonly("feasible", &SweepProgress::feasible)
      .def_readonly("infeasible", &SweepProgress::infeasible)
      .def_readonly("unknown", &SweepProgress::unknown)
      .def_readonly("seconds", &SweepProgress::seconds)
      .def_readonly("seconds_left", &SweepProgress::seconds_left);
}

void bind_sweep(py::module_& module) {
  const auto text_of = [](void (Sweep::*write)(std::ostream&) const) {
    return [write](const Sweep& sweep) {
      std::ostringstream text;
      (sweep.*write)(text);
      return std::move(text).str();
    };
  };
  py::class_<Sweep>(module, "Sweep")
      .def_property_readonly("table", [](const Sweep& sweep) { return sweep.table(); })
      .def_property_readonly("parameters", &Sweep::parameters)
      .def_property_readonly("is_complete", &Sweep::is_complete)
      .def("result", &Sweep::result)
      .def("__len__", [](const Sweep& sweep) { return sweep.table().size(); })
      .def("to_csv", text_of(&Sweep::write_csv))
      .def("to_pandas", [](py::handle sweep) { return helper("frame_of")(sweep); });
  module.def("to_json", text_of(&Sweep::write_json));
}

}  // namespace

void bind_results(py::module_& module) {
  bind_parts(module);
  printable_class<Result>(module, "Result")
      .def_property_readonly("has_point", &Result::has_point)
      .def_readonly("verdict", &Result::verdict)
      .def_readonly("rigorous", &Result::rigorous)
      .def_readonly("stopped_by", &Result::stopped_by)
      .def_readonly("point", &Result::point)
      .def_readonly("closest", &Result::closest)
      .def_readonly("uses_tolerance", &Result::uses_tolerance)
      .def_readonly("objective", &Result::objective)
      .def_readonly("constraints", &Result::constraints)
      .def_readonly("bound", &Result::bound)
      .def_readonly("excluded", &Result::excluded)
      .def_readonly("open_region", &Result::open_region)
      .def_readonly("conflict", &Result::conflict)
      .def_readonly("conflict_needs_objective", &Result::conflict_needs_objective)
      .def_readonly("conflict_is_minimal", &Result::conflict_is_minimal)
      .def_readonly("certificate", &Result::certificate)
      .def_readonly("gpu_fault", &Result::gpu_fault)
      .def_readonly("checkpoint_fault", &Result::checkpoint_fault)
      .def_readonly("history", &Result::history)
      .def_readonly("boxes", &Result::boxes)
      .def_readonly("evaluations", &Result::evaluations)
      .def_readonly("restarts", &Result::restarts)
      .def_readonly("seconds", &Result::seconds)
      .def_readonly("setup_seconds", &Result::setup_seconds)
      .def_readonly("times", &Result::times)
      .def_readonly("backend", &Result::backend)
      .def_readonly("device", &Result::device)
      .def_readonly("seed", &Result::seed);
  printable_class<Evaluation>(module, "Evaluation")
      .def_readonly("solution", &Evaluation::solution)
      .def_readonly("uses_tolerance", &Evaluation::uses_tolerance)
      .def_readonly("point", &Evaluation::point)
      .def_readonly("objective", &Evaluation::objective)
      .def_readonly("constraints", &Evaluation::constraints)
      .def_readonly("faults", &Evaluation::faults);
  printable_class<Verification>(module, "Verification")
      .def_readonly("holds", &Verification::holds)
      .def_readonly("reason", &Verification::reason)
      .def_readonly("verdict", &Verification::verdict)
      .def_readonly("point", &Verification::point)
      .def_readonly("bound", &Verification::bound)
      .def_readonly("gap", &Verification::gap)
      .def_readonly("boxes", &Verification::boxes)
      .def_readonly("enclosed_boxes", &Verification::enclosed_boxes)
      .def_readonly("seconds", &Verification::seconds);
  const py::class_<Comparison> comparison = printable_class<Comparison>(module, "Comparison")
                                                .def_readonly("runs", &Comparison::runs)
                                                .def_readonly("left_out", &Comparison::left_out)
                                                .def_readonly("agree", &Comparison::agree);
  py::class_<Comparison::Run>(comparison, "Run")
      .def_readonly("result", &Comparison::Run::result)
      .def_readonly("disagreement", &Comparison::Run::disagreement)
      .def_readonly("within_rounding", &Comparison::Run::within_rounding);
  py::class_<Comparison::Omission>(comparison, "Omission")
      .def_readonly("backend", &Comparison::Omission::backend)
      .def_readonly("reason", &Comparison::Omission::reason);
  bind_sweep(module);
  bind_page<Result>(module);
  bind_page<Comparison>(module);
  bind_page<Sweep>(module);
  module.def("to_json", py::overload_cast<const Problem&>(to_json));
  module.def("to_wolfram", to_wolfram);
  module.def("save_report", save_report);
}

}  // namespace gavel::python
