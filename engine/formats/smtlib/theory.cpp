#include "formats/smtlib/theory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "support/text.hpp"

namespace gavel::smtlib {

using foreign::Claim;

struct Builtin {
  // clang-format off
  enum class Form : std::uint8_t {
    plain, chain, minus, identity, quotient, remainder, pi, choice,
    always, never, negation, all, any, exclusive, implication, relation, reversed, distinct, is_whole,
  };
  // clang-format on

  std::string_view name;
  Form form = Form::plain;
  Op op = Op::Constant;
  std::size_t fewest = 1;  ///< Arguments.
  std::size_t most = 1;
};

namespace {

using enum Builtin::Form;
constexpr std::size_t many = SIZE_MAX;
constexpr std::size_t most_pairs = 1'000'000;

// clang-format off
constexpr auto builtins = std::to_array<Builtin>({
    {"+", chain, Op::Add, 1, many}, {"*", chain, Op::Mul, 1, many}, {"×", chain, Op::Mul, 1, many},
    {"-", minus, Op::Sub, 1, many}, {"−", minus, Op::Sub, 1, many}, {"/", chain, Op::Div, 2, many},
    {"min", chain, Op::Min, 1, many}, {"max", chain, Op::Max, 1, many},
    {"^", chain, Op::Pow, 2, 2}, {"pow", chain, Op::Pow, 2, 2},
    {"atan2", chain, Op::Atan2, 2, 2}, {"arctan2", chain, Op::Atan2, 2, 2},
    {"div", quotient, {}, 2, many}, {"mod", remainder, {}, 2, 2},
    {"to_real", identity}, {"to_int", plain, Op::Floor}, {"is_int", is_whole}, {"abs", plain, Op::Abs},
    {"exp", plain, Op::Exp}, {"log", plain, Op::Log}, {"sqrt", plain, Op::Sqrt},
    {"sin", plain, Op::Sin}, {"cos", plain, Op::Cos}, {"tan", plain, Op::Tan},
    {"sec", plain, Op::Sec}, {"csc", plain, Op::Csc}, {"cot", plain, Op::Cot},
    {"asin", plain, Op::Asin}, {"acos", plain, Op::Acos}, {"atan", plain, Op::Atan},
    {"arcsin", plain, Op::Asin}, {"arccos", plain, Op::Acos}, {"arctan", plain, Op::Atan},
    {"sinh", plain, Op::Sinh}, {"cosh", plain, Op::Cosh}, {"tanh", plain, Op::Tanh},
    {"real.pi", pi, {}, 0, 0}, {"pi", pi, {}, 0, 0}, {"π", pi, {}, 0, 0},
    {"true", always, {}, 0, 0}, {"false", never, {}, 0, 0}, {"ite", choice, {}, 3, 3},
    {"not", negation}, {"and", all, {}, 0, many}, {"or", any, {}, 0, many},
    {"xor", exclusive, {}, 2, many}, {"=>", implication, {}, 2, many},
    {"implies", implication, {}, 2, many},
    {"=", relation, Op::Equal, 2, many}, {"distinct", distinct, Op::NotEqual, 2, many},
    {"<", relation, Op::Less, 2, many}, {">", reversed, Op::Less, 2, many},
    {"<=", relation, Op::LessEqual, 2, many}, {">=", reversed, Op::LessEqual, 2, many},
    {"≤", relation, Op::LessEqual, 2, many}, {"≥", reversed, Op::LessEqual, 2, many},
});
// clang-format on

}  // namespace

const Builtin* Theory::find(std::string_view name) {
  const auto* found = std::ranges::find(builtins, name, &Builtin::name);
  return found == builtins.end() ? nullptr : found;
}

std::vector<std::string_view> Theory::names() {
  std::vector<std::string_view> names;
  for (const Builtin& builtin : builtins) names.push_back(builtin.name);
  return names;
}

NodeId Theory::number(const Term& term) const {
  if (!term.is_truth()) return term.node;
  source_->fail(term.where, "a Bool where a number is needed", "(ite p 1 0) makes it a number");
}

Claim Theory::truth(const Term& term) const {
  if (term.is_truth()) return term.claim;
  source_->fail(term.where, "a number where a Bool is needed", "compare it with something");
}

Term Theory::apply(const Builtin& builtin, const Token& name, std::span<const Term> arguments) {
  if (arguments.size() < builtin.fewest || arguments.size() > builtin.most) {
    source_->fail(
        name.where,
        fmt::format("'{}' takes {}{}, not {}", builtin.name,
                    builtin.most == many ? "at least " : "", builtin.fewest, arguments.size()),
        "count its arguments");
  }
  if (builtin.form == distinct) pairs_ += arguments.size() * (arguments.size() - 1) / 2;
  if (pairs_ > most_pairs) {
    source_->fail(name.where, fmt::format("more than the limit of {} distinct pairs", most_pairs),
                  "split the problem");
  }
  const bool is_logic =
      builtin.form > choice || (builtin.form == choice && arguments[1].is_truth());
  if (is_logic) return {no_node, logic(builtin, arguments), name.where};
  return {arithmetic(builtin, arguments), Claim::never, name.where};
}

NodeId Theory::arithmetic(const Builtin& builtin, std::span<const Term> arguments) {
  foreign::Builder& b = *builder_;
  if (builtin.form == pi) return b.graph().leaf(Op::Pi);
  if (builtin.form == choice) {
    return b.claims().choose(truth(arguments[0]), number(arguments[1]), number(arguments[2]));
  }
  NodeId result = number(arguments[0]);
  if (builtin.form == plain) return b.apply(builtin.op, result);
  if (builtin.form == minus && arguments.size() == 1) return b.apply(Op::Neg, result);
  for (const Term& argument : arguments.subspan(1)) {
    const NodeId next = number(argument);
    if (builtin.form != quotient && builtin.form != remainder) {
      result = b.apply(builtin.op, result, next);
      continue;
    }
    // The remainder is never negative, whatever the signs.
    const NodeId size = b.apply(Op::Abs, next);
    if (builtin.form == remainder) return b.apply(Op::Mod, result, size);
    const NodeId times = b.apply(Op::Floor, b.apply(Op::Div, result, size));
    result = size == next ? times : b.apply(Op::Mul, b.apply(Op::Sign, next), times);
  }
  return result;
}

Claim Theory::relate(const Builtin& builtin, const Term& a, const Term& b) {
  foreign::Claims& claims = builder_->claims();
  if (a.is_truth() && (builtin.op == Op::Equal || builtin.op == Op::NotEqual)) {
    const Claim alike = claims.equivalence(a.claim, truth(b));
    return builtin.op == Op::Equal ? alike : claims.negation(alike);
  }
  const NodeId left = number(a);
  return builtin.form == reversed ? claims.compare_swapped(builtin.op, left, number(b))
                                  : claims.compare(builtin.op, left, number(b));
}

Claim Theory::logic(const Builtin& builtin, std::span<const Term> arguments) {
  foreign::Claims& claims = builder_->claims();
  const Builtin::Form form = builtin.form;
  if (form == negation) return claims.negation(truth(arguments[0]));
  if (form == is_whole) return builder_->is_whole(number(arguments[0]));
  if (form == choice) {
    return claims.choice(truth(arguments[0]), truth(arguments[1]), truth(arguments[2]));
  }
  Claim result =
      form == never || (form >= any && form <= implication) ? Claim::never : Claim::always;
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const Term& term = arguments[k];
    if (form == all) {
      result = claims.both(result, truth(term));
    } else if (form == any || form == implication) {
      const bool is_premise = form == implication && k + 1 < arguments.size();
      result = claims.either(result, is_premise ? claims.negation(truth(term)) : truth(term));
    } else if (form == exclusive) {
      result = claims.negation(claims.equivalence(result, truth(term)));
    } else {
      for (std::size_t j = form == distinct || k == 0 ? 0 : k - 1; j < k; ++j) {
        result = claims.both(result, relate(builtin, arguments[j], term));
      }
    }
  }
  return result;
}

}  // namespace gavel::smtlib
