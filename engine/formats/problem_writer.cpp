#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "formats/expression_parser.hpp"
#include "formats/problem_file.hpp"

namespace gavel {
namespace {

/// A shared expression that is longer than this becomes a definition, and so does a deeper one.
constexpr std::size_t longest_to_repeat = 32;
constexpr std::uint16_t deepest = 100;

enum class Level : std::uint8_t { either, both, comparison, sum, product, sign, power, atom };

struct Text {
  std::string characters;
  Level level = Level::atom;
  std::uint16_t depth = 0;
};

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

/// In pieces, if it has more digits than one number may.
std::string whole_number(const mpz_class& value) {
  constexpr std::size_t piece = max_decimal_exponent;
  const std::string digits = mpz_class(abs(value)).get_str();
  const std::size_t pieces = (digits.size() - 1) / piece;
  std::size_t at = digits.size() - pieces * piece;
  std::string text =
      fmt::format("{}{:(<{}}{}", value < 0 ? "-" : "", "", pieces, digits.substr(0, at));
  for (; at < digits.size(); at += piece) {
    text += fmt::format("*1e{} + {})", piece, digits.substr(at, piece));
  }
  return text;
}

Text text_of(const Rational& value) {
  if (std::optional<std::string> decimal = exact_decimal(value)) {
    return {std::move(*decimal), value < 0 ? Level::sign : Level::atom};
  }
  return {whole_number(value.get_num()) + '/' + whole_number(value.get_den()), Level::product};
}

class ProblemWriter {
 public:
  explicit ProblemWriter(const Model& model)
      : model_(model),
        graph_(model.graph),
        texts_(graph_.size()),
        names_(graph_.size()),
        nestings_(graph_.size()) {
    for (const auto& [name, node] : model.names) {
      // Of two names for one node, the same one always wins.
      if (names_[node] == nullptr || name < *names_[node]) names_[node] = &name;
    }
    for (const Parameter& parameter : model.parameters) {
      names_[parameter.node] = nullptr;
      if (!parameter.is_structural) texts_[parameter.node] = {spelling_of(parameter.name)};
    }
    for (const Variable& variable : model.variables) {
      const NodeId node = model.names.at(variable.name);
      names_[node] = nullptr;
      if (graph_[node].varies) texts_[node] = {spelling_of(variable.name)};
    }
    const std::vector<NodeId> roots = find_roots();
    const std::vector<NodeId> order = graph_.schedule(roots);
    count_uses(order, roots);
    for (const NodeId id : order) {
      if (uses_[id] > 0 && texts_[id].characters.empty()) write(id);
    }
  }

  std::string file() {
    std::vector<std::string> keys;
    if (!model_.title.empty()) keys.push_back(entry("name", json_string(model_.title)));
    if (!model_.description.empty()) {
      keys.push_back(entry("description", json_string(model_.description)));
    }
    const auto add = [&](const char* key, std::string_view pair,
                         std::span<const std::string> lines) {
      if (lines.empty()) return;
      keys.push_back(entry(
          key, fmt::format("{}\n    {}\n  {}", pair[0], fmt::join(lines, ",\n    "), pair[1])));
    };
    add("variables", "{}", variables());
    add("parameters", "{}", parameters());
    add("definitions", "{}", definitions_);
    if (model_.objective) {
      keys.push_back(entry(model_.maximize ? "maximize" : "minimize", quoted(*model_.objective)));
    }
    if (model_.objective_doubt != no_node) {
      keys.push_back(entry("objective_doubt", quoted(model_.objective_doubt)));
    }
    add("constraints", "[]", constraints());
    if (tolerance_ != no_node && *graph_.literal(tolerance_) != default_tolerance()) {
      keys.push_back(entry("equality_tolerance", text_of(*graph_.literal(tolerance_)).characters));
    }
    return fmt::format("{{\n  {}\n}}\n", fmt::join(keys, ",\n  "));
  }

 private:
  static std::string entry(std::string_view key, std::string_view value) {
    return fmt::format("{}: {}", json_string(key), value);
  }

  [[nodiscard]] std::vector<NodeId> find_roots() const {
    std::vector<NodeId> roots{model_.objective.value_or(no_node), model_.objective_doubt};
    for (const Parameter& parameter : model_.parameters) {
      if (!parameter.is_structural) roots.push_back(graph_[parameter.node].args[0]);
    }
    for (const Variable& variable : model_.variables) {
      roots.insert(roots.end(), {variable.lower, variable.upper});
      for (const Choice& choice : variable.choices) roots.push_back(choice.value);
    }
    for (const Constraint& constraint : model_.constraints) {
      roots.insert(roots.end(), {constraint.condition, constraint.doubt});
    }
    std::erase(roots, no_node);
    return roots;
  }

