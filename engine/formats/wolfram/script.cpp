#include "formats/wolfram/script.hpp"

#include <fmt/format.h>
#include <tsl/robin_set.h>

#include <algorithm>

#include "formats/wolfram/formulas.hpp"
#include "formats/wolfram/parser.hpp"
#include "support/text.hpp"
#include "verify/rigorous.hpp"

namespace gavel::wolfram {
namespace {

/// Options that only say how to solve.
constexpr auto advice = std::to_array<std::string_view>(
    {"Method", "MaxIterations", "AccuracyGoal", "PrecisionGoal", "WorkingPrecision", "Tolerance",
     "EvaluationMonitor", "StepMonitor", "Gradient", "Compiled", "RandomSeeding",
     "PerformanceGoal"});

/// Reads the arguments of a solver.
class QuestionReader {
 public:
  QuestionReader(Terms& terms, Evaluator& evaluator, const Deadline& deadline)
      : terms_(terms),
        builder_(terms.builder()),
        deadline_(deadline),
        evaluator_(evaluator),
        formulas_(terms, evaluator.settings()),
        question_(evaluator.question()),
        solver_(terms.head(question_)) {}

  Model read(const std::shared_ptr<const Source>& source) {
    const std::span arguments = terms_.arguments(question_);
    if (arguments.size() < 2) {
      terms_.refuse(question_, "it needs a problem, and then the variables");
    }
    std::size_t first_option = 2;
    const auto is_specification = [&](TermId term) {
      return terms_.is_list(term) && !terms_.arguments(term).empty() &&
             !is_rule(terms_.arguments(term)[0]);
    };
    while (is_local() && first_option < arguments.size() &&
           is_specification(arguments[first_option])) {
      ++first_option;
    }
    for (const TermId variables : arguments.subspan(1, first_option - 1)) add_variables(variables);
    evaluator_.refuse_unknown_functions([&](std::string_view stem) {
      return std::ranges::any_of(builder_.model().variables,
                                 [start = std::string(stem) + '['](const Variable& variable) {
                                   return variable.name.starts_with(start);
                                 });
    });
    formulas_.add_parameters(source);
    is_complex_.assign(builder_.model().variables.size(), solver_ == Head::FindInstance);
    for (const TermId argument : arguments.subspan(first_option)) read_option(argument);
    for (const TermId specification : starts_) read_start(specification);

    std::span<const TermId> parts = arguments.first(1);
    if (solver_ != Head::FindInstance) {
      if (terms_.is_list(parts[0]) && !terms_.arguments(parts[0]).empty()) {
        parts = terms_.arguments(parts[0]);
      }
      builder_.model().set_objective(formulas_.number(parts[0]), solver_ >= Head::FindMaximum);
      parts = parts.subspan(1);
    }
    conditions_.insert(conditions_.end(), parts.begin(), parts.end());
    add_constraints();
    if (const auto first = std::ranges::find(is_complex_, true); first != is_complex_.end()) {
      builder_.note(
          terms_.place(question_).offset,
          fmt::format(
              "FindInstance lets '{}' be complex, so only a real solution can be shown; add Reals",
              builder_.model().variables[first - is_complex_.begin()].name));
    }
    return std::move(builder_).finish(is_complex_);
  }

 private:
  /// Calls `splits` on each root in order, and on the parts of any for which it returns true.
  void for_each_part(std::span<const TermId> roots, const std::function<bool(TermId)>& splits) {
    for (TermList pending(roots.rbegin(), roots.rend()); !pending.empty();) {
      const TermId term = pending.back();
      pending.pop_back();
      terms_.step(terms_.place(term));
      if (splits(term)) {
        pending.insert(pending.end(), terms_.arguments(term).rbegin(),
                       terms_.arguments(term).rend());
      }
    }
  }

  [[nodiscard]] bool is_local() const {
    return among(solver_, Head::FindMinimum, Head::FindMaximum);
  }
  [[nodiscard]] bool is_rule(TermId term) const {
    return among(terms_.head(term), Head::RuleDelayed, Head::Rule) &&
           terms_.arguments(term).size() == 2;
  }

  void add_variable(TermId term) {
    const Place place = terms_.place(term);
    const std::string name = terms_.variable_name(term);
    if (name.empty()) {
      terms_.fail(
          terms_.place(terms_.arguments(question_)[1]),
          terms_.kind(term) == Kind::symbol
              ? fmt::format("'{}' cannot be a variable", terms_.name(term))
              : "one of these is not a variable",
          "use names like x, x[1] or Subscript[x, 1], which have no value and are not built in");
    }
    builder_.add_variable(name, false, {place.offset, place.length});
  }

  void add_variables(TermId variables) {
    for_each_part({&variables, 1}, [&](TermId term) {
      const std::span parts = terms_.arguments(term);
      if (terms_.head(term) == Head::Element) {
        for (const TermId member : formulas_.members(term)) add_variable(member);
        conditions_.push_back(term);
      } else if (!terms_.is_list(term)) {
        add_variable(term);
      } else if (parts.size() > 1 && is_number(parts[1]) && (is_local() || term != variables)) {
        add_variable(parts[0]);
        starts_.push_back(term);
      } else {
        return true;
      }
      return false;
    });
  }

  [[nodiscard]] bool is_number(TermId term) const {
    return terms_.kind(term) == Kind::number || terms_.kind(term) == Kind::parameter ||
           is_numeric(terms_.head(term)) || among(as_head(term), Head::Pi, Head::GoldenRatio);
  }

