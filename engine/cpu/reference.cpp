#include "cpu/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "cpu/host_population.hpp"

namespace gavel {
namespace {

double quotient(double a, double b) { return b == 0 ? undefined : a / b; }

double of_one(Op op, double a) {
  switch (op) {
    case Op::Parameter: return a;
    case Op::Neg: return -a;
    case Op::Sin: return std::sin(a);
    case Op::Cos: return std::cos(a);
    case Op::Tan: return std::tan(a);
    case Op::Cot: return quotient(1, std::tan(a));
    case Op::Sec: return quotient(1, std::cos(a));
    case Op::Csc: return quotient(1, std::sin(a));
    case Op::Asin: return std::asin(a);
    case Op::Acos: return std::acos(a);
    case Op::Atan: return std::atan(a);
    case Op::Sinh: return std::sinh(a);
    case Op::Cosh: return std::cosh(a);
    case Op::Tanh: return std::tanh(a);
    case Op::Asinh: return std::asinh(a);
    case Op::Acosh: return std::acosh(a);
    case Op::Atanh: return std::abs(a) == 1 ? undefined : std::atanh(a);
    case Op::Exp: return std::exp(a);
    case Op::Log: return a == 0 ? undefined : std::log(a);
    case Op::Log10: return a == 0 ? undefined : std::log10(a);
    case Op::Log2: return a == 0 ? undefined : std::log2(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Cbrt: return std::cbrt(a);
    case Op::Abs: return std::abs(a);
    case Op::Sign: return a == 0 || std::isnan(a) ? a : std::copysign(1, a);
    case Op::Floor: return std::floor(a);
    case Op::Ceil: return std::ceil(a);
    case Op::Erf: return std::erf(a);
    case Op::Strict: return a == 0 ? -1 : a;
    default: return undefined;
  }
}

double modulo(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

double of_two(Op op, double a, double b) {
  if (op == Op::MaxDefined) return std::fmax(a, b);
  if (op == Op::Or && (a == 1 || b == 1)) return 1;
  if (std::isnan(a) || std::isnan(b)) return undefined;
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return quotient(a, b);
    case Op::Pow: return a == 0 && b < 0 ? undefined : std::pow(a, b);
    case Op::Atan2: return std::atan2(a == 0 ? 0 : a, b == 0 ? 0 : b);
    case Op::Mod: return modulo(a, b);
    case Op::Min:
    case Op::And: return std::min(a, b);
    case Op::Max:
    case Op::Or: return std::max(a, b);
    case Op::Hypot: return std::hypot(a, b);
    case Op::Less: return static_cast<double>(a < b);
    case Op::LessEqual: return static_cast<double>(a <= b);
    case Op::Equal: return static_cast<double>(a == b);
    case Op::NotEqual: return static_cast<double>(a != b);
    default: return undefined;
  }
}

double chosen(double condition, double yes, double no) {
  if (std::isnan(condition)) return undefined;
  return condition == 1 ? yes : no;
}

}  // namespace

ReferenceEvaluator::ReferenceEvaluator(const Graph& graph, std::vector<NodeId> roots)
    : graph_(&graph),
      roots_(std::move(roots)),
      order_(graph.schedule(roots_)),
      literals_(graph.size()) {
  for (const NodeId id : order_) {
    if (const Rational* literal = graph.literal(id)) literals_[id] = nearest_double(*literal);
  }
}

void ReferenceEvaluator::evaluate(const double* point, double* outputs, std::size_t stride,
                                  double* scratch) const {
  for (const NodeId id : order_) {
    const Node& node = (*graph_)[id];
    const auto operand = [&](std::size_t k) { return scratch[node.args[k]]; };
    switch (node.op) {
      case Op::Constant: scratch[id] = literals_[id]; break;
      case Op::Pi: scratch[id] = std::numbers::pi; break;
      case Op::Variable: scratch[id] = point[node.index() * stride]; break;
      case Op::If: scratch[id] = chosen(operand(0), operand(1), operand(2)); break;
      default:
        scratch[id] = arity(node.op) == 1 ? of_one(node.op, operand(0))
                                          : of_two(node.op, operand(0), operand(1));
    }
  }
  for (std::size_t k = 0; k < roots_.size(); ++k) outputs[k * stride] = scratch[roots_[k]];
}

const LaneKernels& scalar_kernels() {
  static constexpr LaneKernels kernels = LaneLoops<double, 1>::table("scalar");
  return kernels;
}

std::unique_ptr<Population> make_reference_population(const PopulationPlan& plan,
                                                      const Model& model, Workers& workers) {
  auto evaluate = [reference = ReferenceEvaluator(model.graph, model.search_outputs())](
                      const TapeMemory& memory, std::size_t columns) {
    for (std::size_t k = 0; k < padded(columns); ++k) {
      reference.evaluate(memory.inputs + k, memory.outputs + k, memory.stride, memory.slots);
    }
  };
  return make_host_population(plan, scalar_kernels(), {model.graph.size(), std::move(evaluate)},
                              workers);
}

}  // namespace gavel
