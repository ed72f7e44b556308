#include "formats/wolfram/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {

void Evaluator::run(TermId statement) {
  const bool is_compound = terms_.head(statement) == Head::CompoundExpression;
  for (TermId part : is_compound ? terms_.arguments(statement) : Arguments(&statement, 1)) {
    // A notebook puts In[1]:= before a cell.
    const bool is_labelled =
        terms_.head(part) == Head::SetDelayed && terms_.head(expect(part, 2, 2)[0]) == Head::In;
    if (is_labelled) part = terms_.arguments(part)[1];
    if (part != term_of(Head::Null)) check_statement(part, evaluate(part));
  }
}

/// What is not understood may have been meant to change something.
void Evaluator::check_statement(TermId statement, TermId result) {
  const Place place = terms_.place(statement);
  if (question_ != no_term) {
    if (terms_.kind(result) == Kind::answer || terms_.head(statement) == Head::Print) return;
    terms_.fail(place,
                fmt::format("the script has to end in its call of {}", terms_.described(question_)),
                "leave out what is done with the answer; give a constant another value with --set");
  }
  const Head head = terms_.head(statement);
  if (result == term_of(Head::Null) || head == Head::Set ||
      among(head, Head::AddTo, Head::AppendTo)) {
    return;
  }
  if (terms_.kind(result) == Kind::call && terms_.head(result) == Head::other) {
    terms_.fail(terms_.place(result),
                fmt::format("'{}' is not supported", terms_.described(result)),
                "remove this statement, if the problem does not need it");
  }
  if (among(head, Head::Sin, Head::Element) || among(head, Head::And, Head::Or)) {
    terms_.builder().note(place.offset,
                          "this statement has no effect; a formula goes on past the end of a line "
                          "only inside brackets, or after an operator");
  }
}

/// A built-in function that is not known here may do anything, even where its value is not used.
void Evaluator::refuse_unknown_functions(const std::function<bool(std::string_view)>& is_variable) {
  for (const TermId call : unknown_calls_) {
    const TermId symbol = terms_[call].value;
    const Meaning& meaning = meaning_of(symbol);
    if (meaning.is_users || is_variable(terms_.name(symbol))) continue;
    terms_.fail(terms_.place(call), fmt::format("'{}' is not supported", terms_.described(call)),
                "write its result out, or remove it if the problem does not need it");
  }
}

Evaluator::Arguments Evaluator::expect(TermId term, std::size_t fewest, std::size_t most) {
  const Arguments arguments = terms_.arguments(term);
  if (arguments.size() < fewest || arguments.size() > most) {
    terms_.refuse(term, "count its arguments");
  }
  return arguments;
}

TermId Evaluator::settled(TermId term) {
  if (terms_.kind(term) != Kind::call) return term;
  if (memories_.size() <= term) memories_.resize(terms_.size() + terms_.size() / 8);
  memories_[term] = {era_, term};
  return term;
}

/// A result stays as it is until a symbol that it holds, or was revised by, changes.
TermId Evaluator::evaluate(TermId term) {
  if (terms_.kind(term) == Kind::symbol) return evaluate_symbol(term);
  if (terms_.kind(term) != Kind::call) return term;
  const Memory memory = term < memories_.size() ? memories_[term] : Memory{};
  if (memory.era == era_) return memory.result;
  const Terms::Descent descent(terms_, terms_.place(term));
  if (memory.era == 0) return settled(evaluate_call(term));
  const std::uint32_t era = era_;
  ++revisions_;
  const TermId result = settled(evaluate_call(term));
  --revisions_;
  if (era == era_) memories_[term] = {era, result};
  return result;
}

TermId Evaluator::evaluate_symbol(TermId symbol) {
  if (symbol == term_of(Head::Nothing) || symbol == term_of(Head::Sequence)) {
    terms_.fail(terms_.place(symbol), fmt::format("'{}' is not supported", terms_.name(symbol)),
                "use Join or Flatten");
  }
  if (as_head(symbol) != Head::other) return symbol;
  const Meaning& meaning = meaning_of(symbol);
  if (meaning.value == no_term || meaning.value == symbol) {
    remember(symbol);
    return symbol;
  }
  const Terms::Descent descent(terms_, terms_.place(symbol));
  return evaluate(meaning.value);
}

