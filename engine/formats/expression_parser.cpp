#include "formats/expression_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.hpp"

namespace gavel {
namespace {

using enum TokenKind;

struct Function {
  std::string_view spelling;
  Op op;
};

constexpr auto functions = std::to_array<Function>({
#define GAVEL_ROW(name, spelling, ...) {spelling, Op::name},
    GAVEL_UNARY_OPS(GAVEL_ROW) GAVEL_BINARY_OPS(GAVEL_ROW)
#undef GAVEL_ROW
        {"if", Op::If},
});

const Function* find_function(std::string_view spelling) {
  const auto* found = std::ranges::find(functions, spelling, &Function::spelling);
  return found == functions.end() ? nullptr : found;
}

std::string advice_on_function(std::string_view word, const Model& model) {
  if (model.names.contains(word)) return "write * before the bracket to multiply";
  if (word == "ln") return "the natural logarithm is 'log'";
  if (word == "not") return "turn the comparison round";
  std::vector<std::string_view> spellings;
  for (const Function& function : functions) {
    if (!function.spelling.empty()) spellings.push_back(function.spelling);
  }
  return suggestion(word, spellings, /*always=*/true);
}

constexpr int comparison_precedence = 3;
constexpr int sign_precedence = 6;

int precedence_of(TokenKind kind) {
  if (kind == either) return 1;
  if (kind == both) return 2;
  if (kind <= not_equal) return comparison_precedence;
  if (kind <= minus) return 4;
  return kind == power ? 7 : 5;
}

Op op_of(TokenKind kind) {
  switch (kind) {
    case either: return Op::Or;
    case both: return Op::And;
    case less:
    case greater: return Op::Less;
    case less_equal:
    case greater_equal: return Op::LessEqual;
    case equal: return Op::Equal;
    case not_equal: return Op::NotEqual;
    case plus: return Op::Add;
    case minus: return Op::Sub;
    case times: return Op::Mul;
    case divide: return Op::Div;
    default: return Op::Pow;
  }
}

std::string described(const Token& token) {
  return token.kind == end ? "the end" : fmt::format("'{}'", printable(token.text));
}

Span spanning(Span first, Span last) {
  return {first.offset, last.offset + last.length - first.offset};
}

void require_kind(bool is_condition, bool wanted, Span where) {
  if (is_condition == wanted) return;
  if (wanted) {
    throw ExpressionError(where, "no comparison", "compare it with <=, <, >=, >, == or !=");
  }
  throw ExpressionError(where, "a comparison where a number is needed",
                        "if(comparison, 1, 0) makes it a number");
}

}  // namespace

ExpressionParser::ExpressionParser(Model& model, std::string_view text, Expecting expecting,
                                   NodeId tolerance)
    : model_(&model), text_(text), expecting_(expecting), tolerance_(tolerance) {}

std::optional<Token> ExpressionParser::read(const Deadline& deadline) {
  for (std::size_t count = 0;; ++count) {
    deadline.poll(count);
    const Token token = next_token(text_, offset_);
    offset_ = token.offset + token.text.size();
    if (wants_operand_) {
      if (read_operand(token)) continue;
      offset_ = token.offset;
      return token;
    }
    if (token.kind == end) {
      finish();
      return std::nullopt;
    }
    read_operator(token);
  }
}

bool ExpressionParser::read_operand(const Token& token) {
  switch (token.kind) {
    case name: return read_name(token);
    case number:
      push_value(model_->graph.constant(read_decimal(token.text, token.span())), token);
      break;
    case open: push({token}); break;
    case plus:
    case minus: push({token, sign_precedence}); break;
    default:
      throw ExpressionError(token.span(), "expected a value but found " + described(token),
                            "put a number, a name or a bracket here");
  }
  return true;
}

bool ExpressionParser::read_name(const Token& token) {
  if (const Token next = next_token(text_, offset_); next.kind == open) {
    const Function* function = find_function(token.text);
    if (function == nullptr) {
      throw ExpressionError(token.span(), "unknown function " + described(token),
                            advice_on_function(token.text, *model_));
    }
    offset_ = next.offset + 1;
    ++open_calls_;
    push({.token = token, .function = function->op, .first_argument = operands_.size()});
    return true;
  }
  const auto known = model_->names.find(token.text);
  if (known == model_->names.end()) return false;
  if (expecting_ == Expecting::constant && model_->graph[known->second].varies) {
    throw ExpressionError(token.span(), described(token) + " is not constant",
                          "use numbers, pi and parameters here; a constraint can relate variables");
  }
  push_value(known->second, token);
  return true;
}

void ExpressionParser::read_operator(const Token& token) {
  if (token.kind == number || token.kind == name || token.kind == open) {
    throw ExpressionError(token.span(), "no operator before " + described(token),
                          "write * to multiply");
  }
  if (token.kind == close) {
    close_bracket(token);
    return;
  }
  wants_operand_ = true;
  if (token.kind == comma) {
    reduce_above(0);
    if (!pending_.empty() && pending_.back().token.kind == name) return;
    throw ExpressionError(token.span(), "a comma outside a function's arguments",
                          "write decimals with a point, and join comparisons with 'and'");
  }
  const int precedence = precedence_of(token.kind);
  reduce_above(token.kind == power ? precedence : precedence - 1);
  push({token, precedence});
}

void ExpressionParser::push(const Pending& pending) {
  if (pending_.size() == max_expression_nesting) {
    throw ExpressionError(
        pending.token.span(),
        fmt::format("nesting deeper than the limit of {} levels", max_expression_nesting),
        "move the inner parts into definitions");
  }
  pending_.push_back(pending);
}

void ExpressionParser::push_value(NodeId node, const Token& token) {
  operands_.push_back({node, token.span()});
  wants_operand_ = false;
}

void ExpressionParser::reduce_above(int precedence) {
  Graph& graph = model_->graph;
  for (; !pending_.empty() && pending_.back().precedence > precedence; pending_.pop_back()) {
    const Pending& top = pending_.back();
    if (top.precedence == sign_precedence) {
      Operand& operand = operands_.back();
      require_kind(operand.is_condition, false, operand.where);
      if (top.token.kind == minus) operand.node = graph.apply(Op::Neg, operand.node);
      operand.where = spanning(top.token.span(), operand.where);
      continue;
    }
    const Operand right = operands_.back();
    operands_.pop_back();
    Operand& left = operands_.back();
    if (top.precedence == comparison_precedence) {
      compare(top.token, left, right);
    } else {
      const bool joins_conditions = top.precedence < comparison_precedence;
      require_kind(left.is_condition, joins_conditions, left.where);
      require_kind(right.is_condition, joins_conditions, right.where);
      left.node = graph.apply(op_of(top.token.kind), left.node, right.node);
      left.chain_end = no_node;
    }
    left.where = spanning(left.where, right.where);
  }
}

void ExpressionParser::compare(const Token& token, Operand& left, const Operand& right) {
  Graph& graph = model_->graph;
  const bool continues_chain = left.chain_end != no_node;
  if (!continues_chain) require_kind(left.is_condition, false, left.where);
  require_kind(right.is_condition, false, right.where);
  NodeId a = continues_chain ? left.chain_end : left.node;
  NodeId b = right.node;

  // A comparison inside a call belongs to an `if`, where == is exact.
  const bool of_constraint = open_calls_ == 0 && expecting_ == Expecting::condition;
  if (of_constraint && (subject_ == no_node || !graph[subject_].varies)) {
    subject_ = graph[a].varies || !graph[b].varies ? a : b;
  }
  if (token.kind == greater || token.kind == greater_equal) std::swap(a, b);
  const NodeId comparison = of_constraint && token.kind == equal
                                ? graph.apply(Op::Near, a, b, tolerance_)
                                : graph.apply(op_of(token.kind), a, b);
  left.node = continues_chain ? graph.apply(Op::And, left.node, comparison) : comparison;
  left.is_condition = true;
  left.chain_end = right.node;
}

void ExpressionParser::close_bracket(const Token& token) {
  reduce_above(0);
  if (pending_.empty()) {
    throw ExpressionError(token.span(), "a ')' that closes nothing", "remove it, or add its '('");
  }
  const Pending opening = pending_.back();
  pending_.pop_back();
  if (opening.token.kind == name) {
    const NodeId node = call(opening, std::span(operands_).subspan(opening.first_argument));
    operands_.resize(opening.first_argument);
    operands_.push_back({node, {}});
    --open_calls_;
  }
  operands_.back().where = spanning(opening.token.span(), token.span());
  operands_.back().chain_end = no_node;
}

NodeId ExpressionParser::call(const Pending& pending, std::span<const Operand> arguments) {
  const Op op = pending.function;
  const bool variadic = op == Op::Min || op == Op::Max || op == Op::Hypot;
  if (variadic ? arguments.size() < 2 : arguments.size() != arity(op)) {
    constexpr std::array forms = {"", "x", "a, b", "comparison, a, b"};
    throw ExpressionError(pending.token.span(),
                          fmt::format("{} takes {}{} argument{}, not {}", described(pending.token),
                                      variadic ? "at least " : "", arity(op),
                                      arity(op) == 1 ? "" : "s", arguments.size()),
                          fmt::format("write {}({})", pending.token.text,
                                      op == Op::Atan2 ? "y, x" : forms.at(arity(op))));
  }
  std::array<NodeId, 3> args{};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    require_kind(arguments[k].is_condition, op == Op::If && k == 0, arguments[k].where);
    if (variadic && k > 1) args[0] = model_->graph.apply(op, args[0], args[1]);
    args.at(variadic && k > 1 ? 1 : k) = arguments[k].node;
  }
  return model_->graph.apply(op, args[0], args[1], args[2]);
}

