#include "model/symbol.hpp"

#include <algorithm>
#include <ranges>

#include "numeric/fast_math.hpp"

namespace gavel {
namespace {

/// A factor stays apart from its node only while products of factors cannot overflow.
bool is_moderate(double factor) { return std::abs(factor) > 1e-100 && std::abs(factor) < 1e100; }

// What the table of operations needs for its slopes.
Symbol sin(Symbol a) { return apply(Op::Sin, a); }
Symbol cos(Symbol a) { return apply(Op::Cos, a); }
Symbol sinh(Symbol a) { return apply(Op::Sinh, a); }
Symbol cosh(Symbol a) { return apply(Op::Cosh, a); }
Symbol exp(Symbol a) { return apply(Op::Exp, a); }
Symbol log(Symbol a) { return apply(Op::Log, a); }
Symbol sqrt(Symbol a) { return apply(Op::Sqrt, a); }
Symbol sign(Symbol a) { return apply(Op::Sign, a); }
Symbol floor(Symbol a) { return apply(Op::Floor, a); }
Symbol pow(Symbol a, Symbol b) { return apply(Op::Pow, a, b); }
Symbol hypot(Symbol a, Symbol b) { return apply(Op::Hypot, a, b); }
Symbol operator==(Symbol a, Symbol b) { return apply(Op::Equal, a, b); }
Symbol operator!=(Symbol a, Symbol b) { return apply(Op::NotEqual, a, b); }
Symbol truth(Symbol condition) { return condition; }

// NOLINTBEGIN(bugprone-branch-clone): many slopes are zero.
std::array<Symbol, 3> slopes_of(Op op, Symbol a, Symbol b, Symbol v) {
  switch (op) {
#define GAVEL_ROW(name, spelling, value, ...) \
  case Op::name: return {__VA_ARGS__};
    GAVEL_UNARY_OPS(GAVEL_ROW)
    GAVEL_BINARY_OPS(GAVEL_ROW)
#undef GAVEL_ROW
    case Op::If: return {0, a, 1 - a};
    default: return {};
  }
}
// NOLINTEND(bugprone-branch-clone)

}  // namespace

Symbol::Symbol(Graph& graph, NodeId node) : graph_(&graph), node_(node) {
  if (const Rational* literal = graph.literal(node)) *this = literal->get_d();
}

NodeId Symbol::node(Graph& graph) const {
  const auto constant = [&] {
    return graph.constant(
        std::isnan(factor_) ? 0 : std::clamp(factor_, -largest_double, largest_double));
  };
  if (graph_ == nullptr) return constant();
  return factor_ == 1 ? node_ : graph.apply(Op::Mul, constant(), node_);
}

Symbol operator-(Symbol a) {
  a.factor_ = -a.factor_;
  return a;
}

Symbol operator+(Symbol a, Symbol b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  if (a.graph_ == nullptr && b.graph_ == nullptr) return a.factor_ + b.factor_;
  Graph& graph = a.graph_ != nullptr ? *a.graph_ : *b.graph_;
  // The sum takes over the first part's factor if that saves a product.
  const double factor =
      std::abs(a.factor_) == 1 || std::abs(a.factor_) == std::abs(b.factor_) ? a.factor_ : 1;
  a.factor_ /= factor;
  b.factor_ /= factor;
  const NodeId first = a.node(graph);
  Symbol sum(graph, b.factor_ == -1 ? graph.apply(Op::Sub, first, (-b).node(graph))
                                    : graph.apply(Op::Add, first, b.node(graph)));
  sum.factor_ = factor;
  return sum;
}

Symbol operator*(Symbol a, Symbol b) {
  if (a.is_zero() || b.is_zero()) return 0;
  if (a.graph_ == nullptr) std::swap(a, b);
  if (a.graph_ == nullptr) return a.factor_ * b.factor_;
  if (!is_moderate(a.factor_ * b.factor_)) {
    const NodeId first = a.node(*a.graph_);
    return {*a.graph_, a.graph_->apply(Op::Mul, first, b.node(*a.graph_))};
  }
  a.factor_ *= b.factor_;
  if (b.graph_ != nullptr) {
    a.node_ = a.graph_->apply(Op::Mul, std::min(a.node_, b.node_), std::max(a.node_, b.node_));
  }
  return a;
}

Symbol apply(Op op, Symbol a, Symbol b) {
  if (a.graph_ == nullptr && b.graph_ == nullptr) return math::apply(op, a.factor_, b.factor_, 0.0);
  Graph& graph = a.graph_ != nullptr ? *a.graph_ : *b.graph_;
  const NodeId first = a.node(graph);
  return {graph, graph.apply(op, first, arity(op) == 2 ? b.node(graph) : 0)};
}

std::vector<std::pair<std::size_t, Symbol>> gradient_of(Graph& graph, NodeId root) {
  std::vector<std::pair<std::size_t, Symbol>> gradient;
  tsl::robin_map<NodeId, Symbol> adjoints{{root, 1}};
  const std::vector<NodeId> order = graph.schedule(std::array{root});
  for (const NodeId id : std::views::reverse(order)) {
    const auto found = adjoints.find(id);
    if (found == adjoints.end()) continue;
    const Symbol adjoint = found->second;
    adjoints.erase(found);
    const Node node = graph[id];
    if (node.op == Op::Variable && !adjoint.is_zero()) gradient.emplace_back(node.index(), adjoint);
    if (arity(node.op) == 0) continue;
    const std::array slopes =
        slopes_of(node.op, {graph, node.args[0]}, {graph, node.args[arity(node.op) > 1 ? 1 : 0]},
                  {graph, id});
    for (unsigned k = 0; k < arity(node.op); ++k) {
      if (graph[node.args.at(k)].varies) adjoints[node.args.at(k)] += adjoint * slopes.at(k);
    }
  }
  std::ranges::sort(gradient, {}, [](const auto& entry) { return entry.first; });
  return gradient;
}

}  // namespace gavel
