#include "formats/problem_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/declarations.hpp"
#include "support/text.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

using Kind = JsonValue::Kind;

constexpr std::string_view variable_example = R"([0, 1] or {"bounds": [1, 4], "integer": true})";

/// The choice that `position` counts to, by halving.
// NOLINTNEXTLINE(misc-no-recursion)
NodeId chosen(Graph& graph, NodeId position, std::span<const Choice> choices, long first) {
  if (choices.size() == 1) return choices[0].value;
  const long half = std::ssize(choices) / 2;
  const NodeId lower = chosen(graph, position, choices.first(half), first);
  const NodeId upper = chosen(graph, position, choices.subspan(half), first + half);
  const NodeId middle = graph.constant(Rational(2 * (first + half) - 1, 2));
  return graph.apply(Op::If, graph.apply(Op::Less, position, middle), lower, upper);
}

class ProblemReader {
 public:
  ProblemReader(Model& model, const std::shared_ptr<const Source>& source,
                const Structure& structure, const Deadline& deadline)
      : model_(model),
        deadline_(deadline),
        source_(source),
        document_(*source, deadline),
        root_(document_.root()),
        declarations_(model, source, document_, structure, deadline) {}

  void read() {
    document_.expect(root_, {Kind::object}, "a problem", R"({"variables": {"x": [0, 1]}})");
    document_.allow_keys(root_, {"name", "description", "variables", "parameters", "definitions",
                                 "minimize", "maximize", "objective_doubt", "constraints",
                                 "equality_tolerance", "meta", "$schema"});
    model_.title = read_text("name");
    model_.description = read_text("description");
    declare_formulas("parameters", true);
    declare_formulas("definitions", false);
    std::vector<Declared> variables = declare_variables();
    declarations_.define_formulas();
    for (Declared& variable : variables) read_variable(variable);
    read_objective();
    read_constraints();
    declarations_.list_parameters();
  }

 private:
  struct Declared {
    const JsonValue* entry;
    std::vector<Binding> bindings;
    Variable variable;
  };

  [[nodiscard]] std::string read_text(std::string_view key) const {
    const JsonValue* text = root_.find(key);
    if (text == nullptr) return "";
    document_.expect(*text, {Kind::string}, fmt::format("the {}", key), R"("two-link arm")");
    return text->text;
  }

  void check_count(const JsonValue& list, std::size_t count, std::size_t limit) const {
    if (count <= limit) return;
    source_->fail(list.key_where, fmt::format("more than the limit of {} {}", limit, list.key),
                  "split the problem");
  }

  void declare_formulas(std::string_view key, bool are_parameters) {
    const JsonValue* formulas = root_.find(key);
    if (formulas == nullptr) return;
    document_.expect(*formulas, {Kind::object}, fmt::format("the {}", key), R"({"a": "2 * pi"})");
    declarations_.declare_formulas(*formulas, are_parameters);
  }

  std::vector<Declared> declare_variables() {
    constexpr std::string_view example = R"("variables": {"x": [0, 1]})";
    const JsonValue* variables = root_.find("variables");
    std::vector<Declared> declared;
    if (variables != nullptr) {
      document_.expect(*variables, {Kind::object}, "the variables", example);
      check_count(*variables, variables->items.size(), max_variables);
      for (const JsonValue& entry : variables->items) {
        for (auto& [name, bindings] : declarations_.members_of_key(entry, max_variables)) {
          declared.push_back({&entry, std::move(bindings), {.name = std::move(name)}});
          declare(declared.back(), declared.size() - 1);
        }
        check_count(*variables, declared.size(), max_variables);
      }
    }
    if (declared.empty()) {
      source_->fail(variables == nullptr ? Span{root_.where.offset, 1} : variables->where,
                    "the problem has no variables", fmt::format("add {}", example));
    }
    return declared;
  }

  void declare(Declared& declared, std::size_t index) {
    NodeId node = model_.graph.leaf(Op::Variable, index);
    if (const JsonValue* values = declared.entry->find("values")) {
      declared.variable.choices = read_choices(*values, declared);
      node = chosen(model_.graph, node, declared.variable.choices, 0);
    }
    model_.names.emplace(declared.variable.name, node);
  }

