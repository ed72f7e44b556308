#include "verify/rigorous.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "numeric/portable.hpp"
#include "verify/semantics.hpp"

namespace gavel {

Plan::Plan(const Graph& graph, std::span<const NodeId> roots, std::span<const NodeId> fixed)
    : graph_(&graph) {
  // The constants of fixed variables come first and, like all roots, keep their registers.
  std::vector<NodeId> kept;
  std::ranges::copy_if(fixed, std::back_inserter(kept), [](NodeId id) { return id != no_node; });
  kept.insert(kept.end(), roots.begin(), roots.end());
  const std::vector<NodeId> order = graph.schedule(kept);
  const std::vector<std::uint32_t> uses = graph.count_uses(order, kept);

  std::vector<std::uint32_t> register_of(graph.size());
  std::vector<std::uint32_t> reads_left;  // By register.
  std::vector<std::uint32_t> vacant;
  steps_.reserve(order.size());
  for (const NodeId id : order) {
    const Node& node = graph[id];
    // Another name for a value shares its register, by which the two are known to be equal.
    NodeId same = node.op == Op::Parameter ? node.args[0] : no_node;
    if (node.op == Op::Variable && !fixed.empty()) same = fixed[node.index()];
    if (same != no_node) {
      register_of[id] = register_of[same];
      reads_left[register_of[id]] += uses[id] - arity(node.op);
      continue;
    }

    Step step{node.op, 0, {node.op == Op::Constant ? id : node.index()}};
    for (std::size_t k = 0; k < arity(node.op); ++k) {
      step.args[k] = register_of[node.args[k]];
      if (--reads_left[step.args[k]] == 0) vacant.push_back(step.args[k]);
    }
    if (vacant.empty()) vacant.push_back(registers_++);
    step.result = register_of[id] = vacant.back();
    vacant.pop_back();
    reads_left.resize(registers_);
    reads_left[step.result] = uses[id];
    steps_.push_back(step);
  }
  for (const NodeId root : roots) root_registers_.push_back(register_of[root]);
}

template <class Arithmetic>
std::vector<Enclosure<typename Arithmetic::Range>> Plan::enclose(const Arithmetic& arithmetic,
                                                                 std::span<const double> point,
                                                                 const Deadline& deadline) const {
  using Value = Enclosure<typename Arithmetic::Range>;
  const Semantics semantics(arithmetic);
  std::vector<Value> values(registers_);
  std::size_t count = 0;
  for (const auto& [op, result, args] : steps_) {
    deadline.poll(count++);
    if (std::is_same_v<Arithmetic, PreciseArithmetic> && deadline.passed()) throw OutOfTime{};
    switch (op) {
      case Op::Constant: values[result] = arithmetic.constant(*graph_->literal(args[0])); break;
      case Op::Pi: values[result] = arithmetic.pi(); break;
      case Op::Variable: values[result] = arithmetic.between(point[args[0]], point[args[0]]); break;
      default:
        values[result] = semantics.apply(op, values[args[0]], values[args[1]], values[args[2]]);
    }
  }
  std::vector<Value> results;
  results.reserve(root_registers_.size());
  for (const std::uint32_t root : root_registers_) results.push_back(values[root]);
  return results;
}

template std::vector<Enclosure<Interval>> Plan::enclose(const IntervalArithmetic&,
                                                        std::span<const double>,
                                                        const Deadline&) const;
template std::vector<Enclosure<PreciseRange>> Plan::enclose(const PreciseArithmetic&,
                                                            std::span<const double>,
                                                            const Deadline&) const;

void settle_precisely(const Graph& graph, std::span<const NodeId> roots,
                      std::span<const NodeId> fixed, std::span<const double> point,
                      const Deadline& deadline, const Settle& settle) {
  std::vector<std::size_t> open(roots.size());
  std::iota(open.begin(), open.end(), 0);
  for (const mpfr_prec_t precision : precisions) {
    if (open.empty()) return;
    std::vector<NodeId> nodes(open.size());
    std::ranges::transform(open, nodes.begin(), [&](std::size_t k) { return roots[k]; });
    const PreciseArithmetic arithmetic(precision);
    const auto values = Plan(graph, nodes, fixed).enclose(arithmetic, point, deadline);
    std::vector<std::size_t> still_open;
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (!settle(open[k], values[k], arithmetic)) still_open.push_back(open[k]);
    }
    open = std::move(still_open);
  }
}

std::vector<double> constant_values(const Graph& graph, std::span<const NodeId> roots,
                                    std::span<const NodeId> fixed, const Deadline& deadline) {
  std::vector<double> values(roots.size(), undefined);
  settle_precisely(graph, roots, fixed, {}, deadline,
                   [&](std::size_t k, const auto& value, const PreciseArithmetic& arithmetic) {
                     if (!value.defined()) return value.state == Definedness::undefined;
                     const Interval ends = arithmetic.rounded(value.range, MPFR_RNDN);
                     values[k] = ends.middle();
                     return ends.low == ends.high;
                   });
  return values;
}

double constant_value(const Graph& graph, NodeId root, const Deadline& deadline) {
  if (const Rational* literal = graph.literal(root)) return nearest_double(*literal);
  Graph part;
  tsl::robin_map<NodeId, NodeId> images;
  const std::array roots{part.copy(graph, root, images)};
  double nearest = undefined;
  settle_precisely(part, roots, {}, {}, deadline,
                   [&](std::size_t, const auto& value, const PreciseArithmetic& arithmetic) {
                     if (!value.defined()) return value.state == Definedness::undefined;
                     const Interval ends = arithmetic.rounded(value.range, MPFR_RNDN);
                     if (ends.low == ends.high) nearest = ends.low + 0.0;
                     return ends.low == ends.high;
                   });
  return nearest;
}

}  // namespace gavel
