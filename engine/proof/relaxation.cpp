#include "proof/relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "proof/lowering.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

/// The simplex tableau is dense.
constexpr std::size_t most_simplex_variables = 32;
constexpr std::size_t most_simplex_outputs = 96;

/// Longer trails fall out of the cache.
constexpr std::size_t most_narrowed_steps = 2000;

constexpr Interval nowhere{1, 0};

Interval outward(const Enclosure<PreciseRange>& value, const PreciseArithmetic& arithmetic) {
  if (!value.defined()) {
    return value.state == Definedness::undefined ? nowhere : Interval{-infinity, infinity};
  }
  return {arithmetic.rounded(value.range, MPFR_RNDD).low,
          arithmetic.rounded(value.range, MPFR_RNDU).high};
}

std::vector<Interval> enclose_uniforms(const Graph& graph, std::vector<NodeId> uniforms,
                                       const Domain& domain, const Deadline& deadline) {
  // A strict margin that is not positive fails, as an undefined one does.
  std::vector<bool> strict;
  for (NodeId& id : uniforms) {
    strict.push_back(graph[id].op == Op::Strict);
    if (strict.back()) id = graph[id].args[0];
  }
  std::vector<Interval> ranges(uniforms.size());
  settle_precisely(graph, uniforms, domain.fixed, {}, deadline,
                   [&](std::size_t k, const auto& value, const PreciseArithmetic& arithmetic) {
                     ranges[k] = outward(value, arithmetic);
                     if (strict[k] && ranges[k].high <= 0) ranges[k] = nowhere;
                     return std::nextafter(ranges[k].low, infinity) >= ranges[k].high;
                   });
  return ranges;
}

/// A step whose operands are still nodes.
struct Draft {
  NodeId node = no_node;
  BoundStep step;
  std::array<NodeId, 3> operands{no_node, no_node, no_node};
};

class Drafter {
 public:
  Drafter(Graph& graph, std::span<const Interval> uniforms)
      : graph_(graph), uniforms_(uniforms), zero_(graph.constant(0)) {}

  /// The steps that `roots` need, in order.
  std::vector<Draft> draft(std::span<const NodeId> roots) {
    std::vector<NodeId> all_roots{zero_};
    all_roots.insert(all_roots.end(), roots.begin(), roots.end());
    const std::vector<NodeId> order = graph_.schedule(all_roots);
    std::vector<bool> needed(graph_.size());
    for (const NodeId root : roots) needed[root] = true;
    std::vector<Draft> drafts;
    for (const NodeId id : std::views::reverse(order)) {
      if (!needed[id]) continue;
      for (const NodeId operand : drafts.emplace_back(draft_of(id)).operands) {
        if (operand != no_node) needed[operand] = true;
      }
    }
    std::ranges::reverse(drafts);
    return drafts;
  }

 private:
  /// A node as a literal multiple of another, which a linear step gets for free.
  struct Multiple {
    NodeId node;
    double factor = 1;
    bool exact = true;
  };

  [[nodiscard]] Multiple as_multiple(NodeId id) const {
    const Node& node = graph_[id];
    if (node.op == Op::Neg) return {node.args[0], -1};
    if (const Rational* literal = node.op == Op::Mul ? graph_.literal(node.args[0]) : nullptr) {
      const double factor = nearest_double(*literal);
      if (std::abs(factor) > 1e-100 && std::abs(factor) < 1e100) {
        return {node.args[1], factor, abs(*literal) == 1};
      }
    }
    return {id};
  }

  static Draft linear(NodeId id, Multiple a, Multiple b) {
    return {id,
            {.kind = StepKind::linear,
             .p_exact = a.exact,
             .q_exact = b.exact,
             .p = a.factor,
             .q = b.factor},
            {a.node, b.node, no_node}};
  }

  static Draft constant(NodeId id, Interval range) {
    return {id, {.p = range.low, .q = range.high}};
  }