  NodeId read_constant(const JsonValue& value, std::string_view what, const Declared& declared) {
    return declarations_
        .parse(value, context_of(what, declared.variable.name),
               {{}, Expecting::constant, no_node, declared.bindings})
        .result();
  }

  std::vector<Choice> read_choices(const JsonValue& values, const Declared& declared) {
    document_.allow_keys(*declared.entry, {"values", "start"});
    document_.expect(values, {Kind::array}, "'values'", "[1, 2.2, 4.7]");
    std::vector<Choice> choices;
    for (const JsonValue& item : values.items) {
      const NodeId value = read_constant(item, "a value of", declared);
      choices.push_back({value, nearest_to(value, item)});
    }
    std::ranges::sort(choices, {}, &Choice::nearest);
    if (choices.empty() ||
        std::ranges::adjacent_find(choices, {}, &Choice::nearest) != choices.end()) {
      source_->fail(values.where, "'values' needs at least one value, and no two alike as doubles",
                    "write it like [1, 2.2, 4.7]");
    }
    return choices;
  }

  double nearest_to(NodeId constant, const JsonValue& written) {
    const std::optional<Rational> rational = declarations_.expander().rational(constant);
    const double value =
        rational ? nearest_double(*rational) : constant_value(model_.graph, constant, deadline_);
    if (std::isfinite(value)) return value;
    source_->fail(written.where,
                  "this value is undefined, does not fit a double, or cannot be settled",
                  "doubles reach about 1.8e308");
  }

  NodeId read_bound(const JsonValue& bound, bool upper, const Declared& declared) {
    const std::string_view what = upper ? "the upper bound of" : "the lower bound of";
    const auto context = [&] { return context_of(what, declared.variable.name); };
    if (bound.kind == Kind::null) {
      document_.expect(bound, {}, context(), upper ? R"("inf")" : R"("-inf")");
    }
    std::string text = bound.text;
    std::erase(text, ' ');
    const bool infinite = text == "inf" || text == "+inf" || text == "-inf" || text == "−inf";
    if (!infinite || bound.text.find("inf") == std::string::npos) {
      return read_constant(bound, what, declared);
    }
    if ((text == "inf" || text == "+inf") != upper) {
      source_->fail(bound.where, fmt::format("reversed bounds: {} is {}", context(), text),
                    "write [lower, upper]");
    }
    return no_node;
  }

  void read_bounds(Declared& declared) {
    const JsonValue& entry = *declared.entry;
    Variable& variable = declared.variable;
    const std::string context = context_of("variable", variable.name);
    document_.expect(entry, {Kind::array, Kind::object}, context, variable_example);
    const JsonValue* bounds = &entry;
    if (entry.kind == Kind::object) {
      document_.allow_keys(entry, {"bounds", "integer", "values", "start"});
      if (const JsonValue* integer = entry.find("integer")) {
        document_.expect(*integer, {Kind::boolean}, "'integer'", "true");
        variable.integer = integer->text == "true";
      }
      if (const JsonValue* named = entry.find("bounds")) bounds = named;
    }
    if (bounds->kind != Kind::array || bounds->items.size() != 2) {
      source_->fail(bounds->where, fmt::format("{} needs two bounds", context),
                    fmt::format("write it like {}{}", variable_example,
                                bounds->items.size() > 2 ? ", with a point in decimals" : ""));
    }
    variable.lower = read_bound(bounds->items[0], false, declared);
    variable.upper = read_bound(bounds->items[1], true, declared);
    variable.bounds_origin = {source_, bounds->where};
  }

  void read_variable(Declared& declared) {
    Variable& variable = declared.variable;
    if (variable.choices.empty()) {
      read_bounds(declared);
    } else {
      variable.integer = true;
      variable.lower = model_.graph.constant(0);
      variable.upper = model_.graph.constant(variable.choices.size() - 1);
    }
    if (const JsonValue* start = declared.entry->find("start")) {
      variable.start = variable.coordinate_of(
          nearest_to(read_constant(*start, "the start of", declared), *start));
      if (!variable.start) {
        source_->fail(start->where, "this start is not among the values", "pick one of them");
      }
    }
    model_.add_variable(std::move(variable));
  }

