#include "gavel/expr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "code/expr_node.hpp"
#include "formats/expression_parser.hpp"
#include "gavel/error.hpp"
#include "support/sharing.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

constexpr int deepest_shown = 6;

struct Infix {
  Op op;
  std::string_view symbol;
  int precedence;
};

constexpr auto infixes = std::to_array<Infix>({{Op::Add, "+", 4},
                                               {Op::Sub, "-", 4},
                                               {Op::Mul, "*", 5},
                                               {Op::Div, "/", 5},
                                               {Op::Less, "<", 3},
                                               {Op::LessEqual, "<=", 3},
                                               {Op::Equal, "==", 3},
                                               {Op::NotEqual, "!=", 3},
                                               {Op::And, "and", 2},
                                               {Op::Or, "or", 1}});

std::shared_ptr<const ExprNode> term_of(Op op, ExprNode::Operands operands) {
  return std::make_shared<ExprNode>(op, std::move(operands));
}

Op op_called(std::string_view name, unsigned operands) {
  if (name == "-" && operands == 1) return Op::Neg;
  const auto arithmetic = std::span(infixes).first(4);
  const auto infix = std::ranges::find(arithmetic, name, &Infix::symbol);
  const Op op = infix != arithmetic.end() ? infix->op : function_called(name);
  if (arity(op) == operands) return op;
  throw InputError(
      fmt::format("error: there is no function '{}' of {} arguments", printable(name), operands));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `deepest_shown`.
std::string shown(const ExprNode& term, int depth, int least_precedence) {
  if (term.op == Op::Constant) {
    const std::string text = term.text.value_or(fmt::format("{}", term.number));
    const bool is_plain =
        least_precedence == 0 || text.find_first_of(" +-*/^") == std::string::npos;
    return is_plain ? text : '(' + text + ')';
  }
  if (depth == deepest_shown) return "…";
  if (term.op == Op::Neg) return '-' + shown(*term.operands[0], depth + 1, 6);
  if (const auto* infix = std::ranges::find(infixes, term.op, &Infix::op); infix != infixes.end()) {
    const std::string text =
        fmt::format("{} {} {}", shown(*term.operands[0], depth + 1, infix->precedence),
                    infix->symbol, shown(*term.operands[1], depth + 1, infix->precedence + 1));
    return infix->precedence < least_precedence ? '(' + text + ')' : text;
  }
  std::vector<std::string> arguments;
  for (const auto& operand : std::span(term.operands).first(arity(term.op))) {
    arguments.push_back(shown(*operand, depth + 1, 0));
  }
  return fmt::format("{}({})", spelling_of(term.op), fmt::join(arguments, ", "));
}

}  // namespace

/// A long sum would take too much stack to let go of by recursion.
ExprNode::~ExprNode() {
  std::vector<std::shared_ptr<const ExprNode>> dying;
  const auto take_from = [&](const ExprNode& term) {
    for (std::shared_ptr<const ExprNode>& held : term.operands) {
      if (std::shared_ptr operand = std::move(held); operand && is_sole_owner(operand)) {
        dying.push_back(std::move(operand));
      }
    }
  };
  for (take_from(*this); !dying.empty();) {
    const std::shared_ptr<const ExprNode> term = std::move(dying.back());
    dying.pop_back();
    take_from(*term);
  }
}

Expr::Expr(double value) : term_(std::make_shared<ExprNode>(value)) {}

Expr::Expr(std::string_view text) : term_(std::make_shared<ExprNode>(text)) {}

Expr Expr::apply(std::string_view function, const Expr& a) {
  return Expr(term_of(op_called(function, 1), {a.term_}));
}

Expr Expr::apply(std::string_view function, const Expr& a, const Expr& b) {
  return Expr(term_of(op_called(function, 2), {a.term_, b.term_}));
}

Expr where(const Condition& condition, const Expr& then, const Expr& otherwise) {
  return Expr(term_of(Op::If, {condition.term(), then.term_, otherwise.term_}));
}

Condition::Condition(const Expr& left, Relation relation, const Expr& right) {
  constexpr std::array ops{Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual};
  term_ = term_of(ops.at(static_cast<std::size_t>(relation)), {left.term(), right.term()});
}

Condition operator&&(const Condition& a, const Condition& b) {
  return Condition(term_of(Op::And, {a.term_, b.term_}));
}

Condition operator||(const Condition& a, const Condition& b) {
  return Condition(term_of(Op::Or, {a.term_, b.term_}));
}

std::string to_text(const Expr& expr) { return shown(*expr.term(), 0, 0); }

std::string to_text(const Condition& condition) { return shown(*condition.term(), 0, 0); }

}  // namespace gavel
