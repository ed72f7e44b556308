// The part of `Evaluator` that works with numbers.

#include <algorithm>

#include "formats/wolfram/evaluator.hpp"
#include "model/folding.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {
namespace {

constexpr long largest_whole = 1'000'000'000;

Op op_of(Head head, std::size_t count) {
  if (head <= Head::Minus) return count == 1 ? unary_op(head) : Op::Constant;
  switch (head) {
    case Head::Plus: return Op::Add;
    case Head::Times: return Op::Mul;
    case Head::Min: return Op::Min;
    case Head::Max: return Op::Max;
    default: break;
  }
  if (count != 2) return Op::Constant;
  switch (head) {
    case Head::Subtract: return Op::Sub;
    case Head::Divide:
    case Head::Quotient: return Op::Div;
    case Head::Power: return Op::Pow;
    case Head::Mod: return Op::Mod;
    default: return Op::Constant;
  }
}

bool stands(Head relation, int order) {
  switch (relation) {
    case Head::Less: return order < 0;
    case Head::LessEqual: return order <= 0;
    case Head::Greater: return order > 0;
    case Head::GreaterEqual: return order >= 0;
    case Head::Equal: return order == 0;
    default: return order != 0;
  }
}

TermId truth(bool holds) { return term_of(holds ? Head::True : Head::False); }

}  // namespace

TermId Evaluator::calculate(TermId term) {
  const Head head = terms_.head(term);
  const Arguments arguments = terms_.arguments(term);
  if (std::ranges::any_of(arguments, [&](TermId part) { return terms_.is_list(part); })) {
    if (is_listable(head)) return threaded(term);
    if (head != Head::Min && head != Head::Max) return term;
    TermList items;
    for (const TermId argument : arguments) flatten(argument, largest_whole, items);
    return apply(term_of(head), items, terms_.place(term));
  }
  if (head == Head::Plus || head == Head::Times) {
    if (arguments.empty()) return terms_.number(head == Head::Plus ? 0 : 1, terms_.place(term));
    if (arguments.size() == 1) return arguments[0];
  }
  return head == Head::Power && arguments.size() == 2 ? power(term) : folded(term);
}

TermId Evaluator::power(TermId term) {
  const Arguments parts = terms_.arguments(term);
  if (int allowance = 256; is_constant(parts[0], true, allowance)) return folded(term);
  // A whole power is far quicker than any other, and is defined for a negative base.
  const TermId exponent = made_definite(parts[1]);
  const Rational* value = terms_.literal(exponent);
  if (value != nullptr && *value == 0) return terms_.number(1, terms_.place(term));
  return exponent == parts[1] ? term
                              : terms_.call(Head::Power, {parts[0], exponent}, terms_.place(term));
}

TermId Evaluator::threaded(TermId term) {
  const Arguments arguments = terms_.arguments(term);
  const auto first =
      std::ranges::find_if(arguments, [&](TermId part) { return terms_.is_list(part); });
  if (first == arguments.end()) return term;
  TermList results(terms_.arguments(*first).size());
  for (const TermId argument : arguments) {
    if (terms_.is_list(argument) && terms_.arguments(argument).size() != results.size()) {
      terms_.fail(terms_.place(term), "these lists differ in length", "make them alike");
    }
  }
  TermList parts(arguments.size());
  for (std::size_t k = 0; k < results.size(); ++k) {
    std::ranges::transform(arguments, parts.begin(), [&](TermId argument) {
      return terms_.is_list(argument) ? terms_.arguments(argument)[k] : argument;
    });
    results[k] = apply(terms_[term].value, parts, terms_.place(term));
  }
  return terms_.call(Head::List, results, terms_.place(term));
}

