#include "model/jacobian.hpp"

#include <algorithm>
#include <numeric>

#include "model/steps.hpp"
#include "numeric/fast_math.hpp"

namespace gavel {
namespace {

double tamed(double slope) {
  constexpr double steepest = 1e100;
  if (std::abs(slope) < steepest) return slope;
  return std::isnan(slope) ? 0 : std::clamp(slope, -steepest, steepest);
}

/// A value a small step away, within the bounds.
double nudged(double value, Interval bounds) {
  const double step = 0x1p-26 * std::max(std::abs(value), std::min(1.0, bounds.width()));
  if (value + step <= std::min(bounds.high, largest_double)) return value + step;
  return value > bounds.low ? std::max(value - step, bounds.low) : bounds.high;
}

}  // namespace

PointProgram::PointProgram(const Opaque& opaque)
    : opaque_(&opaque),
      variables_(opaque.bounds.size()),
      initial_values_(variables_ + opaque.outputs),
      outputs_(opaque.outputs) {
  std::iota(outputs_.begin(), outputs_.end(), variables_);
}

PointProgram::PointProgram(const Formulas& formulas, std::span<const double> uniforms,
                           std::size_t variables)
    : variables_(variables), initial_values_(variables) {
  const Graph& graph = formulas.graph;
  const std::vector<NodeId> order = graph.schedule(formulas.roots);
  std::vector<std::uint32_t> positions(graph.size());
  for (const NodeId id : order) {
    const Node& node = graph[id];
    if (node.op == Op::Variable) positions[id] = node.index();
    if (!is_constant(node)) continue;
    positions[id] = static_cast<std::uint32_t>(initial_values_.size());
    const Rational* literal = graph.literal(id);
    initial_values_.push_back(literal != nullptr ? nearest_double(*literal) : undefined);
    if (literal == nullptr) uniforms_.emplace_back(positions[id], node.index());
  }
  set_uniforms(uniforms);
  for (const NodeId id : order) {
    const Node& node = graph[id];
    if (arity(node.op) == 0) continue;
    positions[id] = static_cast<std::uint32_t>(initial_values_.size() + operations_.size());
    Operation& operation = operations_.emplace_back(Operation{node.op, {}});
    operation.args.fill(positions[node.args[0]]);
    std::ranges::transform(node.operands(), operation.args.begin(),
                           [&](NodeId operand) { return positions[operand]; });
  }
  for (const NodeId root : formulas.roots) outputs_.push_back(positions[root]);
}

void PointProgram::set_uniforms(std::span<const double> uniforms) {
  for (const auto& [position, index] : uniforms_) initial_values_[position] = uniforms[index];
}

std::vector<std::size_t> PointProgram::outputs_moved_by(
    std::span<const std::size_t> variables) const {
  std::vector<std::uint8_t> moved(initial_values_.size());
  moved.reserve(moved.size() + operations_.size());
  for (const std::size_t variable : variables) moved[variable] = 1;
  for (const auto& [op, args] : operations_) {
    moved.push_back(moved[args[0]] | moved[args[1]] | moved[args[2]]);
  }
  std::vector<std::size_t> outputs;
  for (std::size_t k = 0; k < outputs_.size(); ++k) {
    if (moved[outputs_[k]] != 0 || opaque_ != nullptr) outputs.push_back(k);
  }
  return outputs;
}

PointEvaluator::PointEvaluator(const PointProgram& program)
    : program_(&program), values_(program.initial_values_) {
  values_.resize(values_.size() + program.operations_.size());
}

void PointEvaluator::evaluate(std::span<const double> point, std::span<double> outputs) {
  std::ranges::copy(point, values_.begin());
  if (program_->opaque_ != nullptr) {
    program_->opaque_->evaluate(point, std::span(values_).subspan(point.size()));
  }
  double* result = values_.data() + program_->initial_values_.size();
  for (const auto& [op, args] : program_->operations_) {
    const double a = values_[args[0]];
    const double b = values_[args[1]];
    if (op >= Op::Add && op <= Op::Mul) {  // Most are these, in an order that is hard to predict.
      const std::array results = {a + b, a - b, a * b};
      *result++ = results[static_cast<int>(op) - static_cast<int>(Op::Add)];
    } else if (op == Op::Sin || op == Op::Cos) {  // For one angle alone, libm is the quicker.
      *result++ = op == Op::Sin ? std::sin(a) : std::cos(a);
    } else {
      *result++ = math::apply(op, a, b, values_[args[2]]);
    }
  }
  for (std::size_t k = 0; k < outputs.size(); ++k) outputs[k] = output(k);
}

void PointEvaluator::differentiate(std::span<const std::size_t> outputs,
                                   std::span<const std::size_t> variables,
                                   std::span<double> jacobian) {
  if (program_->opaque_ != nullptr) {
    take_differences(outputs, variables, jacobian);
    return;
  }
  adjoints_.resize(values_.size());
  reached_.resize(values_.size());
  for (std::size_t first = 0; first < outputs.size(); first += outputs_per_sweep) {
    const std::size_t count = std::min(outputs_per_sweep, outputs.size() - first);
    std::fill_n(adjoints_.begin(), program_->variables_, Adjoint{});
    std::size_t last_value = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t position = program_->outputs_[outputs[first + k]];
      adjoints_[position][k] = 1;
      reached_[position] = 1;
      last_value = std::max(last_value, position);
    }
    sweep(last_value);
    for (std::size_t k = 0; k < count; ++k) {
      std::ranges::transform(variables, jacobian.subspan((first + k) * variables.size()).begin(),
                             [&](std::size_t variable) { return tamed(adjoints_[variable][k]); });
    }
  }
}

