#include "formats/wolfram/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/lexer.hpp"
#include "formats/wolfram/terms.hpp"
#include "verify/domain.hpp"

namespace gavel::wolfram {
namespace {

/// `x_1_2` is Subscript[x, 1, 2]. A name that Wolfram Language has no form for becomes a string.
std::string variable_form(std::string name) {
  const bool is_built_in = name == "E" || name == "I" || name == "Pi";
  const bool is_plain = name.find_first_of("$[") != std::string::npos
                            ? name.find_first_of("'\"(*;. ") == std::string::npos
                            : name.find("_-") != std::string::npos || spelling_of(name) == name;
  if (is_built_in || !is_plain || name.starts_with('_') || name.ends_with('_') ||
      name.find("__") != std::string::npos) {
    return nlohmann::json(name).dump();
  }
  if (name.find('_') == std::string::npos) return name;
  const std::size_t end = name.find('[', name.find('_'));
  std::string indices = name.substr(0, end);
  std::ranges::replace(indices, '_', ',');
  return "Subscript[" + indices + ']' + (end == std::string::npos ? "" : name.substr(end));
}

std::string_view function_of(Op op) {
  for (TermId id = 0; id <= term_of(Head::Minus); ++id) {
    if (unary_op(as_head(id)) == op) return name_of(as_head(id));
  }
  constexpr auto others = std::to_array<std::pair<Op, Head>>({{Op::Add, Head::Plus},
                                                              {Op::Sub, Head::Subtract},
                                                              {Op::Mul, Head::Times},
                                                              {Op::Div, Head::Divide},
                                                              {Op::Pow, Head::Power},
                                                              {Op::Log, Head::Log},
                                                              {Op::Atan, Head::ArcTan},
                                                              {Op::Min, Head::Min},
                                                              {Op::Max, Head::Max},
                                                              {Op::Mod, Head::Mod}});
  const auto* found = std::ranges::find(others, op, &std::pair<Op, Head>::first);
  return found == others.end() ? "" : name_of(found->second);
}

/// Empty if it is too long, or has a function with no name there.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the allowance.
std::string constant_form(const Graph& graph, NodeId id, int& allowance) {
  const Node& node = graph[id];
  if (const Rational* literal = graph.literal(id)) return literal->get_str();
  if (node.op == Op::Pi) return "Pi";
  if (--allowance < 0) return "";
  if (node.op == Op::Parameter) return constant_form(graph, node.args[0], allowance);
  std::vector<std::string> parts{std::string(function_of(node.op))};
  for (const NodeId operand : node.operands()) {
    parts.push_back(constant_form(graph, operand, allowance));
  }
  if (std::ranges::count(parts, "") > 0) return "";
  return fmt::format("{}[{}]", parts[0], fmt::join(std::span(parts).subspan(1), ", "));
}

}  // namespace

std::string write_rules(const Model& model, const Point& point) {
  const Domain domain(model, {});
  std::vector<std::string> rules;
  for (std::size_t k = 0; k < point.values.size(); ++k) {
    const Variable& variable = model.variables[k];
    const double coordinate = variable.coordinate_of(point.values[k]).value_or(0);
    const NodeId constant = variable.choices.empty()
                                ? domain.fixed[k]
                                : variable.choices[static_cast<std::size_t>(coordinate)].value;
    int allowance = 256;
    const std::string exact =
        constant == no_node ? "" : constant_form(model.graph, constant, allowance);
    rules.push_back(variable_form(variable.name) + " -> " +
                    (exact.empty() ? Rational(point.values[k]).get_str() : exact));
  }
  return fmt::format("{{{}}}", fmt::join(rules, ",\n "));
}

}  // namespace gavel::wolfram
