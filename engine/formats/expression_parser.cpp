#include "formats/expression_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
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

NodeId equality(Graph& graph, NodeId a, NodeId b, NodeId tolerance) {
  if (tolerance != no_node) return graph.apply(Op::Near, a, b, tolerance);
  const NodeId distance = graph.apply(Op::Abs, graph.apply(Op::Sub, a, b));
  return graph.apply(Op::LessEqual, distance, graph.constant(0));
}

std::string described(const Token& token) {
  return token.kind == end ? "the end" : fmt::format("'{}'", printable(token.text));
}

}  // namespace

void require_kind(bool is_condition, bool wanted, Span where) {
  if (is_condition == wanted) return;
  if (wanted) {
    throw ExpressionError(where, "no comparison", "compare it with <=, <, >=, >, == or !=");
  }
  throw ExpressionError(where, "a comparison where a number is needed",
                        "if(comparison, 1, 0) makes it a number");
}

ExpressionParser::ExpressionParser(Model& model, Expander& expander, Phrase phrase)
    : model_(&model), expander_(&expander), phrase_(std::move(phrase)), offset_(phrase_.start) {}

std::optional<MissingName> ExpressionParser::read(const Deadline& deadline) {
  if (const std::optional<MissingName> defined = std::exchange(missing_, {})) {
    look_up(defined->name, defined->where);
  }
  for (std::size_t count = 0; !missing_; ++count) {
    deadline.poll(count);
    const Token token = next_token(phrase_.text, offset_);
    offset_ = token.offset + token.text.size();
    if (wants_operand_) {
      read_operand(token);
    } else if (token.kind == end) {
      finish();
      break;
    } else {
      read_operator(token);
    }
  }
  return missing_;
}

void ExpressionParser::read_operand(const Token& token) {
  switch (token.kind) {
    case name: read_name(token); break;
    case number:
      push_value(add_decimal(model_->graph, token.text, token.span()), token.span());
      break;
    case open: push({.token = token, .bracket = Bracket::plain}); break;
    case plus:
    case minus: push({token, sign_precedence}); break;
    default:
      throw ExpressionError(token.span(), "expected a value but found " + described(token),
                            token.kind == open_index ? "use round brackets"
                                                     : "put a number, a name or a bracket here");
  }
}

void ExpressionParser::read_name(const Token& token) {
  const Token next = next_token(phrase_.text, offset_);
  if (next.kind != open && next.kind != open_index) {
    if (token.text == "pi") {
      push_value(model_->graph.leaf(Op::Pi), token.span());
    } else {
      look_up(token.word(), token.span());
    }
    return;
  }
  offset_ = next.offset + 1;
  if (next.kind == open_index) {
    push({.token = token, .bracket = Bracket::index, .first_argument = operands_.size()});
  } else if (const Function* function = find_function(token.text)) {
    push({token, 0, Bracket::call, function->op, operands_.size()});
  } else if (token.text != "sum" && token.text != "prod") {
    throw ExpressionError(token.span(), "unknown function " + described(token),
                          advice_on_function(token.text, *model_));
  } else if (!open_loop(token, token.text == "sum" ? Op::Add : Op::Mul, /*is_outermost=*/true)) {
    throw ExpressionError(token.span(), described(token) + " needs an index and its range",
                          fmt::format("write it like {}(i in 1..n, x[i])", token.text));
  }
  ++open_calls_;
}

void ExpressionParser::look_up(std::string_view name, Span where) {
  for (const Binding& binding : std::views::reverse(phrase_.bindings)) {
    if (binding.name != name) continue;
    push_value(binding.value, where);
    return;
  }
  const auto known = model_->names.find(name);
  if (known == model_->names.end()) {
    missing_ = {std::string(name), where};
    return;
  }
  if (phrase_.expecting == Expecting::constant && model_->graph[known->second].varies) {
    throw ExpressionError(where, fmt::format("'{}' is not constant", printable(name)),
                          "use numbers, pi and parameters here; a constraint can relate variables");
  }
  push_value(known->second, where);
}

void ExpressionParser::read_operator(const Token& token) {
  switch (token.kind) {
    case number:
    case name:
    case open:
    case open_index:
      throw ExpressionError(token.span(), "no operator before " + described(token),
                            "write * to multiply");
    case close:
    case TokenKind::close_index: close_bracket(token); return;
    case comma:
    case up_to: read_separator(token); return;
    default: break;
  }
  wants_operand_ = true;
  const int precedence = precedence_of(token.kind);
  reduce_above(token.kind == power ? precedence : precedence - 1);
  push({token, precedence});
}

