#include "gavel/black_box.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "code/editor.hpp"
#include "gavel/error.hpp"
#include "run/solve.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

/// Of a limit on evaluations: what the search leaves for checking points, which it does not count.
constexpr std::uint64_t one_in_so_many_for_checks = 16;

/// A row's margin is `sign * (value - limit) + slack`.
struct Side {
  std::size_t constraint;
  double sign;
  double limit;
  double slack;
};

void check_suits(const BlackBox& box, const Options& options) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError(std::string("error: a black box ") + rule);
  };
  require(!box.function != !box.batch, "needs one callback: for a point, or for a batch");
  require(box.equality_tolerance >= 0 && std::isfinite(box.equality_tolerance),
          "needs a finite tolerance, zero or more");
  require(box.constraints.size() <= max_constraints, "has too many constraints");
  for (const auto& [lower, upper, name] : box.constraints) {
    require(lower <= upper && lower < infinity && upper > -infinity,
            "has a constraint whose limits hold no number");
  }
  require(options.certificate.empty(), "has no proof, and so no certificate");
  require(options.checkpoint.empty(), "has no fingerprint, and so no checkpoint");
  require(!options.center, "cannot be centered");
  require(options.cluster == nullptr && options.backend != Backend::gpu, "runs on this CPU only");
}

/// Stands between the search and the user's code.
class Caller {
 public:
  Caller(const BlackBox& box, const Options& options, std::stop_source stop)
      : box_(box), deadline_(options), limit_(evaluation_limit(options)), stop_(std::move(stop)) {}

  /// Its formulas are all zero, and only its shape counts.
  Model make_model() {
    Model model;
    Opaque opaque{.evaluate = std::bind_front(&Caller::evaluate, this), .bounds = {}};
    for (const auto& [name, lower, upper, integer] : box_.variables) {
      Editor(model).add_variable(name, lower, upper, integer);
      opaque.bounds.push_back({lower, upper});
    }
    const NodeId zero = model.cost;
    if (box_.goal != BlackBox::Goal::feasibility) {
      model.set_objective(zero, box_.goal == BlackBox::Goal::maximize);
    }
    for (const auto& [lower, upper, name] : box_.constraints) {
      const std::size_t k = model.constraints.size();
      model.constraints.push_back({name.empty() ? fmt::format("c{}", k + 1) : name,
                                   fmt::format("in [{}, {}]", lower, upper), 1, zero, zero, zero,
                                   no_node, zero});
      const double slack = lower == upper ? box_.equality_tolerance : 0;
      const auto add = [&](double sign, double limit) {
        sides_.push_back({k, sign, limit, slack});
        model.rows.push_back({zero, k, limit == lower && limit == upper ? slack : infinity});
      };
      if (lower > -infinity) add(1, lower);
      if (upper < infinity) add(-1, upper);
    }
    opaque.outputs = 1 + sides_.size() + box_.constraints.size();
    model.opaque = std::move(opaque);
    return model;
  }

  void conclude(Result& result) const {
    if (failure_) std::rethrow_exception(failure_);
    result.rigorous = false;
    result.evaluations = calls_;
    if (asked_ > limit_) result.stopped_by = StopReason::max_evals;
    for (std::size_t k = 0; k < box_.constraints.size() && result.has_point(); ++k) {
      const auto& [lower, upper, name] = box_.constraints[k];
      if (lower == upper && result.constraints[k].value != lower) result.uses_tolerance = true;
    }
  }

 private:
  void call(std::span<const double> points, std::span<double> objectives,
            std::span<double> values) {
    const std::size_t variables = box_.variables.size();
    const std::size_t constraints = box_.constraints.size();
    if (box_.batch) {
      calls_ += objectives.size();
      box_.batch(points, objectives, values);
      return;
    }
    // A lone point may be the last check.
    for (std::size_t k = 0; k < objectives.size() && (k == 0 || !deadline_.passed()); ++k) {
      ++calls_;
      objectives[k] = box_.function(points.subspan(k * variables, variables),
                                    values.subspan(k * constraints, constraints));
    }
  }

  /// NLopt is C, and cannot pass an exception on.
  void try_to_call(std::span<const double> points, std::span<double> objectives,
                   std::span<double> values) {
    try {
      const std::uint64_t asked = asked_ += objectives.size();
      if (has_failed_ || asked > limit_) {
        stop_.request_stop();
      } else {
        call(points, objectives, values);
      }
    } catch (...) {
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
      stop_.request_stop();
    }
  }

  void evaluate(std::span<const double> points, std::span<double> outputs) {
    const std::size_t count = points.size() / box_.variables.size();
    const std::size_t constraints = box_.constraints.size();
    std::vector<double> objectives(count, undefined);
    std::vector<double> values(count * constraints, undefined);
    try_to_call(points, objectives, values);
    auto output = outputs.begin();
    for (std::size_t k = 0; k < count; ++k) {
      const std::span own = std::span(values).subspan(k * constraints, constraints);
      const double cost = box_.goal == BlackBox::Goal::maximize ? -objectives[k] : objectives[k];
      *output++ = box_.goal == BlackBox::Goal::feasibility ? 0 : cost;
      for (const auto& [constraint, sign, limit, slack] : sides_) {
        *output++ = sign * (own[constraint] - limit) + slack;
      }
      output = std::ranges::copy(own, output).out;
    }
  }

  const BlackBox& box_;
  Deadline deadline_;
  std::uint64_t limit_;
  std::stop_source stop_;
  std::vector<Side> sides_;
  std::atomic<std::uint64_t> asked_ = 0;
  std::atomic<std::uint64_t> calls_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

Result solve(const BlackBox& problem, const Options& options) {
  const DefaultFloatEnvironment environment;
  check_suits(problem, options);
  std::stop_source stop;
  const std::stop_callback pass_on(options.stop, [&] { stop.request_stop(); });
  Options own = options;
  own.stop = stop.get_token();
  if (!own.started) own.started = Clock::now();
  Caller caller(problem, own, stop);
  const Model model = caller.make_model();
  validate(model, own);

  own.prove = own.repair = false;
  if (!problem.thread_safe) own.threads = 1;
  if (const std::uint64_t limit = options.max_evaluations.value_or(0); limit > 1) {
    own.max_evaluations = limit - 1 - (limit - 1) / one_in_so_many_for_checks;
  }
  Session session(own);
  std::optional<Landscape> landscape;
  Result result = solve_model(model, own, {session, landscape}).result;
  caller.conclude(result);
  return result;
}

}  // namespace gavel
