#pragma once

#include <functional>

#include "formats/wolfram/terms.hpp"

namespace gavel::wolfram {

/// A constant that the script gives a name, and that `--set` may replace.
struct NamedConstant {
  TermId symbol = no_term;
  TermId value = no_term;
  bool is_structural = false;
};

/// Evaluates terms as Wolfram Language does, as far as to leave formulas in the variables. It does
/// no algebra. Everything here throws `InputError` and `OutOfTime`.
class Evaluator {
 public:
  Evaluator(Terms& terms, const Structure& structure) : terms_(terms), structure_(structure) {}

  void run(TermId statement);
  /// The call of a solver, with its arguments evaluated; or `no_term`.
  [[nodiscard]] TermId question() const { return question_; }
  /// `is_variable` is asked of the `x` of an `x[1]`.
  void refuse_unknown_functions(const std::function<bool(std::string_view)>& is_variable);
  [[nodiscard]] const std::vector<NamedConstant>& settings() const { return settings_; }

 private:
  using Arguments = std::span<const TermId>;

  struct Rule {
    TermId pattern = no_term;
    TermId body = no_term;
  };

  struct Meaning {
    TermId value = no_term;
    std::vector<Rule> rules{};  ///< With patterns, the more particular first.
    tsl::robin_map<std::string, TermId> cases{};
    bool has_numeric_test = false;
    bool is_users = false;  ///< The script defines it, or replaces it by a rule.
    bool is_listed_unknown = false;
    bool was_read_early = false;
  };

  /// What a result came to when it was last looked at.
  struct Memory {
    std::uint32_t era = 0;
    TermId result = no_term;
  };

  struct Bindings {
    TermList names;
    TermList values;
  };

  // evaluator.cpp
  TermId evaluate(TermId term);
  TermId evaluate_symbol(TermId symbol);
  TermId evaluate_call(TermId term);
  TermId call(Head head, std::initializer_list<TermId> arguments, Place place);
  TermId apply(TermId head, Arguments arguments, Place place);
  TermId apply_builtin(TermId term);
  TermId apply_function(TermId function, TermId term);
  TermId ask(TermId term);
  TermId settled(TermId term);
  void check_statement(TermId statement, TermId result);
  Arguments expect(TermId term, std::size_t fewest, std::size_t most);

  // arithmetic.cpp
  TermId calculate(TermId term);
  TermId power(TermId term);
  TermId threaded(TermId term);
  TermId folded(TermId term);
  [[nodiscard]] std::optional<Rational> folded_value(Head head, Arguments numbers) const;
  [[nodiscard]] std::optional<bool> folded_relation(Head head, Arguments sides) const;
  TermId made_definite(TermId term);
  bool is_constant(TermId term, bool may_hold_settings, int& allowance);
  long whole(TermId term);

  // definitions.cpp
  Meaning& meaning_of(TermId symbol);
  void remember(TermId symbol);
  Meaning& change(TermId symbol, Place place);
  void assign(TermId target, TermId value, Place place);
  TermId evaluate_assignment(TermId term);
  TermId evaluate_update(TermId term);
  Meaning& reassign(TermId symbol, Place place);
  TermId as_setting(TermId symbol, TermId value);
  TermId with_definite_arguments(TermId term);
  void define(TermId target, TermId body, Place place);
  void clear(TermId term);
  TermId apply_definition(TermId term);
  TermId apply_rule(const Rule& rule, Bindings bindings, bool is_numeric);
  void require_plain_arguments(TermId term, const Meaning& meaning);
  bool match(TermId pattern, TermId term, Bindings& bindings);
  bool match_blank(TermId pattern, TermId term, Bindings& bindings);
  TermId replace_all(TermId term);

  // control.cpp
  TermId evaluate_held(TermId term);
  TermId evaluate_statements(TermId term);
  TermId evaluate_junction(TermId term);
  TermList cases_of(TermId term);
  TermId evaluate_cases(TermId term);
  TermId evaluate_scope(TermId term);
  TermId iterate(TermId term, std::size_t level);
  TermList values_of_range(TermId term, Arguments ends);
  TermId with_values(Arguments symbols, Arguments values, const std::function<TermId()>& work);

  // lists.cpp
  TermId apply_to_lists(TermId term);
  TermId apply_over_lists(TermId term);
  Arguments items_of(TermId list, TermId term);
  TermId part(TermId list, Arguments indices, TermId term);
  void flatten(TermId list, long levels, TermList& items);
  TermId array(TermId term, Arguments sizes, TermList& indices);

  // matrices.cpp
  TermId apply_to_matrices(TermId term);
  TermId dot(TermId a, TermId b, TermId term);
  TermId transposed(TermId matrix, TermId term);
  TermId norm(TermId term);
  TermId determinant(Arguments rows, TermId term);
  TermId cross(TermId term);
  TermId diagonal(Arguments entries, Place place);

  Terms& terms_;
  const Structure& structure_;
  std::deque<Meaning> meanings_;  // By symbol.
  std::vector<Memory> memories_;  // By term.
  /// By symbol: whether some memory hangs on it, so that a change to it begins a new era.
  std::vector<bool> remembered_;
  std::uint32_t era_ = 1;
  int early_ = 0;  // What is being evaluated now, though the language would wait for numbers.
  TermList unknown_calls_;
  int revisions_ = 0;  // Results that are being evaluated again.
  std::vector<NamedConstant> settings_;
  int scopes_ = 0;
  int calls_ = 0;  // Whose arguments are being evaluated, within the innermost scope.
  /// Under a condition on the variables, only symbols from this one on may be assigned.
  std::size_t first_assignable_ = 0;
  TermId question_ = no_term;
};

}  // namespace gavel::wolfram