  /// {x, start}, or {x, from, to}, which only tells a solver where to begin.
  void read_start(TermId specification) {
    const std::span parts = terms_.arguments(specification);
    const Place place = terms_.place(specification);
    double sum = 0;
    for (const TermId part : parts.subspan(1)) {
      const NodeId node = formulas_.number(part);
      sum += builder_.graph()[node].varies ? undefined
                                           : constant_value(builder_.graph(), node, deadline_);
    }
    if (parts.size() > 3 || !std::isfinite(sum)) {
      terms_.fail(place, "this form of a variable is not supported",
                  "write x or {x, start}, and its bounds as constraints");
    }
    builder_.variable(formulas_.variable(parts[0])).start =
        sum / static_cast<double>(parts.size() - 1);
    if (parts.size() == 3) {
      builder_.note(place.offset, "these numbers say where to start, and are not bounds");
    }
  }

  void read_option(TermId option) {
    for_each_part({&option, 1}, [&](TermId term) {
      const Place place = terms_.place(term);
      if (is_rule(term)) {
        const TermId name = terms_.arguments(term)[0];
        if (std::ranges::count(advice, terms_.described(name)) == 0) {
          terms_.fail(place, fmt::format("the option {} is not supported", terms_.described(name)),
                      "it may change the problem, so remove it");
        }
        builder_.note(place.offset, fmt::format("the option {} is ignored",
                                                terms_.described(terms_.arguments(term)[0])));
      } else if (solver_ == Head::FindInstance && is_number(term)) {
        builder_.note(place.offset, "one instance is looked for");
      } else if (!terms_.is_list(term)) {
        for (std::size_t k = 0; k < is_complex_.size(); ++k) {
          const NodeId node = builder_.graph().leaf(Op::Variable, k);
          restrict_to(term, node);
          builder_.require(formulas_.sign_in(term, node));
        }
      }
      return terms_.is_list(term);
    });
  }

  void restrict_to(TermId domain, NodeId variable) {
    if (is_whole_domain(domain)) builder_.variable(variable).integer = true;
    is_complex_[builder_.graph()[variable].index()] = false;
  }

  /// Wolfram Language takes what stands algebraically in an inequality to be real.
  void take_as_real(TermId inequality) {
    for_each_part(terms_.arguments(inequality), [&](TermId term) {
      const Head head = terms_.head(term);
      if (head == Head::other || head == Head::Subscript) {
        if (const NodeId node = formulas_.variable(term); node != no_node) {
          restrict_to(term_of(Head::Reals), node);
        }
      }
      const bool is_root_or_power = head == Head::Power && terms_.arguments(term).size() == 2 &&
                                    terms_.literal(terms_.arguments(term)[1]) != nullptr;
      return (is_root_or_power || among(head, Head::Minus, Head::Divide)) &&
             visited_.insert(term).second;
    });
  }

  void add_constraints() {
    TermList conjuncts;
    for_each_part(conditions_, [&](TermId term) {
      const bool splits = terms_.is_list(term) || terms_.head(term) == Head::And;
      if (!splits) conjuncts.push_back(term);
      return splits;
    });
    for (const TermId term : conjuncts) {
      if (terms_.head(term) != Head::Element) continue;
      for (const TermId member : formulas_.members(term)) {
        if (const NodeId node = formulas_.variable(member); node != no_node) {
          restrict_to(terms_.arguments(term)[1], node);
        }
      }
    }
    const bool has_complex = std::ranges::count(is_complex_, true) > 0;
    for (const TermId term : conjuncts) {
      builder_.require(terms_.head(term) == Head::Element ? formulas_.signs_of_members(term)
                                                          : formulas_.truth(term));
      if (has_complex && is_inequality(term)) take_as_real(term);
    }
  }

  [[nodiscard]] bool is_inequality(TermId term) const {
    const auto is_equation = [](TermId part) {
      return among(as_head(part), Head::Equal, Head::Unequal);
    };
    return among(terms_.head(term), Head::Less, Head::GreaterEqual) ||
           (terms_.head(term) == Head::Inequality &&
            std::ranges::none_of(terms_.arguments(term), is_equation));
  }

  Terms& terms_;
  foreign::Builder& builder_;
  const Deadline& deadline_;
  Evaluator& evaluator_;
  FormulaBuilder formulas_;
  TermId question_;
  Head solver_;
  TermList conditions_;
  TermList starts_;
  std::vector<bool> is_complex_;
  tsl::robin_set<TermId> visited_;
};

}  // namespace

Model read_script(const std::shared_ptr<const Source>& source, const Structure& structure,
                  const Deadline& deadline) {
  foreign::Builder builder(source, foreign::Outside::complex, deadline);
  Terms terms(*source, builder);
  Evaluator evaluator(terms, structure);
  Parser parser(terms);
  for (TermId next = parser.next_statement(); next != no_term; next = parser.next_statement()) {
    evaluator.run(next);
  }
  if (evaluator.question() == no_term) {
    source->fail({source->text().find_last_not_of(" \t\r\n") + 1, 0}, "the script calls no solver",
                 "end it in NMinimize, NMaximize, Minimize, Maximize, FindMinimum, FindMaximum or "
                 "FindInstance");
  }
  return QuestionReader(terms, evaluator, deadline).read(source);
}

}  // namespace gavel::wolfram
