#include "formats/expander.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/lexer.hpp"
#include "model/folding.hpp"

namespace gavel {
namespace {

constexpr long largest_index = 1'000'000'000;

}  // namespace

NodeId Expander::pending_operand(NodeId id) const {
  for (const NodeId operand : (*graph_)[id].operands()) {
    if (!values_.contains(operand)) return operand;
  }
  return no_node;
}

std::optional<Rational> Expander::folded(NodeId id) const {
  const Node& node = (*graph_)[id];
  if (const Rational* literal = graph_->literal(id)) return *literal;
  if (arity(node.op) == 0) return std::nullopt;
  const std::optional<Rational>& a = values_.at(node.args[0]);
  const std::optional<Rational>& b = values_.at(node.operands().back());
  if (node.op == Op::Parameter || !a) return a;
  if (node.op == Op::If) return values_.at(node.args[*a == 1 ? 1 : 2]);
  return b ? fold(node.op, *a, *b) : std::nullopt;
}

std::optional<Rational> Expander::rational(NodeId constant) {
  if (const Rational* literal = graph_->literal(constant)) return *literal;
  for (std::vector<NodeId> path{constant}; !values_.contains(constant);) {
    if (const NodeId operand = pending_operand(path.back()); operand != no_node) {
      path.push_back(operand);
    } else {
      values_.emplace(path.back(), folded(path.back()));
      path.pop_back();
    }
  }
  return values_.at(constant);
}

long Expander::whole(NodeId node, Span where) {
  if ((*graph_)[node].varies) {
    throw ExpressionError(where, "an index cannot depend on a variable",
                          "a function takes round brackets, as in sin(x)");
  }
  const std::optional<Rational> value = rational(node);
  if (value && is_integer(*value) && abs(*value) <= largest_index) return value->get_num().get_si();
  throw ExpressionError(where, "an index has to be a whole number, of at most a billion",
                        "make it from whole numbers and parameters, with floor if need be");
}

bool Expander::depends_on_any_parameter() const {
  return std::ranges::any_of(
      values_, [&](const auto& entry) { return (*graph_)[entry.first].op == Op::Parameter; });
}

void Expander::spend(std::size_t characters, double foreseen, Span where) {
  spent_ += characters;
  if (static_cast<double>(spent_) + foreseen <= max_expansion) return;
  throw ExpressionError(
      where, fmt::format("sums and families past the limit of {} characters", max_expansion),
      "shorten the ranges, or move what repeats into definitions");
}

std::string element_name(std::string_view stem, std::span<const long> indices) {
  return indices.empty() ? std::string(stem) : fmt::format("{}[{}]", stem, fmt::join(indices, ","));
}

}  // namespace gavel
