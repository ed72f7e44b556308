#include "model/steps.hpp"

#include <algorithm>
#include <utility>

namespace gavel {
namespace {

class StepScheduler {
 public:
  explicit StepScheduler(const Formulas& formulas)
      : graph_(formulas.graph), waves_(graph_.size(), {no_node, no_node}), done_(graph_.size()) {
    const std::vector<NodeId> order = graph_.schedule(formulas.roots);
    uses_ = graph_.count_uses(order, formulas.roots);
    for (const NodeId id : order) {
      const Node& node = graph_[id];
      done_[id] = is_constant(node);
      if (node.op == Op::Sin) waves_[node.args[0]][0] = id;
      if (node.op == Op::Cos) waves_[node.args[0]][1] = id;
    }
    steps_.reserve(order.size());
  }

  void add_output(NodeId root, std::uint32_t index, const Deadline& deadline) {
    std::vector<NodeId> path{root};
    while (!path.empty()) {
      deadline.poll(visits_++);
      const NodeId id = path.back();
      if (done_[id]) {
        path.pop_back();
        continue;
      }
      const Step step = step_for(id);
      if (const NodeId operand = next_operand(step); operand != no_node) {
        path.push_back(operand);
      } else {
        append(step);
      }
    }
    steps_.push_back(
        {.form = Form::output, .operands = {root, no_node, no_node, no_node}, .index = index});
  }

  std::vector<Step> take() { return std::move(steps_); }

 private:
  [[nodiscard]] bool is_lone_product(NodeId id) const {
    return graph_[id].op == Op::Mul && uses_[id] == 1;
  }

  /// Scaling again within a sum is free, and storing a scaled value is not.
  [[nodiscard]] bool fuses(NodeId id) const {
    return is_lone_product(id) ||
           (graph_[id].op == Op::Mul && is_constant(graph_[graph_[id].args[0]]));
  }

  [[nodiscard]] Step step_for(NodeId id) const {
    const Node& node = graph_[id];
    Step step{.op = node.op, .result = id};
    std::ranges::copy(node.operands(), step.operands.begin());
    switch (node.op) {
      case Op::Variable: return {.form = Form::input, .result = id, .index = node.index()};
      case Op::Add:
      case Op::Sub: return fused_sum(step);
      case Op::Neg: step.form = Form::neg; break;
      case Op::Mul: step.form = Form::mul; break;
      case Op::Sin:
      case Op::Cos:
        step.form = Form::sincos;
        step.result = no_node;
        step.sine_and_cosine = waves_[node.args[0]];
        break;
      default: break;
    }
    return step;
  }

  [[nodiscard]] Step fused_sum(Step step) const {
    const bool adding = step.op == Op::Add;
    const NodeId left = step.operands[0];
    const NodeId right = step.operands[1];
    if (fuses(right)) {
      const auto [p, q, unused] = graph_[right].args;
      // With signs in the constants, a long sum is one opcode, which the processor predicts.
      const bool literal = graph_.literal(p) != nullptr;
      step.negates = literal && !adding;
      if (literal && is_lone_product(q)) {
        step.form = Form::add_scaled;
        step.operands = {graph_[q].args[0], graph_[q].args[1], p, left};
      } else {
        step.form = adding || literal ? Form::mul_add : Form::neg_mul_add;
        step.operands = {p, q, left, no_node};
      }
    } else if (fuses(left)) {
      step.form = adding ? Form::mul_add : Form::mul_sub;
      step.operands = {graph_[left].args[0], graph_[left].args[1], right, no_node};
    } else {
      step.form = adding ? Form::add : Form::sub;
    }
    return step;
  }

  /// The running sum goes first, or every term would have to be stored. Shared values, which are
  /// stored anyway, go next, so that the step can take the last result from the accumulator.
  [[nodiscard]] NodeId next_operand(const Step& step) const {
    const auto wanted = [&](NodeId id) { return id != no_node && !done_[id]; };
    if (step.op == Op::Add || step.op == Op::Sub) {
      const NodeId left = graph_[step.result].args[0];
      if (wanted(left) && std::ranges::find(step.operands, left) != step.operands.end()) {
        return left;
      }
    }
    for (const bool shared : {true, false}) {
      for (const NodeId id : step.operands) {
        if (wanted(id) && (uses_[id] > 1) == shared) return id;
      }
    }
    return no_node;
  }

  void append(Step step) {
    if (step.form == Form::add_scaled) {
      auto [p, q, scale, addend] = step.operands;
      const auto in_slot = [&](NodeId id) {
        return id != accumulator_ && !is_constant(graph_[id]);
      };
      if (addend != accumulator_ || !in_slot(p) || !in_slot(q)) {
        if (q == accumulator_) std::swap(p, q);
        const auto scaled = static_cast<NodeId>(graph_.size());
        steps_.push_back({.form = Form::mul,
                          .operands = {scale, p, no_node, no_node},
                          .result = scaled,
                          .negates = std::exchange(step.negates, false)});
        step.form = Form::mul_add;
        step.operands = {scaled, q, addend, no_node};
      }
    }
    for (const NodeId id : {step.result, step.sine_and_cosine[0], step.sine_and_cosine[1]}) {
      if (id != no_node) done_[id] = true;
    }
    accumulator_ = step.result;
    steps_.push_back(step);
  }

  const Graph& graph_;
  std::vector<std::uint32_t> uses_;
  std::vector<std::array<NodeId, 2>> waves_;  // By angle.
  std::vector<bool> done_;
  std::vector<Step> steps_;
  NodeId accumulator_ = no_node;
  std::size_t visits_ = 0;
};

}  // namespace

std::vector<Step> schedule_steps(const Formulas& formulas, const Deadline& deadline) {
  StepScheduler scheduler(formulas);
  for (std::uint32_t k = 0; k < formulas.roots.size(); ++k) {
    scheduler.add_output(formulas.roots[k], k, deadline);
  }
  return scheduler.take();
}

}  // namespace gavel
