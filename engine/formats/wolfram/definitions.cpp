// The part of `Evaluator` that keeps what symbols mean, and matches patterns.

#include <fmt/format.h>

#include <algorithm>

#include "formats/wolfram/evaluator.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {
namespace {

/// To assign to one of these changes another symbol.
constexpr auto properties =
    std::to_array<std::string_view>({"Attributes", "Options", "Default", "DownValues", "OwnValues",
                                     "UpValues", "SubValues", "Derivative"});

}  // namespace

Evaluator::Meaning& Evaluator::meaning_of(TermId symbol) {
  const std::size_t number = terms_[symbol].value;
  if (number >= meanings_.size()) {
    meanings_.resize(terms_.symbols());
    remembered_.resize(terms_.symbols());
  }
  if (revisions_ > 0) remember(symbol);
  if (early_ > 0) meanings_[number].was_read_early = true;
  return meanings_[number];
}

void Evaluator::remember(TermId symbol) { remembered_[terms_[symbol].value] = true; }

Evaluator::Meaning& Evaluator::change(TermId symbol, Place place) {
  if (terms_.kind(symbol) != Kind::symbol ||
      (as_head(symbol) != Head::other && symbol != term_of(Head::Subscript))) {
    terms_.fail(place, fmt::format("'{}' cannot be given a value", terms_.described(symbol)),
                "write == to compare; or, if Wolfram Language keeps this name, choose another");
  }
  if (terms_[symbol].value < first_assignable_) {
    terms_.fail(place, "an assignment under a condition on the variables is not supported",
                "write it as x = If[...]");
  }
  Meaning& meaning = meaning_of(symbol);
  if (remembered_[terms_[symbol].value]) ++era_;
  return meaning;
}

Evaluator::Meaning& Evaluator::reassign(TermId symbol, Place place) {
  Meaning& meaning = change(symbol, place);
  const bool has_meaning = meaning.value != no_term || !meaning.rules.empty();
  if (early_ == 0 && meaning.was_read_early && has_meaning) {
    terms_.fail(place,
                fmt::format("'{}' changes after an If or a NumericQ function has used it",
                            terms_.described(symbol)),
                "give the new value another name");
  }
  meaning.was_read_early = false;
  return meaning;
}

TermId Evaluator::as_setting(TermId symbol, TermId value) {
  int allowance = 64;
  const bool is_number = terms_.kind(value) == Kind::symbol
                             ? among(as_head(value), Head::Pi, Head::GoldenRatio)
                             : terms_.literal(value) != nullptr || is_numeric(terms_.head(value));
  if (scopes_ > 0 || !is_number || !is_constant(value, false, allowance)) return value;
  if (const auto given = structure_.find(terms_.name(symbol)); given != structure_.end()) {
    value = terms_.number(given->second, terms_.place(value));
  }
  settings_.push_back({symbol, value, structure_.contains(terms_.name(symbol))});
  return terms_.atom(Kind::parameter, settings_.size() - 1, terms_.place(value));
}

void Evaluator::assign(TermId target, TermId value, Place place) {
  const Terms::Descent descent(terms_, place);
  if (terms_.is_list(target)) {
    const Arguments targets = terms_.arguments(target);
    if (terms_.kind(value) == Kind::answer) {
      value = terms_.call(Head::List, TermList(targets.size(), value), place);
    }
    if (!terms_.is_list(value) || terms_.arguments(value).size() != targets.size()) {
      terms_.fail(place, "these lists differ in length", "make them alike");
    }
    for (std::size_t k = 0; k < targets.size(); ++k) {
      assign(targets[k], terms_.arguments(value)[k], place);
    }
  } else if (terms_.kind(target) == Kind::call) {
    define(target, value, place);
  } else {
    Meaning& meaning = reassign(target, place);
    meaning.value = as_setting(target, value);
  }
}

TermId Evaluator::evaluate_assignment(TermId term) {
  const Arguments sides = expect(term, 2, 2);
  const Place place = terms_.place(term);
  if (calls_ > 0) {
    terms_.fail(place, "an assignment inside a formula or a list", "write == to compare");
  }
  if (terms_.head(term) == Head::Set) {
    const TermId value = evaluate(sides[1]);
    assign(sides[0], value, place);
    return value;
  }
  if (terms_.kind(sides[0]) == Kind::call) {
    define(sides[0], sides[1], place);
  } else {
    reassign(sides[0], place).value = sides[1];
  }
  return term_of(Head::Null);
}

TermId Evaluator::evaluate_update(TermId term) {
  const Arguments sides = expect(term, 2, 2);
  constexpr std::array operations{Head::Plus, Head::Subtract, Head::Times, Head::Append};
  const Head operation = operations.at(terms_[term].value - term_of(Head::AddTo));
  const TermId value = terms_.call(operation, sides, terms_.place(term));
  return evaluate_assignment(terms_.call(Head::Set, {sides[0], value}, terms_.place(term)));
}