  /// What has a name already hides its operands.
  void count_uses(std::span<const NodeId> order, std::span<const NodeId> roots) {
    uses_ = graph_.count_uses({}, roots);
    for (const NodeId id : std::views::reverse(order)) {
      if (uses_[id] == 0 || !texts_[id].characters.empty()) continue;
      // A comparison cannot be a definition, so one that is shared passes that on to its sides.
      const bool passes_on = is_comparison(graph_[id].op) && uses_[id] > 1;
      for (const NodeId operand : graph_[id].operands()) uses_[operand] += passes_on ? 2 : 1;
      if (!is_junction(graph_[id].op)) continue;
      const auto [left, right, unused] = graph_[id].args;
      const std::size_t nesting = uses_[id] > 1 ? deepest : nestings_[id];
      const bool continues = graph_[left].op == graph_[id].op;
      nestings_[left] = std::max(nestings_[left], nesting + (continues ? 0 : 1));
      nestings_[right] = std::max(nestings_[right], nesting + 1);
    }
  }

  /// Takes the text over at its last use, so that a long sum is not copied for each term.
  Text take(NodeId id, Level least = Level::either) {
    Text text = --uses_[id] == 0 ? std::move(texts_[id]) : texts_[id];
    if (text.level < least) text = {'(' + text.characters + ')', Level::atom, text.depth};
    return text;
  }

  Text infix(const Node& node, std::string_view symbol, Level level) {
    const auto tighter = static_cast<Level>(static_cast<int>(level) + 1);
    const bool leans_left = level != Level::comparison && level != Level::power;
    const bool continues = leans_left && texts_[node.args[0]].level == level;
    Text text = take(node.args[0], leans_left ? level : tighter);
    const Text right = take(node.args[1], tighter);
    text.characters.append(symbol).append(right.characters);
    text.depth = std::max<std::uint16_t>(text.depth + (continues ? 0 : 1), right.depth + 1);
    text.level = level;
    return text;
  }

  Text call(const Node& node) {
    Text text{std::string(spelling_of(node.op))};
    std::string_view mark = "(";
    for (const NodeId id : node.operands()) {
      const Text argument = take(id);
      text.characters.append(std::exchange(mark, ", ")).append(argument.characters);
      text.depth = std::max<std::uint16_t>(text.depth, argument.depth + 1);
    }
    text.characters += ')';
    return text;
  }

  /// `==` takes the first tolerance that is met. Any other has to be spelt out.
  Text equality(const Node& node, bool is_spelt_out) {
    const NodeId tolerance = node.args[2];
    if (tolerance_ == no_node && *graph_.literal(tolerance) > 0) tolerance_ = tolerance;
    if (tolerance == tolerance_ && !is_spelt_out) return infix(node, " == ", Level::comparison);
    const Text difference = infix(node, " - ", Level::sum);
    return {fmt::format("abs({}) <= {}", difference.characters, texts_[tolerance].characters),
            Level::comparison, difference.depth};
  }

  Text compose(NodeId id) {
    const Node& node = graph_[id];
    switch (node.op) {
      case Op::Constant: return text_of(*graph_.literal(id));
      case Op::Pi: return {"pi"};
      case Op::Parameter: return take(node.args[0]);
      case Op::Neg: {
        const Text operand = take(node.args[0], Level::power);
        return {'-' + operand.characters, Level::sign,
                static_cast<std::uint16_t>(operand.depth + 1)};
      }
      case Op::Add: return infix(node, " + ", Level::sum);
      case Op::Sub: return infix(node, " - ", Level::sum);
      case Op::Mul: return infix(node, "*", Level::product);
      case Op::Div: return infix(node, "/", Level::product);
      case Op::Pow: return infix(node, "^", Level::power);
      case Op::Less: return infix(node, " < ", Level::comparison);
      case Op::LessEqual: return infix(node, " <= ", Level::comparison);
      case Op::Equal: return infix(node, " == ", Level::comparison);
      case Op::NotEqual: return infix(node, " != ", Level::comparison);
      case Op::Near: return equality(node, nestings_[id] >= deepest);
      case Op::And: return infix(node, " and ", Level::both);
      case Op::Or: return infix(node, " or ", Level::either);
      default: return call(node);
    }
  }

