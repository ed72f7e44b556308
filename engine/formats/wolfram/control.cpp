// The part of `Evaluator` that decides what is evaluated, and how often.

#include <algorithm>

#include "formats/wolfram/evaluator.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {

TermId Evaluator::evaluate_held(TermId term) {
  switch (terms_.head(term)) {
    case Head::CompoundExpression: return evaluate_statements(term);
    case Head::Set:
    case Head::SetDelayed: return evaluate_assignment(term);
    case Head::AddTo:
    case Head::SubtractFrom:
    case Head::TimesBy:
    case Head::AppendTo: return evaluate_update(term);
    case Head::RuleDelayed:
      return terms_.call(Head::RuleDelayed,
                         {evaluate(expect(term, 2, 2)[0]), terms_.arguments(term)[1]},
                         terms_.place(term));
    case Head::Clear:
    case Head::ClearAll:
    case Head::Remove: clear(term); return term_of(Head::Null);
    case Head::Quiet: return evaluate(expect(term, 1, 3)[0]);
    case Head::Table:
    case Head::Sum:
    case Head::Product:
    case Head::Do: expect(term, 2, SIZE_MAX); return iterate(term, 1);
    case Head::With:
    case Head::Module:
    case Head::Block: return evaluate_scope(term);
    case Head::If:
    case Head::Which:
    case Head::Piecewise: return evaluate_cases(term);
    case Head::And:
    case Head::Or: return evaluate_junction(term);
    default: return term;
  }
}

TermId Evaluator::evaluate_statements(TermId term) {
  const Arguments statements = expect(term, 1, SIZE_MAX);
  const bool was_asked = question_ != no_term;
  TermId result = term_of(Head::Null);
  for (const TermId statement : statements) {
    if (statement == term_of(Head::Null) && terms_.kind(result) == Kind::answer) continue;
    result = evaluate(statement);
    if (!was_asked && &statement != &statements.back()) check_statement(statement, result);
  }
  return result;
}

/// Everything from the first condition on the variables is evaluated, though it may not be reached.
TermId Evaluator::evaluate_junction(TermId term) {
  const bool is_and = terms_.head(term) == Head::And;
  const std::size_t first_assignable = first_assignable_;
  TermList open;
  ++calls_;
  for (const TermId argument : terms_.arguments(term)) {
    const TermId value = evaluate(argument);
    if (value == term_of(is_and ? Head::True : Head::False)) continue;
    if (value == term_of(is_and ? Head::False : Head::True)) {
      open = {value};
      break;
    }
    open.push_back(value);
    first_assignable_ = terms_.symbols();
  }
  --calls_;
  first_assignable_ = first_assignable;
  if (open.size() > 1) return terms_.call(terms_.head(term), open, terms_.place(term));
  return open.empty() ? term_of(is_and ? Head::True : Head::False) : open[0];
}

/// Each condition and then its value, and last the value if none holds.
TermList Evaluator::cases_of(TermId term) {
  const Arguments arguments = expect(term, 1, terms_.head(term) == Head::Which ? SIZE_MAX : 3);
  TermList cases(arguments.begin(), arguments.end());
  if (terms_.head(term) == Head::Piecewise) {
    cases.clear();
    for (const TermId pair :
         items_of(terms_.is_list(arguments[0]) ? arguments[0] : evaluate(arguments[0]), term)) {
      const Arguments parts = items_of(terms_.is_list(pair) ? pair : evaluate(pair), term);
      if (parts.size() != 2) {
        terms_.refuse(term, "write it like Piecewise[{{value, condition}}, otherwise]");
      }
      cases.insert(cases.end(), {parts[1], parts[0]});
    }
    cases.push_back(expect(term, 1, 2).size() == 2 ? arguments[1]
                                                   : terms_.number(0, terms_.place(term)));
  }
  if (terms_.head(term) == Head::Which && cases.size() % 2 == 1) {
    terms_.refuse(term, "count its arguments");
  }
  if (cases.size() % 2 == 0) cases.push_back(term_of(Head::Null));
  return cases;
}

/// What is left open becomes Which[condition, value, ..., True, otherwise].
TermId Evaluator::evaluate_cases(TermId term) {
  const TermList cases = cases_of(term);
  const std::size_t first_assignable = first_assignable_;
  const int early = early_;
  TermList open;
  TermId otherwise = cases.back();
  for (std::size_t k = 0; k + 1 < cases.size(); k += 2) {
    ++calls_;
    const TermId condition = made_definite(evaluate(cases[k]));
    --calls_;
    if (condition == term_of(Head::False)) continue;
    if (condition == term_of(Head::True)) {
      otherwise = cases[k + 1];
      break;
    }
    first_assignable_ = terms_.symbols();
    if (terms_.head(term) != Head::Piecewise) early_ = early + 1;
    open.insert(open.end(), {condition, evaluate(cases[k + 1])});
  }
  otherwise = evaluate(otherwise);
  early_ = early;
  first_assignable_ = first_assignable;
  if (open.empty()) return otherwise;
  open.insert(open.end(), {term_of(Head::True), otherwise});
  return terms_.call(Head::Which, open, terms_.place(term));
}