/// With its arguments evaluated, and its settings put in.
TermId Evaluator::with_definite_arguments(TermId term) {
  const auto is_number = [&](TermId part) { return terms_.kind(part) == Kind::number; };
  if (std::ranges::all_of(terms_.arguments(term), is_number)) return term;
  TermList parts;
  for (const TermId argument : terms_.arguments(term)) {
    parts.push_back(made_definite(evaluate(argument)));
  }
  const bool is_same = std::ranges::equal(parts, terms_.arguments(term));
  return is_same ? term : terms_.call(terms_[term].value, parts, terms_.place(term));
}

void Evaluator::define(TermId target, TermId body, Place place) {
  const TermId symbol = terms_[target].value;
  Meaning& meaning = reassign(symbol, place);
  meaning.is_users = true;
  if (std::ranges::count(properties, terms_.name(symbol)) > 0) {
    terms_.refuse(target, "write the problem without it");
  }
  if (meaning.value != no_term) {
    terms_.fail(
        place,
        fmt::format("'{}' has a value, so it cannot be a function", terms_.described(symbol)),
        "rename one of the two");
  }
  target = with_definite_arguments(target);
  if (std::string name = terms_.variable_name(target); !name.empty()) {
    meaning.cases[std::move(name)] = body;
    return;
  }
  terms_.rewrite(target, [&](TermId part) {
    const Head head = terms_.head(part);
    const bool is_typed =
        head == Head::Pattern && among(as_head(expect(part, 2, 2)[1]), Head::Integer, Head::Real);
    meaning.has_numeric_test = meaning.has_numeric_test || head == Head::PatternTest || is_typed;
    if (terms_.kind(part) == Kind::call && head < Head::Pattern) {
      terms_.refuse(target, "define it like f[x_, y_] := ...");
    }
    return no_term;
  });
  // It goes before the first rule that covers it, or in its place if the two are alike.
  const auto covers = [&](TermId pattern, TermId other) {
    Bindings unused;
    return match(pattern, other, unused);
  };
  const auto wider = std::ranges::find_if(
      meaning.rules, [&](const Rule& rule) { return covers(rule.pattern, target); });
  if (wider != meaning.rules.end() && covers(target, wider->pattern)) {
    *wider = {target, body};
  } else {
    meaning.rules.insert(wider, {target, body});
  }
}

void Evaluator::clear(TermId term) {
  for (const TermId argument : terms_.arguments(term)) {
    const Place place = terms_.place(argument);
    if (terms_.kind(argument) != Kind::string) {
      reassign(argument, terms_.place(term)) = {};
    } else if (terms_.source().text().substr(place.offset, place.length) == "\"Global`*\"" &&
               first_assignable_ == 0) {
      terms_.step(place, meanings_.size());
      for (Meaning& meaning : meanings_) meaning = {.is_users = meaning.is_users};
      ++era_;
    } else {
      terms_.refuse(term, "list the symbols, or write \"Global`*\"");
    }
  }
}

/// Wolfram Language simplifies a formula before it matches it, and may wait for a variable's value.
void Evaluator::require_plain_arguments(TermId term, const Meaning& meaning) {
  for (const TermId argument : terms_.arguments(term)) {
    const bool is_number = terms_.kind(argument) == Kind::number;
    if (is_number || !(meaning.has_numeric_test || is_numeric(terms_.head(argument)))) continue;
    terms_.refuse(term, "which of its definitions applies is not plain; use Piecewise");
  }
}

/// A function of numbers sees stand-ins, lest it take a variable for a name of its own.
TermId Evaluator::apply_rule(const Rule& rule, Bindings bindings, bool is_numeric) {
  Bindings hidden;
  for (std::size_t k = 0; is_numeric && k < bindings.names.size(); ++k) {
    int allowance = 256;
    if (terms_.is_list(bindings.values[k]) || is_constant(bindings.values[k], true, allowance)) {
      continue;
    }
    hidden.names.push_back(terms_.fresh(bindings.names[k]));
    hidden.values.push_back(std::exchange(bindings.values[k], hidden.names.back()));
  }
  const TermId body = terms_.substitute(rule.body, bindings.names, bindings.values);
  const int early = std::exchange(early_, early_ + (hidden.names.empty() ? 0 : 1));
  const TermId result = with_values({}, {}, [&] { return evaluate(body); });
  early_ = early;
  return hidden.names.empty() ? result
                              : evaluate(terms_.substitute(result, hidden.names, hidden.values));
}

