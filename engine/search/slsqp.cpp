#include "search/slsqp.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <numeric>

namespace gavel {
namespace {

// SLSQP is dense, and cannot be stopped within an iteration. So that each stays short, a larger
// problem is refined one block of variables at a time.
constexpr std::size_t most_slsqp_variables = 160;
constexpr std::size_t block_variables = 48;
constexpr std::size_t most_slsqp_rows = 400;

/// NLopt must never see a NaN; this stands for one.
constexpr double huge_value = 1e20;
/// The first step's length, in length scales.
constexpr double first_step = 0.25;
/// In choosing the best iterate, a scaled violation counts this much more than scaled cost.
constexpr double violation_price = 1e5;

/// How far from a cliff to stay, in length scales.
constexpr double cliff_depth = 1e-11;

double norm(std::span<const double> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

double finite(double value) {
  return std::isnan(value) ? huge_value : std::clamp(value, -huge_value, huge_value);
}

struct Fence {
  double edge;
  double side;
};

/// NLopt sees each variable as a scaled offset from the start, and each output over the length
/// of its gradient there. When the goal is feasibility, one more variable, the slack, is added to
/// every row and minimized: so the linearized rows never contradict one another.
class SlsqpRun {
 public:
  SlsqpRun(const Landscape& landscape, PointEvaluator& evaluator, const SlsqpGoal& goal,
           std::span<const std::size_t> variables, Candidate& best, Allowance& allowance,
           const Deadline& deadline)
      : landscape_(landscape),
        evaluator_(evaluator),
        goal_(goal),
        allowance_(allowance),
        best_(best),
        start_(best.point),
        current_(best),
        variables_(variables),
        outputs_(choose_outputs()),
        first_fence_(outputs_.size()),
        pace_(deadline, 1e-9 * iteration_work()) {}

  /// Returns the variables that it found pinned, and put on their bounds, in place of running.
  std::vector<std::size_t> run() {
    if (!evaluate()) return {};
    if (goal_.keeps_off_cliffs) add_fences();
    jacobian_.resize(outputs_.size() * variables_.size());
    if (!differentiate()) return {};
    std::vector<std::size_t> pinned;
    for (std::size_t k = 1; k < first_fence_; ++k) pin_by(k, pinned);
    if (pinned.empty()) {
      optimize();
    } else if (evaluate()) {
      best_ = current_;
    }
    return pinned;
  }

 private:
  /// A switch such as x <= 10 * y, with y at 0, leaves x nothing but its bound. SLSQP cannot move
  /// at all among rows that leave no room.
  void pin_by(std::size_t output, std::vector<std::size_t>& pinned) {
    const double* slopes = &jacobian_[output * variables_.size()];
    const auto best_bound = [&](std::size_t k) {
      const Gene& gene = landscape_.genes[variables_[k]];
      return slopes[k] > 0 ? gene.upper : gene.lower;
    };
    double most = value_of(output);
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      if (slopes[k] != 0) most += slopes[k] * (best_bound(k) - start_[variables_[k]]);
    }
    if (!(std::abs(most) <= 1e-15 * std::abs(value_of(output)))) return;
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      if (slopes[k] != 0) current_.point[pinned.emplace_back(variables_[k])] = best_bound(k);
    }
  }

  void optimize() {
    set_scales();
    best_merit_ = progress_mark_ = merit();
    if (!std::isfinite(best_merit_) || (!goal_.lower_cost && deep_enough())) return;

    const std::size_t count = variables_.size() + (goal_.lower_cost ? 0 : 1);
    std::vector<double> lower(count);
    std::vector<double> upper(count, infinity);
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      const Gene& gene = landscape_.genes[variables_[k]];
      const auto offset_of = [&](double bound) {
        const double offset = (bound - start_[variables_[k]]) / units_[k];
        return std::abs(offset) < 1e6 ? offset : std::copysign(infinity, offset);
      };
      lower[k] = offset_of(gene.lower);
      upper[k] = offset_of(gene.upper);
    }
    offsets_.resize(variables_.size());
    std::vector<double> unknowns(count);
    if (!goal_.lower_cost) unknowns.back() = best_merit_;