/// The symbols have these values, and no other meaning, for the time being.
TermId Evaluator::with_values(Arguments symbols, Arguments values,
                              const std::function<TermId()>& work) {
  const std::size_t first_assignable = std::exchange(first_assignable_, 0);
  std::vector<Meaning> saved;
  for (std::size_t k = 0; k < symbols.size(); ++k) {
    Meaning& meaning = change(symbols[k], terms_.place(symbols[k]));
    saved.push_back(std::exchange(meaning, {}));
    meaning.value = values[k];
  }
  first_assignable_ = first_assignable;
  const int calls = std::exchange(calls_, 0);
  ++scopes_;
  const TermId result = work();
  --scopes_;
  calls_ = calls;
  first_assignable_ = 0;
  for (std::size_t k = symbols.size(); k-- > 0;) change(symbols[k], {}) = std::move(saved[k]);
  first_assignable_ = first_assignable;
  return result;
}

TermId Evaluator::evaluate_scope(TermId term) {
  const Arguments parts = expect(term, 2, 2);
  TermList names;
  TermList values;
  for (const TermId local : items_of(parts[0], term)) {
    const bool has_value = terms_.head(local) == Head::Set;
    if (!has_value && terms_.head(term) == Head::With) {
      terms_.refuse(term, "give each name a value");
    }
    names.push_back(has_value ? expect(local, 2, 2)[0] : local);
    values.push_back(has_value ? evaluate(terms_.arguments(local)[1]) : no_term);
    if (terms_.kind(names.back()) != Kind::symbol) {
      terms_.refuse(term, "write its names like {a = 1, b}");
    }
  }
  TermId body = parts[1];
  if (terms_.head(term) == Head::Block) {
    return evaluate(with_values(names, values, [&] { return evaluate(body); }));
  }
  if (terms_.head(term) == Head::Module) {
    for (std::size_t k = 0; k < names.size(); ++k) {
      const TermId own = terms_.fresh(names[k]);
      meaning_of(own).value = std::exchange(values[k], own);
    }
  }
  body = terms_.substitute(body, names, values);
  return with_values({}, {}, [&] { return evaluate(body); });
}

/// `ends` are evaluated: the last; the first and the last; or those and a step.
TermList Evaluator::values_of_range(TermId term, Arguments ends) {
  if (ends.empty() || ends.size() > 3) terms_.refuse(term, "write a range like {i, 1, n}");
  const Place place = terms_.place(term);
  const auto rational = [&](TermId end) {
    if (const Rational* value = terms_.literal(made_definite(end))) return *value;
    terms_.fail(terms_.place(end), "the ends and the step of a range have to be rational numbers",
                "give each name in them a value first, and put Pi in the body");
  };
  Rational value = ends.size() == 1 ? 1 : rational(ends[0]);
  const Rational step = ends.size() == 3 ? rational(ends[2]) : 1;
  if (step == 0) terms_.refuse(term, "its step is zero");
  const Rational steps = (rational(ends[ends.size() == 1 ? 0 : 1]) - value) / step;
  if (steps < 0) return {};
  const std::size_t count = mpz_class(std::min<Rational>(steps, 100 * max_steps)).get_ui() + 1;
  terms_.step(place, count);
  TermList values;
  for (; values.size() < count; value += step) values.push_back(terms_.number(value, place));
  return values;
}

TermId Evaluator::iterate(TermId term, std::size_t level) {
  const Arguments arguments = terms_.arguments(term);
  if (level == arguments.size()) return evaluate(arguments[0]);
  const Terms::Descent descent(terms_, terms_.place(term));
  const Arguments range = terms_.is_list(arguments[level]) ? terms_.arguments(arguments[level])
                                                           : arguments.subspan(level, 1);
  const Arguments index = range.first(range.size() > 1 ? 1 : 0);
  TermList ends;
  for (const TermId end : range.subspan(index.size())) ends.push_back(evaluate(end));
  const bool is_listed = ends.size() == 1 && !index.empty() && terms_.is_list(ends[0]);
  TermList values =
      is_listed ? TermList(terms_.arguments(ends[0]).begin(), terms_.arguments(ends[0]).end())
                : values_of_range(term, ends);
  for (TermId& value : values) {
    value = with_values(index, {&value, 1}, [&] { return iterate(term, level + 1); });
    if (terms_.head(term) == Head::Do) check_statement(term, value);
  }
  if (terms_.head(term) == Head::Do) return term_of(Head::Null);
  const Head gather = terms_.head(term) == Head::Sum ? Head::Plus : Head::Times;
  return apply(term_of(terms_.head(term) == Head::Table ? Head::List : gather), values,
               terms_.place(term));
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
