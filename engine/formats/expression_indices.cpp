// The part of `ExpressionParser` that reads elements, sums and products.

#include "formats/expression_parser.hpp"

namespace gavel {

void ExpressionParser::close_index(const Token& token) {
  const Pending opening = pending_.back();
  pending_.pop_back();
  --open_calls_;
  std::vector<long> indices;
  for (const Operand& index : std::span(operands_).subspan(opening.first_argument)) {
    require_kind(index.is_condition, false, index.where);
    indices.push_back(expander_->whole(index.node, index.where));
  }
  operands_.resize(opening.first_argument);
  look_up(element_name(opening.token.word(), indices),
          spanning(opening.token.span(), token.span()));
}

/// Returns false, and takes nothing, unless an index and `in` come next.
bool ExpressionParser::open_loop(const Token& token, Op op, bool is_outermost) {
  const Token index = next_token(phrase_.text, offset_);
  const Token in = next_token(phrase_.text, index.offset + index.text.size());
  if (index.kind != TokenKind::name || in.text != "in") return false;
  offset_ = in.offset + in.text.size();
  push({token, 0, Bracket::range, op, operands_.size()});
  loops_.push_back({.index = index.word(), .is_outermost = is_outermost});
  return true;
}

void ExpressionParser::begin_loop(const Token& comma) {
  Loop& loop = loops_.back();
  for (long* end : {&loop.last, &loop.value}) {
    const Operand& operand = operands_.back();
    require_kind(operand.is_condition, false, operand.where);
    *end = expander_->whole(operand.node, operand.where);
    operands_.pop_back();
  }
  loop.body = comma.offset + 1;
  pending_.back().bracket = Bracket::body;
  phrase_.bindings.push_back({loop.index});
  if (loop.value <= loop.last) {
    begin_round();
  } else {
    skip_body();
    push_value(model_->graph.constant(pending_.back().function == Op::Add ? 0 : 1), comma.span());
  }
}

void ExpressionParser::begin_round() {
  Loop& loop = loops_.back();
  offset_ = loop.body;
  loop.spent = expander_->spent();
  phrase_.bindings.back().value = model_->graph.constant(loop.value);
  wants_operand_ = true;
  const Pending opening = pending_.back();
  if (open_loop(opening.token, opening.function, /*is_outermost=*/false)) ++open_calls_;
}

void ExpressionParser::skip_body() {
  for (int depth = 0;;) {
    const Token token = next_token(phrase_.text, offset_);
    if (token.kind == TokenKind::open) ++depth;
    if (token.kind == TokenKind::end || (token.kind == TokenKind::close && depth-- == 0)) return;
    offset_ = token.offset + token.text.size();
  }
}

void ExpressionParser::end_round(const Token& token) {
  Loop& loop = loops_.back();
  const Pending opening = pending_.back();
  const Operand term = operands_.back();
  operands_.pop_back();
  require_kind(term.is_condition, false, term.where);
  loop.total = loop.total == no_node ? term.node
                                     : model_->graph.apply(opening.function, loop.total, term.node);
  const Span whole = spanning(opening.token.span(), token.span());
  if (loop.value++ < loop.last) {
    // Later rounds may be shorter, as they are over a triangle.
    const std::size_t length = offset_ - loop.body;
    const std::size_t each = length + (expander_->spent() - loop.spent) / 4;
    const double foreseen = static_cast<double>(each) * static_cast<double>(loop.last - loop.value);
    expander_->spend(length, foreseen, whole);
    begin_round();
    return;
  }
  push_value(loop.total, whole);
  if (!loop.is_outermost) offset_ = token.offset;
  --open_calls_;
  pending_.pop_back();
  phrase_.bindings.pop_back();
  loops_.pop_back();
}

}  // namespace gavel