std::optional<Rational> Evaluator::folded_value(Head head, Arguments numbers) const {
  const Op op = op_of(head, numbers.size());
  if (op == Op::Constant) return std::nullopt;
  std::optional<Rational> value = *terms_.literal(numbers[0]);
  if (op == Op::Pow && *value == 0 && *terms_.literal(numbers[1]) == 0) return std::nullopt;
  if (arity(op) == 1) return fold(op, *value, *value);
  for (const TermId number : numbers.subspan(1)) {
    if (value) value = fold(op, *value, *terms_.literal(number));
  }
  return value && head == Head::Quotient ? fold(Op::Floor, *value, *value) : value;
}

std::optional<bool> Evaluator::folded_relation(Head head, Arguments sides) const {
  const bool is_mixed = head == Head::Inequality;
  if ((is_mixed && sides.size() % 2 == 0) || (head == Head::Unequal && sides.size() > 2)) {
    return std::nullopt;
  }
  bool holds = true;
  const std::size_t step = is_mixed ? 2 : 1;
  for (std::size_t k = step; k < sides.size(); k += step) {
    const Rational* left = terms_.literal(sides[k - step]);
    const Rational* right = terms_.literal(sides[k]);
    const Head relation = is_mixed ? as_head(sides[k - 1]) : head;
    if (left == nullptr || right == nullptr || !is_relation(relation)) return std::nullopt;
    holds = holds && stands(relation, cmp(*left, *right));
  }
  return holds;
}

/// A number or a truth, if the arguments are those; and otherwise `term`.
TermId Evaluator::folded(TermId term) {
  const Head head = terms_.head(term);
  const Arguments arguments = terms_.arguments(term);
  if (arguments.empty()) return term;
  if (among(head, Head::Less, Head::Inequality)) {
    const std::optional<bool> holds = folded_relation(head, arguments);
    return holds ? truth(*holds) : term;
  }
  if (arguments.size() == 1 && among(as_head(arguments[0]), Head::True, Head::False)) {
    const bool holds = arguments[0] == truth(true);
    if (head == Head::Not) return truth(!holds);
    return head == Head::Boole ? terms_.number(holds ? 1 : 0, terms_.place(term)) : term;
  }
  if (!std::ranges::all_of(arguments,
                           [&](TermId part) { return terms_.kind(part) == Kind::number; })) {
    return term;
  }
  terms_.step(terms_.place(term), arguments.size());
  std::optional<Rational> value = folded_value(head, arguments);
  return value ? terms_.number(std::move(*value), terms_.place(term)) : term;
}

bool Evaluator::is_constant(TermId term, bool may_hold_settings, int& allowance) {
  if (--allowance < 0) return false;
  switch (terms_.kind(term)) {
    case Kind::number: return true;
    case Kind::parameter: return may_hold_settings;
    case Kind::symbol:
      return as_head(term) != Head::other && term != term_of(Head::I) &&
             term != term_of(Head::Infinity);
    case Kind::call:
      return (terms_.head(term) < Head::Element || among(terms_.head(term), Head::And, Head::Or)) &&
             std::ranges::all_of(terms_.arguments(term), [&](TermId part) {
               return is_constant(part, may_hold_settings, allowance);
             });
    default: return false;
  }
}

/// A small constant with its settings' values put in, for where the script's course hangs on it.
TermId Evaluator::made_definite(TermId term) {
  if (int allowance = 256;
      terms_.kind(term) == Kind::number || !is_constant(term, true, allowance)) {
    return term;
  }
  return evaluate(terms_.rewrite(term, [&](TermId part) {
    if (terms_.kind(part) != Kind::parameter) return no_term;
    NamedConstant& setting = settings_[terms_[part].value];
    setting.is_structural = true;
    return setting.value;
  }));
}

long Evaluator::whole(TermId term) {
  const Rational* value = terms_.literal(made_definite(term));
  if (value != nullptr && is_integer(*value) && abs(*value) <= largest_whole) {
    return value->get_num().get_si();
  }
  terms_.fail(terms_.place(term), "this has to be a whole number, of at most a billion",
              "give each name in it a value first");
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