void PointEvaluator::take_differences(std::span<const std::size_t> outputs,
                                      std::span<const std::size_t> variables,
                                      std::span<double> jacobian) {
  const Opaque& opaque = *program_->opaque_;
  const std::span point = std::span(values_).first(program_->variables_);
  std::vector<double> points;
  std::vector<double> steps;
  for (const std::size_t variable : variables) {
    points.insert(points.end(), point.begin(), point.end());
    double& moved = points[steps.size() * point.size() + variable];
    moved = nudged(moved, opaque.bounds[variable]);
    steps.push_back(moved - point[variable]);
  }
  std::vector<double> results(variables.size() * opaque.outputs);
  opaque.evaluate(points, results);
  for (std::size_t k = 0; k < jacobian.size(); ++k) {
    const std::size_t row = outputs[k / variables.size()];
    const std::size_t column = k % variables.size();
    jacobian[k] = tamed((results[column * opaque.outputs + row] - output(row)) / steps[column]);
  }
}

void PointEvaluator::sweep(std::size_t last_value) {
  const std::size_t first_result = program_->initial_values_.size();
  for (std::size_t position = last_value; position >= first_result; --position) {
    if (reached_[position] == 0) continue;
    reached_[position] = 0;
    const Adjoint adjoint = std::exchange(adjoints_[position], {});
    const auto pass_to = [&](std::uint32_t operand, double slope) {
      reached_[operand] = 1;
      for (std::size_t k = 0; k < outputs_per_sweep; ++k) {
        adjoints_[operand][k] += slope * adjoint[k];
      }
    };
    const auto& [op, args] = program_->operations_[position - first_result];
    if (op >= Op::Add && op <= Op::Mul) {  // As in `evaluate`, without a branch on which.
      const auto which = static_cast<int>(op) - static_cast<int>(Op::Add);
      pass_to(args[0], tamed(std::array{1.0, 1.0, values_[args[1]]}[which]));
      pass_to(args[1], tamed(std::array{1.0, -1.0, values_[args[0]]}[which]));
      continue;
    }
    const math::Slopes slopes =
        math::slopes(op, values_[args[0]], values_[args[1]], values_[position]);
    pass_to(args[0], tamed(slopes.a));
    if (arity(op) > 1) pass_to(args[1], tamed(slopes.b));
    if (arity(op) > 2) pass_to(args[2], slopes.c);
  }
}

}  // namespace gavel