  [[nodiscard]] Draft draft_of(NodeId id) const {
    const Node& node = graph_[id];
    const auto [a, b, c] = node.args;
    const auto step = [&](StepKind kind, NodeId first, NodeId second, NodeId third = no_node) {
      return Draft{id, {.kind = kind, .op = node.op}, {first, second, third}};
    };
    if (const Multiple multiple = as_multiple(id); multiple.node != id) {
      return linear(id, multiple, {zero_});
    }
    switch (node.op) {
      case Op::Constant:
        return constant(id, outward(PreciseArithmetic::constant(*graph_.literal(id)),
                                    PreciseArithmetic(precisions[0])));
      case Op::Uniform: return constant(id, uniforms_[node.index()]);
      case Op::Variable: return {id, {.kind = StepKind::variable, .a = node.index()}};
      case Op::Add:
      case Op::Sub: {
        Multiple right = as_multiple(b);
        if (node.op == Op::Sub) right.factor = -right.factor;
        return linear(id, as_multiple(a), right);
      }
      case Op::Mul: return step(a == b ? StepKind::square : StepKind::product, a, b);
      case Op::Sin:
      case Op::Cos: return step(StepKind::wave, a, a);
      case Op::Div: return step(StepKind::curve, b, b);
      case Op::If: return step(StepKind::choice, b, c, a);
      case Op::Strict: return step(StepKind::choice, a, a);
      case Op::Min:
      case Op::Max:
      case Op::MaxDefined:
      case Op::And:
      case Op::Or: return step(StepKind::choice, a, b);
      default: return step(StepKind::curve, a, node.operands().back());
    }
  }

  const Graph& graph_;
  std::span<const Interval> uniforms_;
  NodeId zero_;
};

/// Gives values and coefficients their rows, and takes those back after their last use.
class RowAllocator {
 public:
  RowAllocator(Relaxation& relaxation, std::size_t nodes, std::span<const Draft> drafts,
               std::span<const NodeId> roots)
      : relaxation_(relaxation), uses_(nodes), places_(nodes) {
    relaxation.value_row_count = zero_row + 2;
    for (const NodeId root : roots) ++uses_[root];
    for (const Draft& draft : drafts) {
      for (const NodeId operand : draft.operands) {
        if (operand != no_node) ++uses_[operand];
      }
    }
  }

  void add(const Draft& draft) {
    BoundStep step = draft.step;
    std::vector<Link> links;
    if (step.kind == StepKind::variable) links.push_back({.variable = step.a});
    if (step.kind > StepKind::variable) {
      const auto [a, b, c] = draft.operands;
      step.a = places_[a].value;
      step.b = places_[b].value;
      step.a_step = places_[a].step;
      step.b_step = places_[b].step;
      step.c = c == no_node ? 0 : places_[c].value;
      links = merged(links_of(a), links_of(b));
      step.keeps_coefficients = links.size() <= most_coefficients;
      if (!step.keeps_coefficients) links.clear();
    }
    for (Link& link : links) link.result = take(vacant_pairs_, 2);
    step.result = take(vacant_values_, value_rows);
    step.first_link = static_cast<std::uint32_t>(relaxation_.links.size());
    step.links = static_cast<std::uint32_t>(links.size());
    relaxation_.links.insert(relaxation_.links.end(), links.begin(), links.end());
    places_[draft.node] = {step.result, step.first_link, step.links,
                           static_cast<std::uint32_t>(relaxation_.steps.size())};
    relaxation_.steps.push_back(step);

    for (const NodeId operand : draft.operands) {
      if (operand == no_node || --uses_[operand] > 0) continue;
      vacant_values_.push_back(places_[operand].value);
      for (const Link& link : links_of(operand)) vacant_pairs_.push_back(link.result);
    }
  }

  [[nodiscard]] BoundOutput place_of(NodeId id) const { return places_[id]; }

 private:
  [[nodiscard]] std::span<const Link> links_of(NodeId id) const {
    return std::span(relaxation_.links).subspan(places_[id].first_link, places_[id].links);
  }