  NodeId read_doubt(const JsonValue* doubt, std::vector<Binding> bindings) {
    if (doubt == nullptr) return no_node;
    return declarations_
        .parse(*doubt, "a doubt", {{}, Expecting::condition, no_node, std::move(bindings)})
        .result();
  }

  void read_objective() {
    const JsonValue* minimize = root_.find("minimize");
    const JsonValue* maximize = root_.find("maximize");
    const JsonValue* doubt = root_.find("objective_doubt");
    if (minimize != nullptr && maximize != nullptr) {
      source_->fail(maximize->key_where, "both 'minimize' and 'maximize'", "keep one of them");
    }
    if (const JsonValue* objective = minimize != nullptr ? minimize : maximize) {
      model_.set_objective(declarations_.parse(*objective, "the objective", {}).result(),
                           maximize != nullptr);
      model_.objective_doubt = read_doubt(doubt, {});
    } else if (doubt != nullptr) {
      source_->fail(doubt->key_where, "'objective_doubt' with no objective", "remove it");
    }
  }

  [[nodiscard]] Rational read_amount(const JsonValue& member, std::string_view example) const {
    document_.expect(member, {Kind::number}, fmt::format("'{}'", member.key), example);
    try {
      Rational amount = *model_.graph.literal(add_decimal(model_.graph, member.text, member.where));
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
                                            model_.graph.constant(default_tolerance()));
    model_.tolerance = *model_.graph.literal(tolerance);
    const JsonValue* constraints = root_.find("constraints");
    if (constraints == nullptr) return;
    document_.expect(*constraints, {Kind::array}, "the constraints", R"(["x + y <= 1"])");
    check_count(*constraints, constraints->items.size(), max_constraints);
    std::size_t position = 0;
    for (const JsonValue& item : constraints->items) {
      read_constraint(item, ++position, tolerance);
      check_count(*constraints, model_.constraints.size(), max_constraints);
    }
  }

  void read_constraint(const JsonValue& item, std::size_t position, NodeId tolerance) {
    Constraint constraint;
    constraint.name = 'c' + std::to_string(position);
    std::string context = "constraint " + std::to_string(position);
    const JsonValue* expression = &item;
    if (item.kind == Kind::object) {
      document_.allow_keys(item, {"name", "for", "expr", "weight", "tolerance", "doubt"});
      if (const JsonValue* name = item.find("name")) {
        document_.expect(*name, {Kind::string}, "a constraint's name", R"("elbow")");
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
    constraint.excerpt = printable(expression->text);
    const auto add = [&](const std::vector<Binding>& bindings) {
      const ExpressionParser parser = declarations_.parse(
          *expression, context, {{}, Expecting::condition, tolerance, bindings});
      constraint.condition = parser.result();
      constraint.value = parser.subject();
      constraint.doubt = read_doubt(item.find("doubt"), bindings);
      model_.add_constraint(constraint);
    };
    const JsonValue* ranges = item.find("for");
    if (ranges == nullptr) {
      add({});
      return;
    }
    for (const auto& [name, bindings] :
         declarations_.members_of_ranges(constraint.name, *ranges, item)) {
      constraint.name = name;
      context = context_of("constraint", name);
      add(bindings);
    }
  }

  Model& model_;
  const Deadline& deadline_;
  std::shared_ptr<const Source> source_;
  JsonDocument document_;
  const JsonValue& root_;
  Declarations declarations_;
};

}  // namespace

Model read_problem_file(const std::shared_ptr<const Source>& source, const Structure& structure,
                        const Deadline& deadline) {
  Model model;
  model.graph.reserve_for(source->text().size());
  ProblemReader(model, source, structure, deadline).read();
  return model;
}

}  // namespace gavel