    const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimizer(
        nlopt_create(NLOPT_LD_SLSQP, count), nlopt_destroy);
    optimizer_ = optimizer.get();
    if (optimizer_ == nullptr) throw std::bad_alloc();
    nlopt_set_lower_bounds(optimizer_, lower.data());
    nlopt_set_upper_bounds(optimizer_, upper.data());
    nlopt_set_min_objective(optimizer_, objective, this);
    const std::vector<double> tolerances(outputs_.size() - 1, 1e-14);
    nlopt_add_inequality_mconstraint(optimizer_, tolerances.size(), constraints, this,
                                     tolerances.data());
    nlopt_set_xtol_abs1(optimizer_, 1e-15);
    nlopt_set_maxeval(optimizer_, static_cast<int>(100 + 20 * count));
    // Its result code says nothing of feasibility, and its point need not be the best it saw.
    double ignored = 0;
    nlopt_optimize(optimizer_, unknowns.data(), &ignored);
  }

  /// The cost, then those of the rows that the variables move which have the least margin.
  [[nodiscard]] std::vector<std::size_t> choose_outputs() const {
    std::vector<std::size_t> chosen = landscape_.program.outputs_moved_by(variables_);
    std::erase_if(chosen, [&](std::size_t k) { return k >= landscape_.outputs(); });
    if (chosen.empty() || chosen[0] != 0) chosen.insert(chosen.begin(), 0);
    if (chosen.size() > most_slsqp_rows + 1) {
      std::ranges::nth_element(chosen.begin() + 1, chosen.begin() + most_slsqp_rows, chosen.end(),
                               {}, [&](std::size_t k) { return finite(current_.outputs[k]); });
      chosen.resize(most_slsqp_rows + 1);
    }
    return chosen;
  }

  /// Further rows, whose margin is a cliff's distance from an edge.
  void add_fences() {
    for (std::size_t k = 0; k < landscape_.cliffs.size(); ++k) {
      const std::size_t output = landscape_.outputs() + k;
      const double value = evaluator_.output(output);
      const auto add = [&](double edge, double side) {
        outputs_.push_back(output);
        fences_.push_back({edge, side});
      };
      if (!std::isfinite(value)) continue;
      if (landscape_.cliffs[k].repeats) {
        add(std::floor(value), 1);
        add(std::floor(value) + 1, -1);
      } else {
        add(0, value < 0 ? -1 : 1);
      }
    }
  }

  /// The cost, or a margin, at the current point.
  [[nodiscard]] double value_of(std::size_t k) const {
    if (k < first_fence_) return current_.outputs[outputs_[k]];
    const Fence fence = fences_[k - first_fence_];
    return (evaluator_.output(outputs_[k]) - fence.edge) * fence.side;
  }

  [[nodiscard]] double iteration_work() const {
    const auto n = static_cast<double>(variables_.size());
    const auto m = static_cast<double>(outputs_.size());
    return 1500 + 1.5 * n * n * (m + 2 * n) +
           3 * static_cast<double>(landscape_.program.operations());
  }

  bool evaluate() {
    if (!allowance_.covers(1)) return false;
    ++allowance_.evaluations;
    allowance_.work += 100 + 1.5 * static_cast<double>(landscape_.program.operations());
    evaluator_.evaluate(current_.point, current_.outputs);
    has_jacobian_ = false;
    return true;
  }

  bool differentiate() {
    if (has_jacobian_) return true;
    if (!allowance_.covers(variables_.size()) || !pace_.allows_step()) return false;
    allowance_.evaluations += variables_.size();
    allowance_.work += iteration_work();
    evaluator_.differentiate(outputs_, variables_, jacobian_);
    has_jacobian_ = true;
    return true;
  }

