#include "formats/ampl/expressions.hpp"

#include <fmt/format.h>

namespace gavel::ampl {

using foreign::Claim;

struct Operator {
  // clang-format off
  enum class Form : std::uint8_t {
    unsupported, plain, square, excess, quotient, remainder, choice, count, number_of, piecewise,
    relation, reversed, negation, all, any, implication, equivalence, different, not_different,
  };
  // clang-format on

  Form form = Form::unsupported;
  Op op = Op::Constant;
  std::size_t operands = 0;  ///< Zero where the file gives their number.
  std::string_view name{};   ///< Of one that is refused.
};

namespace {

using enum Operator::Form;
constexpr std::size_t most_pairs = 1'000'000;

constexpr auto operators = [] {
  std::array<Operator, 83> table{};  // By opcode.
  // clang-format off
  for (const auto& [code, op] : std::initializer_list<std::pair<int, Op>>{
           {0, Op::Add}, {1, Op::Sub}, {2, Op::Mul}, {3, Op::Div}, {5, Op::Pow}, {13, Op::Floor},
           {14, Op::Ceil}, {15, Op::Abs}, {16, Op::Neg}, {37, Op::Tanh}, {38, Op::Tan},
           {39, Op::Sqrt}, {40, Op::Sinh}, {41, Op::Sin}, {42, Op::Log10}, {43, Op::Log},
           {44, Op::Exp}, {45, Op::Cosh}, {46, Op::Cos}, {47, Op::Atanh}, {48, Op::Atan2},
           {49, Op::Atan}, {50, Op::Asinh}, {51, Op::Asin}, {52, Op::Acosh}, {53, Op::Acos},
           {76, Op::Pow}, {78, Op::Pow}}) {
    table[code] = {plain, op, arity(op)};
  }
  for (const auto& [code, op] : std::initializer_list<std::pair<int, Operator>>{
           {11, {plain, Op::Min}}, {12, {plain, Op::Max}}, {54, {plain, Op::Add}},
           {77, {square, {}, 1}}, {6, {excess, {}, 2}}, {55, {quotient, {}, 2}},
           {4, {remainder, {}, 2}}, {35, {choice, {}, 3}}, {59, {count}}, {60, {number_of}},
           {64, {piecewise}}, {22, {relation, Op::Less, 2}}, {23, {relation, Op::LessEqual, 2}},
           {24, {relation, Op::Equal, 2}}, {28, {reversed, Op::LessEqual, 2}},
           {29, {reversed, Op::Less, 2}}, {30, {relation, Op::NotEqual, 2}},
           // These compare a number with a count: at least, at most, exactly, and their opposites.
           {62, {relation, Op::LessEqual, 2}}, {63, {reversed, Op::LessEqual, 2}},
           {66, {relation, Op::Equal, 2}}, {67, {reversed, Op::Less, 2}},
           {68, {relation, Op::Less, 2}}, {69, {relation, Op::NotEqual, 2}},
           {34, {negation, {}, 1}}, {21, {all, {}, 2}}, {70, {all}}, {20, {any, {}, 2}}, {71, {any}},
           {72, {implication, {}, 3}}, {73, {equivalence, {}, 2}}, {74, {different}},
           {75, {not_different}}, {56, {.name = "precision"}}, {57, {.name = "round"}},
           {58, {.name = "trunc"}}, {61, {.name = "symbolic numberof"}}, {65, {.name = "symbolic if"}}}) {
    table[code] = op;
  }
  // clang-format on
  return table;
}();

}  // namespace

NodeId ExpressionReader::read_variable() {
  const NodeId node = (*variables_)[stream_->index(std::ssize(*variables_), "a variable")];
  if (node == no_node) stream_->fail("a defined variable is used before its definition");
  return node;
}

ExpressionReader::Value ExpressionReader::read() {
  while (true) {
    builder_->step();
    if (const char letter = stream_->letter(); letter == 'o') {
      open();
    } else {
      values_.push_back({read_leaf(letter)});
    }
    stream_->end_line();
    while (!frames_.empty() &&
           values_.size() == frames_.back().first_value + frames_.back().count) {
      const auto [op, first, unused] = frames_.back();
      const std::span operands = std::span(values_).subspan(first);
      const Value value = op->form < relation ? Value{arithmetic(*op, operands)}
                                              : Value{no_node, logic(*op, operands)};
      values_.resize(first);
      values_.push_back(value);
      frames_.pop_back();
    }
    if (!frames_.empty()) continue;
    const Value value = values_.back();
    values_.clear();
    return value;
  }
}

NodeId ExpressionReader::read_leaf(char letter) {
  switch (letter) {
    case 'n': return stream_->real(*builder_);
    case 's': return builder_->whole(stream_->integer(2));
    case 'l': return builder_->whole(stream_->integer());
    case 'v': return read_variable();
    case 'f':
    case 'h':
      stream_->fail("imported functions and strings are not supported", "write it as a formula");
    default: stream_->fail("expected an expression");
  }
}

void ExpressionReader::open() {
  const long code = stream_->index(std::ssize(operators), "an operator");
  const Operator& op = operators.at(code);
  if (op.form == unsupported) {
    stream_->fail(op.name.empty() ? fmt::format("the operator o{} is not supported", code)
                                  : fmt::format("the operator '{}' is not supported", op.name),
                  "write the model without it");
  }
  std::size_t operands = op.operands;
  if (operands == 0) {
    stream_->end_line();
    operands = stream_->count() * (op.form == piecewise ? 2 : 1);
    if (operands == 0) stream_->fail("an operator with no operands");
  }
  frames_.push_back({&op, values_.size(), operands});
}

NodeId ExpressionReader::number(Value value) {
  if (value.node != no_node) return value.node;
  return builder_->claims().choose(value.claim, builder_->whole(1), builder_->whole(0));
}

Claim ExpressionReader::truth(Value value) {
  if (value.node == no_node) return value.claim;
  if (const Rational* literal = builder_->graph().literal(value.node)) {
    return *literal == 0 ? Claim::never : Claim::always;
  }
  return builder_->claims().compare(Op::NotEqual, value.node, builder_->whole(0));
}

NodeId ExpressionReader::arithmetic(const Operator& op, std::span<const Value> values) {
  foreign::Builder& b = *builder_;
  if (op.form == piecewise) return piecewise_linear(values);
  if (op.form == choice) {
    const NodeId yes = number(values[1]);
    return b.claims().choose(truth(values[0]), yes, number(values[2]));
  }
  const NodeId first = op.form == count ? no_node : number(values[0]);
  if (op.form == count || op.form == number_of) {
    NodeId total = b.whole(0);
    for (const Value value : values.subspan(op.form == count ? 0 : 1)) {
      const Claim counts =
          op.form == count ? truth(value) : b.claims().compare(Op::Equal, first, number(value));
      total = b.apply(Op::Add, total, number({no_node, counts}));
    }
    return total;
  }
  if (op.form == square) return b.apply(Op::Pow, first, b.whole(2));
  if (op.form == plain) {
    NodeId result = op.operands == 1 ? b.apply(op.op, first) : first;
    for (const Value value : values.subspan(1)) result = b.apply(op.op, result, number(value));
    return result;
  }
  const NodeId second = number(values[1]);
  if (op.form == excess) {
    const NodeId difference = b.apply(Op::Sub, first, second);
    return b.apply(Op::Max, difference, b.whole(0));
  }
  const NodeId times = b.truncated(b.apply(Op::Div, first, second));
  return op.form == quotient ? times : b.apply(Op::Sub, first, b.apply(Op::Mul, second, times));
}

/// Slopes and breakpoints in turn, and then the argument. The function is zero at zero.
NodeId ExpressionReader::piecewise_linear(std::span<const Value> values) {
  foreign::Builder& b = *builder_;
  const NodeId zero = b.whole(0);
  const NodeId x = number(values.back());
  NodeId result = b.apply(Op::Mul, number(values[0]), x);
  for (std::size_t k = 1; k + 1 < values.size(); k += 2) {
    const auto beyond = [&](NodeId at) {
      return b.apply(Op::Max, b.apply(Op::Sub, at, number(values[k])), zero);
    };
    const NodeId before = number(values[k - 1]);
    const NodeId bend = b.apply(Op::Sub, number(values[k + 1]), before);
    const NodeId at_zero = beyond(zero);
    result = b.apply(Op::Add, result, b.apply(Op::Mul, bend, b.apply(Op::Sub, beyond(x), at_zero)));
  }
  return result;
}

Claim ExpressionReader::all_different(std::span<const Value> values) {
  pairs_ += values.size() * (values.size() - 1) / 2;
  if (pairs_ > most_pairs) {
    stream_->fail(fmt::format("more than the limit of {} different pairs", most_pairs),
                  "split the problem");
  }
  foreign::Claims& claims = builder_->claims();
  Claim result = Claim::always;
  for (std::size_t k = 1; k < values.size(); ++k) {
    const NodeId later = number(values[k]);
    for (const Value earlier : values.first(k)) {
      result = claims.both(result, claims.compare(Op::NotEqual, number(earlier), later));
    }
  }
  return result;
}

Claim ExpressionReader::logic(const Operator& op, std::span<const Value> values) {
  foreign::Claims& claims = builder_->claims();
  if (op.form == different) return all_different(values);
  if (op.form == not_different) return claims.negation(all_different(values));
  if (op.form == relation || op.form == reversed) {
    const NodeId left = number(values[0]);
    return op.form == relation ? claims.compare(op.op, left, number(values[1]))
                               : claims.compare_swapped(op.op, left, number(values[1]));
  }
  Claim result = truth(values[0]);
  if (op.form == negation) return claims.negation(result);
  if (op.form == equivalence) return claims.equivalence(result, truth(values[1]));
  if (op.form == implication) {
    const Claim then = truth(values[1]);
    const Claim otherwise = truth(values[2]);
    return otherwise == Claim::always ? claims.implication(result, then)
                                      : claims.choice(result, then, otherwise);
  }
  for (const Value value : values.subspan(1)) {
    result =
        op.form == all ? claims.both(result, truth(value)) : claims.either(result, truth(value));
  }
  return result;
}

}  // namespace gavel::ampl
