#include "formats/problem_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/expression_parser.hpp"
#include "formats/json_document.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

using enum JsonValue::Kind;

/// A parameter or a definition. They may use one another in any order.
struct Formula {
  const JsonValue* value = nullptr;
  bool is_parameter = false;
  bool being_read = false;
};

/// An expression that is being read, or that waits for a formula that it uses.
struct Reading {
  const JsonValue* value;
  std::string context;
  ExpressionParser parser;
};

std::string context_of(std::string_view what, std::string_view name) {
  return fmt::format("{} \"{}\"", what, printable(name));
}

class ProblemReader {
 public:
  ProblemReader(Model& model, std::shared_ptr<const Source> source, const Deadline& deadline)
      : model_(model),
        deadline_(deadline),
        source_(std::move(source)),
        document_(*source_, deadline),
        root_(document_.root()) {}

  void read() {
    document_.expect(root_, {object}, "a problem", R"({"variables": {"x": [0, 1]}})");
    document_.allow_keys(
        root_, {"name", "description", "variables", "parameters", "definitions", "minimize",
                "maximize", "constraints", "equality_tolerance", "meta"});
    for (const char* key : {"name", "description"}) {
      if (const JsonValue* text = root_.find(key)) {
        document_.expect(*text, {string}, fmt::format("the {}", key), R"("two-link arm")");
      }
    }
    const JsonValue& variables = declare_variables();
    const std::span parameters = declare_formulas("parameters", true);
    const std::span definitions = declare_formulas("definitions", false);
    model_.names.emplace("pi", model_.graph.leaf(Op::Pi));
    if (!formulas_.contains("π")) model_.names.emplace("π", model_.graph.leaf(Op::Pi));

    for (const JsonValue& parameter : parameters) {
      model_.parameters.push_back(
          {parameter.key, define(parameter), parameter.text, {source_, parameter.where}});
    }
    for (const JsonValue& definition : definitions) define(definition);
    for (const JsonValue& variable : variables.items) read_variable(variable);
    read_objective();
    read_constraints();
  }

 private:
  void check_new_name(const JsonValue& member) const {
    const std::string name = printable(member.key);
    if (!is_name(member.key)) {
      source_->fail(member.key_where, fmt::format("'{}' cannot be a name", name),
                    "start with a letter, then use letters, digits and _");
    }
    if (name == "pi" || name == "inf" || name == "and" || name == "or") {
      source_->fail(member.key_where, fmt::format("'{}' is a reserved word", name),
                    "choose another name");
    }
    if (model_.names.contains(member.key) || formulas_.contains(member.key)) {
      source_->fail(member.key_where, fmt::format("'{}' is declared twice", name),
                    "rename one of the two");
    }
  }

  void check_count(const JsonValue& list, std::size_t limit) const {
    if (list.items.size() <= limit) return;
    source_->fail(list.key_where, fmt::format("more than the limit of {} {}", limit, list.key),
                  "split the problem");
  }

  const JsonValue& declare_variables() {
    constexpr std::string_view example = R"("variables": {"x": [0, 1]})";
    const JsonValue* variables = root_.find("variables");
    if (variables != nullptr) document_.expect(*variables, {object}, "the variables", example);
    if (variables == nullptr || variables->items.empty()) {
      source_->fail(variables == nullptr ? Span{root_.where.offset, 1} : variables->where,
                    "the problem has no variables", fmt::format("add {}", example));
    }
    check_count(*variables, max_variables);
    for (std::size_t k = 0; k < variables->items.size(); ++k) {
      check_new_name(variables->items[k]);
      model_.names.emplace(variables->items[k].key, model_.graph.leaf(Op::Variable, k));
    }
    return *variables;
  }

  std::span<const JsonValue> declare_formulas(std::string_view key, bool are_parameters) {
    const JsonValue* formulas = root_.find(key);
    if (formulas == nullptr) return {};
    document_.expect(*formulas, {object}, fmt::format("the {}", key), R"({"a": "2 * pi"})");
    for (const JsonValue& member : formulas->items) {
      check_new_name(member);
      formulas_.emplace(member.key, Formula{&member, are_parameters});
    }
    return formulas->items;
  }

  Reading begin(const JsonValue& value, std::string context, Expecting expecting,
                NodeId tolerance = no_node) {
    document_.expect(value, {string, number}, context,
                     expecting == Expecting::condition ? R"("x + y <= 1")" : R"(1.5 or "pi / 2")");
    return {&value, std::move(context), {model_, value.text, expecting, tolerance}};
  }

  Reading begin(Formula& formula) {
    formula.being_read = true;
    const bool parameter = formula.is_parameter;
    return begin(*formula.value,
                 context_of(parameter ? "parameter" : "definition", formula.value->key),
                 parameter ? Expecting::constant : Expecting::number);
  }