TermId Evaluator::evaluate_call(TermId term) {
  const Term written = terms_[term];
  const bool names_function = terms_.kind(written.value) == Kind::symbol &&
                              as_head(written.value) == Head::other &&
                              meaning_of(written.value).value == no_term;
  const TermId head = names_function ? written.value : evaluate(written.value);
  const Arguments arguments = terms_.arguments(term);
  TermList changed;
  const int depth = as_head(head) >= Head::N && as_head(head) < Head::NMinimize ? 0 : 1;
  calls_ += depth;
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    if (holds_arguments(as_head(head)) && terms_.head(arguments[k]) != Head::Evaluate) continue;
    const TermId value = evaluate(arguments[k]);
    if (value == arguments[k]) continue;
    if (changed.empty()) changed.assign(arguments.begin(), arguments.end());
    changed[k] = value;
  }
  calls_ -= depth;
  if (head != written.value || !changed.empty()) {
    term = terms_.call(head, changed.empty() ? arguments : changed, written.place);
  }
  if (holds_arguments(as_head(head))) return evaluate_held(term);
  if (terms_.head(head) == Head::Function) return apply_function(head, term);
  return as_head(head) == Head::other || head == term_of(Head::Subscript) ? apply_definition(term)
                                                                          : apply_builtin(term);
}

TermId Evaluator::apply(TermId head, Arguments arguments, Place place) {
  return evaluate(terms_.call(head, arguments, place));
}

TermId Evaluator::call(Head head, std::initializer_list<TermId> arguments, Place place) {
  return apply(term_of(head), arguments, place);
}

TermId Evaluator::apply_builtin(TermId term) {
  const Head head = terms_.head(term);
  if (head <= Head::Element) return calculate(term);
  if (is_solver(head)) return ask(term);
  if (head >= Head::Rule) return term;

  const Arguments arguments = terms_.arguments(term);
  const auto is_answer = [&](TermId part) { return terms_.kind(part) == Kind::answer; };
  if (const auto answer = std::ranges::find_if(arguments, is_answer); answer != arguments.end()) {
    return *answer;
  }
  if (head == Head::ReplaceAll) return replace_all(term);
  if (head <= Head::Tr) return apply_to_matrices(term);
  if (head <= Head::Range) return apply_to_lists(term);
  if (head <= Head::Apply) return apply_over_lists(term);
  if (head <= Head::TrigReduce) return expect(term, 1, head == Head::N ? 2 : 1)[0];
  return head >= Head::Print ? term_of(Head::Null) : term;
}

TermId Evaluator::apply_function(TermId function, TermId term) {
  const Arguments parts = expect(function, 1, 2);
  const Arguments arguments = terms_.arguments(term);
  const auto require_argument = [&](bool is_there) {
    if (!is_there) {
      terms_.fail(terms_.place(function), "this function is given too few arguments", "count them");
    }
  };
  TermId body = no_term;
  if (parts.size() == 2) {
    const Arguments names = items_of(parts[0], function);
    require_argument(names.size() <= arguments.size());
    body = terms_.substitute(parts[1], names, arguments);
  } else {
    body = terms_.rewrite(parts[0], [&](TermId part) {
      if (terms_.head(part) == Head::Function && terms_.arguments(part).size() == 1) return part;
      if (terms_.head(part) != Head::Slot) return no_term;
      const Rational* position = terms_.literal(expect(part, 1, 1)[0]);
      require_argument(position != nullptr && is_integer(*position) && *position >= 1 &&
                       *position <= arguments.size());
      return arguments[position->get_num().get_ui() - 1];
    });
  }
  return with_values({}, {}, [&] { return evaluate(body); });
}

TermId Evaluator::ask(TermId term) {
  if (question_ != no_term || first_assignable_ > 0) {
    terms_.fail(terms_.place(term), "a solver is called more than once, or under a condition",
                "keep one call; give a constant other values with --set");
  }
  question_ = term;
  return terms_.atom(Kind::answer, 0, terms_.place(term));
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