  void set_scales() {
    for (const std::size_t variable : variables_) {
      units_.push_back(first_step * landscape_.length_scale(variable, start_[variable]));
    }
    std::vector<double> gradient(variables_.size());
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      scales_.push_back(1);
      write_gradient(k, 1, gradient.data());
      const double slope = norm(gradient);
      const double value = value_of(k);
      // A nearly flat output must not be blown up without limit.
      scales_[k] =
          slope > 0 ? std::max(slope, k == 0 ? 0 : -value / 100) : std::max(1.0, std::abs(value));
      if (k >= first_fence_) {
        aims_.push_back(cliff_depth * slope);
      } else {
        aims_.push_back(k == 0 ? value
                               : aim_for(landscape_.model.rows[outputs_[k] - 1], value, slope));
      }
    }
  }

  [[nodiscard]] double aim_for(const Row& row, double margin, double slope) const {
    if (slope == 0) return std::min(margin, 0.0);  // It cannot be improved, so just keep it.
    const double extra = goal_.extra_margins.empty() ? 0 : goal_.extra_margins[row.constraint];
    return std::min(goal_.depth * slope + extra, row.room / 2);
  }

  void write_gradient(std::size_t output, double sign, double* gradient) const {
    const double* slopes = &jacobian_[output * variables_.size()];
    const double side = output < first_fence_ ? 1 : fences_[output - first_fence_].side;
    const double factor = sign * side / scales_[output];
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      gradient[k] = slopes[k] * units_[k] * factor;
    }
  }

  [[nodiscard]] double scaled_cost() const {
    return finite((current_.cost() - aims_[0]) / scales_[0]);
  }
  [[nodiscard]] double shortfall(std::size_t k) const {
    return finite((aims_[k] - value_of(k)) / scales_[k]);
  }

  [[nodiscard]] double merit() const {
    const auto is_nan = [](double value) { return std::isnan(value); };
    if (!std::isfinite(current_.cost()) || std::ranges::any_of(current_.outputs, is_nan)) {
      return infinity;
    }
    double worst = 0;
    for (std::size_t k = 1; k < outputs_.size(); ++k) worst = std::max(worst, shortfall(k));
    return goal_.lower_cost ? scaled_cost() + violation_price * worst : worst;
  }

  [[nodiscard]] bool deep_enough() const {
    for (std::size_t k = 1; k < outputs_.size(); ++k) {
      const double enough = std::min(aims_[k], aims_[k] * (goal_.stops_inside ? 1e-6 : 0.5));
      if (!(value_of(k) >= enough)) return false;
    }
    return true;
  }

  /// Evaluates where NLopt asks, and returns false if the run should end.
  bool visit(const double* unknowns, bool wants_gradient) {
    const std::span offsets(unknowns, variables_.size());
    if (!std::ranges::equal(offsets, offsets_)) {
      if (!std::isfinite(norm(offsets))) return false;
      std::ranges::copy(offsets, offsets_.begin());
      for (std::size_t k = 0; k < variables_.size(); ++k) {
        const Gene& gene = landscape_.genes[variables_[k]];
        current_.point[variables_[k]] =
            std::clamp(start_[variables_[k]] + offsets[k] * units_[k], gene.lower, gene.upper);
      }
      if (!evaluate() || !record()) return false;
    }
    return !wants_gradient || differentiate();
  }

  /// Keeps the current point if it is the best so far. Returns false once more would be in vain.
  bool record() {
    const double now = merit();
    const bool arrived = !goal_.lower_cost && now < infinity && deep_enough();
    if (now < best_merit_ || arrived) {
      best_merit_ = now;
      best_ = current_;
    }
    const double cost_size = std::abs(best_.cost()) / scales_[0];
    const double worthwhile = goal_.lower_cost ? 1e-12 * cost_size : 0.02 * progress_mark_;
    if (best_merit_ < progress_mark_ - worthwhile) {
      progress_mark_ = best_merit_;
      idle_visits_ = 0;
    }
    // The cost of SLSQP's iterates falls while they stay a little outside, so it gets more time.
    const std::size_t patience = goal_.lower_cost ? 30 + 2 * variables_.size() : 8;
    return !arrived && ++idle_visits_ <= patience;
  }

  static double objective(unsigned count, const double* unknowns, double* gradient,
                          void* data) noexcept {
    SlsqpRun& run = *static_cast<SlsqpRun*>(data);
    if (gradient != nullptr) std::fill_n(gradient, count, 0);
    if (!run.visit(unknowns, gradient != nullptr)) {
      nlopt_force_stop(run.optimizer_);
      return huge_value;
    }
    if (!run.goal_.lower_cost) {
      if (gradient != nullptr) gradient[count - 1] = 1;
      return unknowns[count - 1];
    }
    if (gradient != nullptr) run.write_gradient(0, 1, gradient);
    return run.scaled_cost();
  }

  /// NLopt asks for these right after the objective, at the same point.
  static void constraints(unsigned rows, double* values, unsigned count, const double* unknowns,
                          double* gradients, void* data) noexcept {
    const SlsqpRun& run = *static_cast<const SlsqpRun*>(data);
    const bool has_slack = !run.goal_.lower_cost;
    for (std::size_t k = 0; k < rows; ++k) {
      values[k] = run.shortfall(k + 1) - (has_slack ? unknowns[count - 1] : 0);
      if (gradients == nullptr) continue;
      run.write_gradient(k + 1, -1, gradients + k * count);
      if (has_slack) gradients[k * count + count - 1] = -1;
    }
  }

  const Landscape& landscape_;
  PointEvaluator& evaluator_;
  const SlsqpGoal& goal_;
  Allowance& allowance_;
  Candidate& best_;
  std::vector<double> start_;
  Candidate current_;
  std::span<const std::size_t> variables_;
  std::vector<std::size_t> outputs_;
  std::size_t first_fence_;
  std::vector<Fence> fences_;
  std::vector<double> jacobian_;
  Pace pace_;
  bool has_jacobian_ = false;
  std::vector<double> offsets_;  // Of the current point.
  std::vector<double> units_;
  std::vector<double> scales_;
  std::vector<double> aims_;
  double best_merit_ = infinity;
  double progress_mark_ = infinity;
  std::size_t idle_visits_ = 0;
  nlopt_opt optimizer_ = nullptr;
};

}  // namespace

