#include <future>
#include <map>

#include "casters.hpp"

namespace gavel::python {
namespace {

using namespace py::literals;
using Seconds = std::chrono::duration<double>;

template <auto Field>
void set_field(Options& options, py::handle value) {
  using Value = std::remove_reference_t<decltype(options.*Field)>;
  if constexpr (std::is_same_v<Value, Seconds>) {
    options.*Field = Seconds(value.cast<double>());
  } else {
    options.*Field = value.cast<Value>();
  }
}

void set_backend(Options& options, py::handle value) {
  using enum Backend;
  options.backend =
      chosen<Backend>(value.cast<std::string>(),
                      {{"auto", automatic}, {"cpu", cpu}, {"gpu", gpu}, {"reference", reference}});
}

void set_option(Options& options, const std::string& name, py::handle value) {
#define GAVEL_OPTION(field) {#field, set_field<&Options::field>}
  static const std::map<std::string, void (*)(Options&, py::handle)> setters{
      GAVEL_OPTION(seed),
      GAVEL_OPTION(time_limit),
      GAVEL_OPTION(max_evaluations),
      GAVEL_OPTION(target),
      GAVEL_OPTION(gap),
      GAVEL_OPTION(threads),
      GAVEL_OPTION(prove),
      GAVEL_OPTION(lemmas),
      GAVEL_OPTION(explain),
      GAVEL_OPTION(certificate),
      GAVEL_OPTION(certificate_limit),
      GAVEL_OPTION(checkpoint),
      GAVEL_OPTION(checkpoint_interval),
      GAVEL_OPTION(starts),
      GAVEL_OPTION(center),
      GAVEL_OPTION(evolution),
      GAVEL_OPTION(repair),
      GAVEL_OPTION(slsqp),
      GAVEL_OPTION(population),
      GAVEL_OPTION(islands),
      GAVEL_OPTION(penalty),
      GAVEL_OPTION(penalty_growth),
      GAVEL_OPTION(restarts),
      GAVEL_OPTION(on_progress),
      GAVEL_OPTION(history),
      {"backend", set_backend}};
#undef GAVEL_OPTION
  const auto setter = setters.find(name);
  if (setter == setters.end()) throw py::type_error("there is no option '" + name + "'");
  try {
    if (!value.is_none()) setter->second(options, value);
  } catch (const py::cast_error&) {
    throw py::type_error(py::str("the option '{}' cannot be {!r}").format(name, value));
  }
}

/// One call from Python, and the ways to stop it.
class Request {
 public:
  explicit Request(const py::kwargs& keywords) {
    options.stop = source_.get_token();
    for (const auto& [key, value] : keywords) {
      if (const auto name = key.cast<std::string>(); name == "stop") {
        event_ = py::reinterpret_borrow<py::object>(value);
      } else {
        set_option(options, name, value);
      }
    }
    poll();
  }

  void poll() {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!event_.is_none() && event_.attr("is_set")().cast<bool>()) source_.request_stop();
  }

  /// The work goes to another thread, since only this one may see Ctrl-C.
  auto run(const auto& work) {
    auto future = std::async(std::launch::async, std::cref(work));
    const auto is_done = [&] {
      const py::gil_scoped_release unlocked;
      return future.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
    };
    try {
      while (!is_done()) poll();
    } catch (const std::exception&) {
      source_.request_stop();
      const py::gil_scoped_release unlocked;
      future.wait();
      throw;
    }
    return future.get();
  }

  Options options;

 private:
  std::stop_source source_;
  py::object event_ = py::none();
};

/// It keeps the GIL, which the callback gives up in the usual way.
Result solve_black_box(BlackBox box, const py::kwargs& keywords) {
  Request request(keywords);
  const auto poll_before = [&](auto& callback) {
    if (!callback) return;
    callback = [&request, call = callback](auto... spans) {
      request.poll();
      return call(spans...);
    };
  };
  poll_before(box.function);
  poll_before(box.batch);
  return solve(box, request.options);
}

py::tuple evaluate_array(const Problem& problem, const Array& points) {
  const auto variables = std::ssize(problem.variables());
  if (points.ndim() != 2 || points.shape(1) != variables) {
    throw InputError("error: give a row for each point, with " + std::to_string(variables) +
                     " values");
  }
  const Batch batch = [copy = problem, values = std::span(points.data(), points.size())] {
    const py::gil_scoped_release unlocked;
    return evaluate_batch(copy, values);
  }();
  return py::make_tuple(
      Array(std::ssize(batch.objectives), batch.objectives.data()),
      Array({points.shape(0), std::ssize(problem.constraints())}, batch.margins.data()));
}

}  // namespace

// Each run takes a copy of its problem, which another Python thread may be changing.
void bind_runs(py::module_& module) {
  module.def(
      "solve",
      [](const Problem& problem, const py::kwargs& keywords) {
        Request request(keywords);
        return request.run([&, problem] { return solve(problem, request.options); });
      },
      "problem"_a);
  module.def("solve", solve_black_box, "problem"_a);
  module.def(
      "compare",
      [](const Problem& problem, const py::kwargs& keywords) {
        Request request(keywords);
        return request.run([&, problem] { return compare(problem, request.options); });
      },
      "problem"_a);
  module.def(
      "verify",
      [](const Problem& problem, const std::filesystem::path& certificate, int threads) {
        Request request{py::kwargs()};
        return request.run(
            [&, problem] { return verify(problem, certificate, threads, request.options.stop); });
      },
      "problem"_a, "certificate"_a, "threads"_a = 0);
  module.def(
      "sweep",
      [](const Problem& problem, const py::object& table, const py::object& grid,
         const std::optional<std::filesystem::path>& out, bool resume,
         const std::function<void(const SweepProgress&)>& on_progress, const py::kwargs& keywords) {
        Request request(keywords);
        const auto rows = helper("table_of")(problem, table, grid).cast<ParameterTable>();
        return request.run([&, problem] {
          return sweep(problem, rows, request.options, {out.value_or(""), resume, on_progress});
        });
      },
      "problem"_a, "table"_a = py::none(), py::kw_only(), "grid"_a = py::none(),
      "out"_a = py::none(), "resume"_a = false, "on_progress"_a = py::none());
  module.def(
      "evaluate",
      [](const Problem& problem, const Point& point) {
        const Problem copy = problem;  // NOLINT(performance-unnecessary-copy-initialization)
        const py::gil_scoped_release unlocked;
        return evaluate(copy, point);
      },
      "problem"_a, "point"_a);
  module.def("evaluate_batch", evaluate_array, "problem"_a, "points"_a);
}

}  // namespace gavel::python