TermId Evaluator::apply_definition(TermId term) {
  const TermId symbol = terms_[term].value;
  if (terms_.kind(symbol) != Kind::symbol) return with_definite_arguments(term);
  Meaning& meaning = meaning_of(symbol);
  const std::size_t definitions = meaning.cases.size() + meaning.rules.size();
  if (definitions != 1 || meaning.rules.empty()) term = with_definite_arguments(term);
  if (const auto found = meaning.cases.empty() ? meaning.cases.end()
                                               : meaning.cases.find(terms_.variable_name(term));
      found != meaning.cases.end()) {
    return with_values({}, {}, [&, body = found->second] { return evaluate(body); });
  }
  if (definitions > 1) require_plain_arguments(term, meaning);
  for (const Rule rule : meaning.rules) {
    if (Bindings bindings; match(rule.pattern, term, bindings)) {
      return apply_rule(rule, std::move(bindings), meaning.has_numeric_test);
    }
  }
  remember(symbol);
  const std::string_view name = terms_.name(symbol);
  const bool may_be_built_in =
      name.size() > 2 && name[0] >= 'A' && name[0] <= 'Z' && as_head(symbol) == Head::other;
  if (may_be_built_in && !std::exchange(meaning.is_listed_unknown, true)) {
    unknown_calls_.push_back(term);
  }
  return with_definite_arguments(term);
}

/// A formula passes for a number, since a solver tries it only at numbers.
bool Evaluator::match_blank(TermId pattern, TermId term, Bindings& bindings) {
  const Arguments parts = expect(pattern, 2, 2);
  if (terms_.kind(parts[0]) != Kind::symbol) terms_.refuse(pattern, "give it a name of its own");
  const Head wanted = as_head(parts[1]);
  bool suits = wanted == Head::Null;
  if (terms_.head(term) == Head::Pattern) {
    suits = suits || expect(term, 2, 2)[1] == parts[1];
  } else if (wanted == Head::Integer) {
    const Rational* value = terms_.literal(made_definite(term));
    suits = value != nullptr && is_integer(*value);
  } else if (wanted == Head::List || wanted == Head::Real) {
    suits = terms_.is_list(term) == (wanted == Head::List);
  } else if (!suits) {
    terms_.refuse(pattern, "write x_, x_?NumericQ, x_Integer or x_List");
  }
  if (!suits || parts[0] == term_of(Head::Null)) return suits;
  if (const auto known = std::ranges::find(bindings.names, parts[0]);
      known != bindings.names.end()) {
    return terms_.alike(bindings.values[known - bindings.names.begin()], term);
  }
  bindings.names.push_back(parts[0]);
  bindings.values.push_back(term);
  return true;
}

bool Evaluator::match(TermId pattern, TermId term, Bindings& bindings) {
  const Terms::Descent descent(terms_, terms_.place(pattern));
  if (terms_.head(pattern) == Head::Pattern) return match_blank(pattern, term, bindings);
  if (terms_.head(pattern) == Head::PatternTest) {
    const Arguments parts = expect(pattern, 2, 2);
    if (!among(as_head(parts[1]), Head::NumericQ, Head::NumberQ)) {
      terms_.refuse(pattern, "the only tests are NumericQ and NumberQ");
    }
    return !terms_.is_list(term) && terms_.head(term) != Head::Pattern &&
           match(parts[0], term, bindings);
  }
  if (terms_.kind(pattern) != Kind::call) {
    return terms_.alike(pattern, terms_.literal(pattern) != nullptr ? made_definite(term) : term);
  }
  const Arguments patterns = terms_.arguments(pattern);
  if (terms_.kind(term) != Kind::call || terms_.arguments(term).size() != patterns.size() ||
      !match(terms_[pattern].value, terms_[term].value, bindings)) {
    return false;
  }
  for (std::size_t k = 0; k < patterns.size(); ++k) {
    if (!match(patterns[k], terms_.arguments(term)[k], bindings)) return false;
  }
  return true;
}

/// What else a rule would match hangs on how Wolfram Language arranges a formula.
TermId Evaluator::replace_all(TermId term) {
  const Arguments sides = expect(term, 2, 2);
  tsl::robin_map<std::string, TermId> images;
  for (const TermId rule :
       terms_.is_list(sides[1]) ? terms_.arguments(sides[1]) : sides.subspan(1)) {
    const bool is_rule = among(terms_.head(rule), Head::RuleDelayed, Head::Rule) &&
                         terms_.arguments(rule).size() == 2;
    std::string name = is_rule ? terms_.variable_name(terms_.arguments(rule)[0]) : "";
    if (name.empty()) {
      terms_.fail(terms_.place(rule), "this is not a rule that /. can use",
                  "replace names that have no value, like {a -> 1, x[2] -> y}");
    }
    if (const Term target = terms_[terms_.arguments(rule)[0]];
        target.kind == Kind::call && terms_.kind(target.value) == Kind::symbol) {
      meaning_of(target.value).is_users = true;
    }
    images.emplace(std::move(name), terms_.arguments(rule)[1]);
  }
  return evaluate(terms_.rewrite(sides[0], [&](TermId part) {
    const Head head = terms_.head(part);
    if (head != Head::other && head != Head::Subscript) return no_term;
    const auto found = images.find(terms_.variable_name(part));
    return found == images.end() ? no_term : found->second;
  }));
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
