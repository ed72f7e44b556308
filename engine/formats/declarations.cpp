#include "formats/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_formulas_in_a_family = 1'000'000;

}  // namespace

std::string context_of(std::string_view what, std::string_view name) {
  return std::string(what) + " \"" + printable(name) + '"';
}

Declarations::Declarations(Model& model, std::shared_ptr<const Source> source,
                           const JsonDocument& document, const Structure& structure,
                           const Deadline& deadline)
    : model_(&model),
      source_(std::move(source)),
      document_(&document),
      structure_(&structure),
      deadline_(&deadline),
      expander_(model.graph) {}

std::vector<Family::Member> Declarations::members_of(const std::function<Family()>& family,
                                                     const JsonValue& text,
                                                     std::size_t characters_each,
                                                     std::size_t most) {
  const auto read = [&](Phrase phrase) {
    return parse(text, "a range", std::move(phrase)).result();
  };
  try {
    return family().members(model_->graph, expander_, read, characters_each, most);
  } catch (const ExpressionError& error) {
    source_->fail(document_->locate(text, error.where), error.cause, error.hint);
  }
}

std::vector<Family::Member> Declarations::members_of_key(const JsonValue& member,
                                                         std::size_t most) {
  const JsonValue key{JsonValue::Kind::string, member.key, member.key_where, {}, {}, {}};
  std::vector<Family::Member> members =
      members_of([&] { return Family::of_key(member.key); }, key, member.where.length, most);
  for (const Family::Member& each : members) require_new(each.name, member);
  return members;
}

std::vector<Family::Member> Declarations::members_of_ranges(const std::string& stem,
                                                            const JsonValue& ranges,
                                                            const JsonValue& item) {
  document_->expect(ranges, {JsonValue::Kind::string}, "'for'", R"("i in 1..n")");
  return members_of([&] { return Family::of_ranges(stem, ranges.text); }, ranges, item.where.length,
                    max_constraints);
}

void Declarations::require_new(const std::string& name, const JsonValue& declaration) const {
  if (!model_->names.contains(name) && !formulas_by_name_.contains(name)) return;
  source_->fail(declaration.key_where, fmt::format("'{}' is declared twice", printable(name)),
                "rename one of the two");
}

void Declarations::declare_formulas(const JsonValue& formulas, bool are_parameters) {
  std::vector<long> indices;
  // A range may use any parameter that has none of its own.
  for (const bool has_range : {false, true}) {
    for (const JsonValue& member : formulas.items) {
      deadline_->poll(readings_++);
      if (has_range != (member.key.find("..") != std::string::npos)) continue;
      for (auto& [name, bindings] : members_of_key(member, most_formulas_in_a_family)) {
        declare({std::move(name), &member, &member, std::move(bindings), are_parameters}, indices);
      }
    }
  }
}

/// A list declares elements, counted from 1.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `max_json_nesting`.
void Declarations::declare(Formula formula, std::vector<long>& indices) {
  if (formula.value->kind == JsonValue::Kind::array && !formula.name.ends_with(']')) {
    indices.push_back(0);
    for (const JsonValue& item : std::span(formula.value->items)) {
      ++indices.back();
      formula.value = &item;
      declare(formula, indices);
    }
    indices.pop_back();
    return;
  }
  if (!indices.empty()) {
    formula.name = element_name(formula.name, indices);
    require_new(formula.name, *formula.declaration);
  }
  Formula& kept = formulas_.emplace_back(std::move(formula));
  formulas_by_name_.emplace(kept.name, &kept);
}

void Declarations::define_formulas() {
  for (Formula& formula : formulas_) {
    if (!formula.being_read) finish(begin(formula));
  }
}

void Declarations::list_parameters() {
  for (const Formula& formula : formulas_) {
    if (!formula.is_parameter) continue;
    const NodeId node = model_->names.at(formula.name);
    const auto given = structure_->find(formula.name);
    model_->parameters.push_back(
        {formula.name,
         node,
         given == structure_->end() ? formula.value->text : given->second.get_str(),
         {source_, formula.value->where},
         expander_.depends_on(node)});
  }
}

ExpressionParser Declarations::parse(const JsonValue& value, std::string context, Phrase phrase) {
  return finish(begin(value, std::move(context), std::move(phrase)));
}

Declarations::Reading Declarations::begin(const JsonValue& value, std::string context,
                                          Phrase phrase) {
  document_->expect(
      value, {JsonValue::Kind::string, JsonValue::Kind::number}, context,
      phrase.expecting == Expecting::condition ? R"("x + y <= 1")" : R"(1.5 or "pi / 2")");
  if (phrase.text.empty()) phrase.text = value.text;
  return {&value, std::move(context), {*model_, expander_, std::move(phrase)}};
}

Declarations::Reading Declarations::begin(Formula& formula) {
  formula.being_read = true;
  const bool parameter = formula.is_parameter;
  Reading reading =
      begin(*formula.value, context_of(parameter ? "parameter" : "definition", formula.name),
            {{}, parameter ? Expecting::constant : Expecting::number, no_node, formula.bindings});
  reading.formula = &formula;
  return reading;
}

/// Reads on, and returns the formula that has to be read first, if there is one.
Declarations::Formula* Declarations::advance(Reading& reading) {
  deadline_->poll(readings_++);
  try {
    while (const std::optional<MissingName> missing = reading.parser.read(*deadline_)) {
      const auto found = formulas_by_name_.find(missing->name);
      if (found != formulas_by_name_.end()) return found->second;
      if (missing->name != "π") {
        std::vector<std::string_view> names;
        for (const Formula& formula : formulas_) names.push_back(formula.name);
        throw unknown_name(*missing, *model_, std::move(names));
      }
      model_->names.emplace("π", model_->graph.leaf(Op::Pi));
    }
    return nullptr;
  } catch (const ExpressionError& error) {
    source_->fail(document_->locate(*reading.value, error.where),
                  fmt::format("{} in {}", error.cause, reading.context), error.hint);
  }
}

/// Chains of formulas may be too long to recurse through, so waiting readings are stacked.
ExpressionParser Declarations::finish(Reading first) {
  std::vector<Reading> stack;
  stack.push_back(std::move(first));
  while (true) {
    Reading& top = stack.back();
    if (Formula* needed = advance(top)) {
      if (needed->being_read) fail_on_cycle(stack, *needed);
      stack.push_back(begin(*needed));
      continue;
    }
    if (top.formula != nullptr) record(*top.formula, top.parser.result());
    if (stack.size() == 1) return std::move(top.parser);
    stack.pop_back();
  }
}

void Declarations::record(const Formula& formula, NodeId node) {
  if (formula.is_parameter) {
    const auto given = structure_->find(formula.name);
    node = model_->graph.parameter(
        given == structure_->end() ? node : model_->graph.constant(given->second));
  }
  model_->names.emplace(formula.name, node);
}

void Declarations::fail_on_cycle(std::span<const Reading> stack, const Formula& start) const {
  constexpr std::size_t most_shown = 6;
  const std::span cycle(std::ranges::find(stack, &start, &Reading::formula), stack.end());
  std::string path;
  for (const Reading& link : cycle.first(std::min(cycle.size(), most_shown))) {
    path += printable(link.formula->name) + " -> ";
  }
  source_->fail(start.declaration->key_where,
                fmt::format("a cycle of definitions: {}{}{}", path,
                            cycle.size() > most_shown ? "... -> " : "", printable(start.name)),
                "write one of them without the others");
}

}  // namespace gavel
