#pragma once

#include <array>
#include <vector>

#include "model/instruction.hpp"
#include "model/simplify.hpp"

namespace gavel {

/// An instruction whose operands are still nodes, with no place yet.
struct Step {
  Form form = Form::call;
  Op op = Op::Constant;
  /// p, q and r, then the addend of a scaled product; `no_node` where there is none.
  std::array<NodeId, 4> operands{no_node, no_node, no_node, no_node};
  /// Left in the accumulator. One past the last node is a value that only the next step takes.
  NodeId result = no_node;
  std::array<NodeId, 2> sine_and_cosine{no_node, no_node};
  /// Whether to negate the literal factor: r of a scaled product, and otherwise p.
  bool negates = false;
  std::uint32_t index = 0;  ///< Of an input or an output.
};

[[nodiscard]] inline bool is_constant(const Node& node) {
  return node.op == Op::Constant || node.op == Op::Uniform;
}

/// Orders the formulas so that sums run on in the accumulator and values are short-lived.
[[nodiscard]] std::vector<Step> schedule_steps(const Formulas& formulas, const Deadline& deadline);

}  // namespace gavel