  void write(NodeId id) {
    const Op op = graph_[id].op;
    Text text = compose(id);
    const bool is_repeated =
        uses_[id] > 1 && text.characters.size() > longest_to_repeat * (is_junction(op) ? 16 : 1);
    const bool is_unwieldy = is_repeated || text.depth > deepest;
    if (is_junction(op) && is_unwieldy && (uses_[id] > 1 || nestings_[id] >= deepest)) {
      const std::string name = define(new_name(), "if(" + text.characters + ", 1, 0)");
      text = {name + " >= 1", Level::comparison};
    } else if (names_[id] != nullptr && arity(op) > 0) {
      text = {define(spelling_of(*names_[id]), text.characters)};
    } else if (is_unwieldy && text.level > Level::comparison) {
      text = {define(new_name(), text.characters)};
    }
    texts_[id] = std::move(text);
  }

  std::string define(std::string name, std::string_view expression) {
    definitions_.push_back(entry(name, json_string(expression)));
    return name;
  }

  std::string new_name() {
    std::string name;
    do {
      name = 'd' + std::to_string(++last_number_);
    } while (model_.names.contains(name));
    return name;
  }

  std::string quoted(NodeId id) { return json_string(take(id).characters); }

  std::string constant(NodeId id) {
    const std::string text = take(id).characters;
    // Other programs would round a long number.
    const bool is_number = graph_.literal(id) != nullptr && text.size() <= 16 &&
                           text.find_first_of("/e") == std::string::npos && text[0] != 'd';
    return is_number ? text : json_string(text);
  }

  std::string declaration_of(const Variable& variable) {
    std::vector<std::string> keys;
    if (variable.choices.empty()) {
      const std::string lower = variable.lower == no_node ? R"("-inf")" : constant(variable.lower);
      std::string bounds = fmt::format(
          "[{}, {}]", lower, variable.upper == no_node ? R"("inf")" : constant(variable.upper));
      if (!variable.integer && !variable.start) return bounds;
      keys.push_back(entry("bounds", bounds));
      if (variable.integer) keys.push_back(entry("integer", "true"));
    } else {
      std::vector<std::string> values;
      for (const Choice& choice : variable.choices) values.push_back(constant(choice.value));
      keys.push_back(entry("values", fmt::format("[{}]", fmt::join(values, ", "))));
    }
    if (variable.start) {
      keys.push_back(entry("start", fmt::format("{}", variable.shown(*variable.start))));
    }
    return fmt::format("{{{}}}", fmt::join(keys, ", "));
  }

  std::vector<std::string> variables() {
    std::vector<std::string> lines;
    for (const Variable& variable : model_.variables) {
      lines.push_back(entry(spelling_of(variable.name), declaration_of(variable)));
    }
    return lines;
  }

  std::vector<std::string> parameters() {
    std::vector<std::string> lines;
    for (const Parameter& parameter : model_.parameters) {
      if (parameter.is_structural) continue;
      lines.push_back(entry(spelling_of(parameter.name), constant(graph_[parameter.node].args[0])));
    }
    return lines;
  }

  std::vector<std::string> constraints() {
    std::vector<std::string> lines;
    for (const Constraint& constraint : model_.constraints) {
      std::vector<std::string> keys;
      if (constraint.name != 'c' + std::to_string(lines.size() + 1)) {
        keys.push_back(entry("name", json_string(constraint.name)));
      }
      const std::string expression = quoted(constraint.condition);
      keys.push_back(entry("expr", expression));
      if (constraint.weight != 1) {
        keys.push_back(entry("weight", fmt::format("{}", constraint.weight)));
      }
      if (constraint.doubt != no_node) keys.push_back(entry("doubt", quoted(constraint.doubt)));
      lines.push_back(keys.size() == 1 ? expression : fmt::format("{{{}}}", fmt::join(keys, ", ")));
    }
    return lines;
  }

  const Model& model_;
  const Graph& graph_;
  std::vector<Text> texts_;
  std::vector<const std::string*> names_;
  /// Within conditions. From `deepest` on they may move into an `if`, where `==` would be exact.
  std::vector<std::size_t> nestings_;
  std::vector<std::uint32_t> uses_;
  std::vector<std::string> definitions_;
  NodeId tolerance_ = no_node;
  std::size_t last_number_ = 0;
};

}  // namespace

std::string write_problem_file(const Model& model) { return ProblemWriter(model).file(); }

}  // namespace gavel