  /// Reads on, and returns the formula that has to be read first, if there is one.
  Formula* advance(Reading& reading) {
    deadline_.poll(readings_++);
    try {
      const std::optional<Token> name = reading.parser.read(deadline_);
      if (!name) return nullptr;
      if (auto found = formulas_.find(name->text); found != formulas_.end()) return &found.value();
      std::vector<std::string_view> names;
      for (const auto& entry : formulas_) names.push_back(entry.first);
      throw unknown_name(*name, model_, std::move(names));
    } catch (const ExpressionError& error) {
      source_->fail(document_.locate(*reading.value, error.where),
                    fmt::format("{} in {}", error.cause, reading.context), error.hint);
    }
  }

  /// Chains of formulas may be too long to recurse through, so waiting readings are stacked.
  NodeId define(const JsonValue& member) {
    std::vector<Reading> stack;
    if (!model_.names.contains(member.key)) stack.push_back(begin(formulas_.at(member.key)));
    while (!stack.empty()) {
      if (Formula* needed = advance(stack.back())) {
        if (needed->being_read) fail_on_cycle(stack, *needed->value);
        stack.push_back(begin(*needed));
        continue;
      }
      const std::string& name = stack.back().value->key;
      const NodeId node = stack.back().parser.result();
      model_.names.emplace(name,
                           formulas_.at(name).is_parameter ? model_.graph.parameter(node) : node);
      stack.pop_back();
    }
    return model_.names.at(member.key);
  }

  [[noreturn]] void fail_on_cycle(const std::vector<Reading>& stack, const JsonValue& start) const {
    constexpr std::size_t most_shown = 6;
    const std::span cycle(std::ranges::find(stack, &start, &Reading::value), stack.end());
    std::string path;
    for (const Reading& link : cycle.first(std::min(cycle.size(), most_shown))) {
      path += printable(link.value->key) + " -> ";
    }
    source_->fail(start.key_where,
                  fmt::format("a cycle of definitions: {}{}{}", path,
                              cycle.size() > most_shown ? "... -> " : "", printable(start.key)),
                  "write one of them without the others");
  }

  /// Every formula is defined by now, so nothing has to wait.
  ExpressionParser parse(const JsonValue& value, std::string context, Expecting expecting,
                         NodeId tolerance = no_node) {
    Reading reading = begin(value, std::move(context), expecting, tolerance);
    advance(reading);
    return std::move(reading.parser);
  }

  NodeId read_bound(const JsonValue& bound, bool upper, std::string_view variable) {
    const std::string context =
        context_of(upper ? "the upper bound of" : "the lower bound of", variable);
    if (bound.kind == null) document_.expect(bound, {}, context, upper ? R"("inf")" : R"("-inf")");
    std::string text = bound.text;
    std::erase(text, ' ');
    const bool infinite = text == "inf" || text == "+inf" || text == "-inf" || text == "−inf";
    if (!infinite || bound.text.find("inf") == std::string::npos) {
      return parse(bound, context, Expecting::constant).result();
    }
    if ((text == "inf" || text == "+inf") != upper) {
      source_->fail(bound.where, fmt::format("reversed bounds: {} is {}", context, text),
                    "write [lower, upper]");
    }
    return no_node;
  }

  void read_variable(const JsonValue& member) {
    constexpr std::string_view example = R"([0, 1] or {"bounds": [1, 4], "integer": true})";
    Variable variable{.name = member.key};
    const std::string context = context_of("variable", member.key);
    document_.expect(member, {array, object}, context, example);
    const JsonValue* bounds = &member;
    if (member.kind == object) {
      document_.allow_keys(member, {"bounds", "integer"});
      if (const JsonValue* integer = member.find("integer")) {
        document_.expect(*integer, {boolean}, "'integer'", "true");
        variable.integer = integer->text == "true";
      }
      if (const JsonValue* named = member.find("bounds")) bounds = named;
    }
    if (bounds->kind != array || bounds->items.size() != 2) {
      source_->fail(bounds->where, fmt::format("{} needs two bounds", context),
                    fmt::format("write it like {}", example));
    }
    variable.lower = read_bound(bounds->items[0], false, member.key);
    variable.upper = read_bound(bounds->items[1], true, member.key);
    variable.bounds_origin = {source_, bounds->where};
    model_.add_variable(std::move(variable));
  }

  void read_objective() {
    const JsonValue* minimize = root_.find("minimize");
    const JsonValue* maximize = root_.find("maximize");
    if (minimize != nullptr && maximize != nullptr) {
      source_->fail(maximize->key_where, "both 'minimize' and 'maximize'", "keep one of them");
    }
    if (const JsonValue* objective = minimize != nullptr ? minimize : maximize) {
      model_.set_objective(parse(*objective, "the objective", Expecting::number).result(),
                           maximize != nullptr);
    }
  }