void ExpressionParser::finish() {
  reduce_above(0);
  if (!pending_.empty()) {
    throw ExpressionError(pending_.back().token.span(), "a '(' that is never closed",
                          "add its ')'");
  }
  const Operand& whole = operands_.back();
  require_kind(whole.is_condition, expecting_ == Expecting::condition, whole.where);
}

Rational read_decimal(std::string_view text, Span where) {
  if (std::optional<Rational> value = parse_decimal(text)) return std::move(*value);
  throw ExpressionError(
      where, "a number past the limits",
      fmt::format("use at most {} characters, and an exponent between -{} and {}",
                  max_decimal_length, max_decimal_exponent, max_decimal_exponent));
}

ExpressionError unknown_name(const Token& token, const Model& model,
                             std::vector<std::string_view> later_names) {
  for (const auto& entry : model.names) later_names.push_back(entry.first);
  std::string hint = suggestion(token.text, later_names);
  if (find_function(token.text) != nullptr) {
    hint = fmt::format("a function needs brackets: {}(x)", token.text);
  } else if (token.text == "inf" || token.text == "Infinity") {
    hint = R"(only a bound can be infinite: "inf" or "-inf")";
  } else if (token.text == "e" || token.text == "E") {
    hint = "Euler's number is exp(1)";
  } else if (hint.empty()) {
    hint = R"(declare it under "variables", "parameters" or "definitions")";
  }
  return {token.span(), "unknown name " + described(token), hint};
}

}  // namespace gavel