void ExpressionParser::read_separator(const Token& token) {
  wants_operand_ = true;
  reduce_above(0);
  const Bracket bracket = pending_.empty() ? Bracket::none : pending_.back().bracket;
  if (bracket == Bracket::range) {
    if (operands_.size() - pending_.back().first_argument != (token.kind == up_to ? 1 : 2)) {
      throw ExpressionError(token.span(), "a range needs two ends", "write it like i in 1..n");
    }
    if (token.kind == comma) begin_loop(token);
  } else if (token.kind == up_to) {
    throw ExpressionError(token.span(), "a '..' outside a range", "write it like i in 1..n");
  } else if (bracket != Bracket::call && bracket != Bracket::index) {
    throw ExpressionError(token.span(), "a comma outside a function's arguments",
                          "write decimals with a point, and join comparisons with 'and'");
  }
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

void ExpressionParser::push_value(NodeId node, Span where) {
  operands_.push_back({node, where});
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
  const bool of_constraint = open_calls_ == 0 && phrase_.expecting == Expecting::condition;
  if (of_constraint && (subject_ == no_node || !graph[subject_].varies)) {
    subject_ = graph[a].varies || !graph[b].varies ? a : b;
  }
  if (token.kind == greater || token.kind == greater_equal) std::swap(a, b);
  const NodeId comparison = of_constraint && token.kind == equal
                                ? equality(graph, a, b, phrase_.tolerance)
                                : graph.apply(op_of(token.kind), a, b);
  left.node = continues_chain ? graph.apply(Op::And, left.node, comparison) : comparison;
  left.is_condition = true;
  left.chain_end = right.node;
}

void ExpressionParser::close_bracket(const Token& token) {
  reduce_above(0);
  const bool is_round = token.kind == close;
  if (pending_.empty() || is_round == (pending_.back().bracket == Bracket::index)) {
    throw ExpressionError(token.span(), fmt::format("a '{}' that closes nothing", token.text),
                          fmt::format("remove it, or add its '{}'", is_round ? '(' : '['));
  }
  const Pending opening = pending_.back();
  switch (opening.bracket) {
    case Bracket::index: close_index(token); return;
    case Bracket::body: end_round(token); return;
    case Bracket::range:
      throw ExpressionError(token.span(), described(opening.token) + " has nothing to go over",
                            "add a comma and an expression");
    case Bracket::call: {
      const NodeId node = call(opening, std::span(operands_).subspan(opening.first_argument));
      operands_.resize(opening.first_argument);
      operands_.push_back({node, {}});
      --open_calls_;
      break;
    }
    default: break;
  }
  pending_.pop_back();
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
    const std::string_view pair = pending_.back().bracket == Bracket::index ? "[]" : "()";
    throw ExpressionError(pending_.back().token.span(),
                          fmt::format("a '{}' that is never closed", pair[0]),
                          fmt::format("add its '{}'", pair[1]));
  }
  const Operand& whole = operands_.back();
  require_kind(whole.is_condition, phrase_.expecting == Expecting::condition, whole.where);
}

NodeId add_decimal(Graph& graph, std::string_view text, Span where) {
  if (std::optional<Rational> value = parse_decimal(text)) return graph.constant(std::move(*value));
  throw ExpressionError(
      where, "a number past the limits",
      fmt::format("use at most {} characters, and an exponent between -{} and {}",
                  max_decimal_length, max_decimal_exponent, max_decimal_exponent));
}

std::string_view spelling_of(Op op) {
  return std::ranges::find(functions, op, &Function::op)->spelling;
}

Op function_called(std::string_view spelling) {
  const Function* function = spelling.empty() ? nullptr : find_function(spelling);
  return function == nullptr ? Op::Constant : function->op;
}

ExpressionError unknown_name(const MissingName& missing, const Model& model,
                             std::vector<std::string_view> later_names) {
  const std::string& word = missing.name;
  for (const auto& entry : model.names) later_names.push_back(entry.first);
  const std::string stem = word.substr(0, word.find('['));
  const bool has_elements = std::ranges::any_of(
      later_names,
      [start = stem + '['](std::string_view known) { return known.starts_with(start); });
  later_names.emplace_back("pi");
  std::string hint = suggestion(word, later_names);
  if (has_elements) {
    hint = stem == word ? "give it an index" : "check the index against the declared range";
  } else if (stem != word) {
    hint = "declare it; a function takes round brackets, as in sin(x)";
  } else if (find_function(word) != nullptr) {
    hint = fmt::format("a function needs brackets: {}(x)", word);
  } else if (word == "inf" || word == "Infinity") {
    hint = R"(only a bound can be infinite: "inf" or "-inf")";
  } else if (word == "e" || word == "E") {
    hint = "Euler's number is exp(1)";
  } else if (hint.empty()) {
    hint = R"(declare it under "variables", "parameters" or "definitions")";
  }
  return {missing.where, fmt::format("unknown name '{}'", printable(word)), hint};
}

}  // namespace gavel