bool Candidate::seems_feasible() const {
  const auto holds = [](double margin) { return margin >= 0; };
  return !std::isnan(cost()) && std::ranges::all_of(std::span(outputs).subspan(1), holds);
}

void run_slsqp(const Landscape& landscape, PointEvaluator& evaluator, const SlsqpGoal& goal,
               Candidate& candidate, Allowance& allowance, const Deadline& deadline) {
  std::vector<std::size_t> free;
  for (std::size_t k = 0; k < landscape.variables(); ++k) {
    const Gene& gene = landscape.genes[k];
    if (!gene.integer && gene.lower < gene.upper) free.push_back(k);
  }
  const std::size_t block = free.size() > most_slsqp_variables ? block_variables : free.size();
  if (block < free.size()) {
    const std::size_t shift = goal.turn * (block / 2 - 1) % free.size();
    std::ranges::rotate(free, free.begin() + static_cast<std::ptrdiff_t>(shift));
  }
  for (std::size_t first = 0; first < free.size() && !deadline.passed(); first += block) {
    const auto part = std::span(free).subspan(first, std::min(block, free.size() - first));
    for (std::vector variables(part.begin(), part.end()); !variables.empty();) {
      const std::vector<std::size_t> pinned =
          SlsqpRun(landscape, evaluator, goal, variables, candidate, allowance, deadline).run();
      if (pinned.empty()) break;
      for (const std::size_t k : pinned) std::erase(variables, k);
    }
  }
}

}  // namespace gavel