  static std::vector<Link> merged(std::span<const Link> a, std::span<const Link> b) {
    std::vector<Link> links;
    while (!a.empty() || !b.empty()) {
      const bool in_a = !a.empty() && (b.empty() || a[0].variable <= b[0].variable);
      const bool in_b = !b.empty() && (a.empty() || b[0].variable <= a[0].variable);
      links.push_back({.a = in_a ? a[0].result : zero_row,
                       .b = in_b ? b[0].result : zero_row,
                       .variable = (in_a ? a : b)[0].variable});
      if (in_a) a = a.subspan(1);
      if (in_b) b = b.subspan(1);
    }
    return links;
  }

  std::uint32_t take(std::vector<std::uint32_t>& vacant, std::size_t rows) {
    if (vacant.empty()) {
      return static_cast<std::uint32_t>(
          std::exchange(relaxation_.value_row_count, relaxation_.value_row_count + rows));
    }
    const std::uint32_t row = vacant.back();
    vacant.pop_back();
    return row;
  }

  Relaxation& relaxation_;
  std::vector<std::uint32_t> uses_;
  std::vector<BoundOutput> places_;
  std::vector<std::uint32_t> vacant_values_;
  std::vector<std::uint32_t> vacant_pairs_;
};

}  // namespace

Relaxation::Relaxation(const Model& model, const Domain& domain, const Deadline& deadline,
                       std::optional<Lemmas> added)
    : lemmas(std::move(added)), has_objective(model.objective.has_value()) {
  const Graph& source = lemmas ? lemmas->graph : model.graph;
  std::vector<NodeId> roots = model.search_outputs();
  if (lemmas) {
    for (const Lemma& lemma : lemmas->list) roots.push_back(lemma.margin);
    for (const Slope& slope : lemmas->slopes) {
      roots.insert(roots.end(), {slope.upward, slope.downward});
    }
  }
  formulas = simplify(source, roots, domain.fixed, deadline);
  Graph& graph = formulas.graph;
  roots = lower_for_proof(graph, formulas.roots, deadline);

  const std::size_t count = model.variables.size();
  std::vector<bool> matters(count);
  for (const NodeId id : graph.schedule(roots)) {
    if (graph[id].op == Op::Variable) matters[graph[id].index()] = true;
  }
  for (std::size_t k = 0; k < count; ++k) roots.push_back(graph.leaf(Op::Variable, k));
  const std::vector<Interval> uniforms =
      enclose_uniforms(source, formulas.uniforms, domain, deadline);
  const std::vector<Draft> drafts = Drafter(graph, uniforms).draft(roots);
  RowAllocator allocator(*this, graph.size(), drafts, roots);
  for (const Draft& draft : drafts) {
    deadline.poll(steps.size());
    allocator.add(draft);
  }
  for (const NodeId root : roots) outputs.push_back(allocator.place_of(root));

  first_box.resize(2 * count);
  for (std::size_t k = 0; k < count; ++k) {
    const Interval range = domain.hulls[k];
    first_box[k] = range.low;
    first_box[count + k] = range.high;
    const double least_size = std::max({range.low, -range.high, 1.0});
    const bool ordinary = range.width() > 0 && range.width() / many_magnitudes < least_size;
    const double inverse_width = ordinary ? 1 / range.width() : 0;
    axes.push_back({inverse_width, model.variables[k].integer, matters[k]});
  }
  first_box.insert(first_box.end(), {-infinity, 0});
}

BoundProgram Relaxation::program() const {
  const std::size_t output_count = outputs.size() - axes.size();
  return {.steps = steps.data(),
          .step_count = steps.size(),
          .links = links.data(),
          .outputs = outputs.data(),
          .output_count = output_count,
          .axes = axes.data(),
          .variables = axes.size(),
          .value_row_count = value_row_count,
          .has_objective = has_objective,
          .uses_simplex = output_count > 1 && output_count <= most_simplex_outputs &&
                          axes.size() <= most_simplex_variables,
          .narrows = steps.size() <= most_narrowed_steps};
}

double Relaxation::work_per_box() const {
  const std::size_t simplex_work =
      (program().scratch_rows() - program().simplex_row()) * axes.size();
  return 30 + (program().narrows ? 2.5 : 1.7) * static_cast<double>(steps.size()) +
         0.25 * static_cast<double>(links.size()) + 0.2 * static_cast<double>(simplex_work);
}

}  // namespace gavel