  [[nodiscard]] Rational read_amount(const JsonValue& member, std::string_view example) const {
    document_.expect(member, {number}, fmt::format("'{}'", member.key), example);
    try {
      Rational amount = read_decimal(member.text, member.where);
      if (amount >= 0) return amount;
    } catch (const ExpressionError& error) {
      source_->fail(error.where, error.cause, error.hint);
    }
    source_->fail(member.where, fmt::format("'{}' is negative", member.key),
                  fmt::format("write it like {}", example));
  }

  NodeId read_tolerance(const JsonValue* member, NodeId otherwise) {
    return member == nullptr ? otherwise : model_.graph.constant(read_amount(*member, "1e-6"));
  }

  [[nodiscard]] double read_weight(const JsonValue& member) const {
    const double weight = nearest_double(read_amount(member, "10"));
    if (weight > 0 && std::isfinite(weight)) return weight;
    source_->fail(member.where, "'weight' must be above zero and below 1e308", "the default is 1");
  }

  void read_constraints() {
    const NodeId tolerance = read_tolerance(root_.find("equality_tolerance"),
                                            model_.graph.constant(Rational(1, 100'000'000)));
    const JsonValue* constraints = root_.find("constraints");
    if (constraints == nullptr) return;
    document_.expect(*constraints, {array}, "the constraints", R"(["x + y <= 1"])");
    check_count(*constraints, max_constraints);
    for (const JsonValue& item : constraints->items) read_constraint(item, tolerance);
  }

  void read_constraint(const JsonValue& item, NodeId tolerance) {
    Constraint constraint;
    constraint.name = fmt::format("c{}", model_.constraints.size() + 1);
    std::string context = fmt::format("constraint {}", model_.constraints.size() + 1);
    const JsonValue* expression = &item;
    if (item.kind == object) {
      document_.allow_keys(item, {"name", "expr", "weight", "tolerance"});
      if (const JsonValue* name = item.find("name")) {
        document_.expect(*name, {string}, "a constraint's name", R"("elbow")");
        constraint.name = name->text;
        context = context_of("constraint", name->text);
      }
      if (const JsonValue* weight = item.find("weight")) constraint.weight = read_weight(*weight);
      tolerance = read_tolerance(item.find("tolerance"), tolerance);
      expression = item.find("expr");
      if (expression == nullptr) {
        source_->fail(item.where, context + " has no 'expr'", R"(add "expr": "x + y <= 1")");
      }
    }
    const ExpressionParser parser = parse(*expression, context, Expecting::condition, tolerance);
    constraint.excerpt = printable(expression->text);
    constraint.condition = parser.result();
    constraint.value = parser.subject();
    model_.add_constraint(std::move(constraint));
  }

  Model& model_;
  const Deadline& deadline_;
  std::size_t readings_ = 0;
  std::shared_ptr<const Source> source_;
  JsonDocument document_;
  const JsonValue& root_;
  tsl::robin_map<std::string_view, Formula> formulas_;
};

}  // namespace

Model read_problem_file(Source source, const Deadline& deadline) {
  Model model;
  ProblemReader(model, std::make_shared<const Source>(std::move(source)), deadline).read();
  return model;
}

void set_parameter(Model& model, std::string_view name, std::string_view value) {
  const auto setting =
      std::make_shared<const Source>("<setting>", fmt::format("{}={}", name, value));
  const auto parameter = std::ranges::find(model.parameters, name, &Parameter::name);
  if (parameter == model.parameters.end()) {
    std::vector<std::string_view> names;
    for (const Parameter& known : model.parameters) names.push_back(known.name);
    setting->fail(
        {0, name.size()}, fmt::format("'{}' is not a parameter", printable(name)),
        names.empty() ? R"(declare it under "parameters")" : suggestion(name, names, true));
  }
  const std::size_t start = name.size() + 1;
  try {
    ExpressionParser parser(model, value, Expecting::constant);
    if (const std::optional<Token> unknown = parser.read()) throw unknown_name(*unknown, model);
    const std::vector<NodeId> used = model.graph.schedule(std::array{parser.result()});
    if (std::ranges::find(used, parameter->node) != used.end()) {
      throw ExpressionError({0, value.size()},
                            fmt::format("a cycle: this value depends on '{}'", printable(name)),
                            "write it without that parameter");
    }
    model.graph.rebind(parameter->node, parser.result());
    parameter->text = value;
    parameter->origin = {setting, {start, value.size()}};
  } catch (const ExpressionError& error) {
    setting->fail({start + error.where.offset, error.where.length}, error.cause, error.hint);
  }
}

}  // namespace gavel
