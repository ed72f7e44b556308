#include "code/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "code/expr_node.hpp"
#include "gavel/error.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

/// Later faults point into the text.
Origin origin_of(std::string text) {
  const Span whole{0, text.size()};
  return {std::make_shared<const Source>("<code>", std::move(text)), whole};
}

bool is_utf8(std::string_view text) {
  while (!text.empty() && first_character(text).valid) {
    text.remove_prefix(first_character(text).bytes);
  }
  return text.empty();
}

bool is_infinity(const Expr& bound, bool upper) {
  const ExprNode& term = *bound.term();
  return term.number == (upper ? infinity : -infinity) || term.text == (upper ? "inf" : "-inf");
}

}  // namespace

void Editor::check_new(const std::string& name) const {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("error: '{}' {}", printable(name), cause));
  };
  if (model_->names.contains(name)) throw refuse("is declared twice");
  if (!is_utf8(name) || spelling_of(name) != name) {
    throw refuse("cannot be a name; use letters, digits and _, and perhaps indices as in x[1,2]");
  }
}

ExpressionParser Editor::parse(Phrase phrase) {
  const std::string_view text = phrase.text;
  Expander expander(model_->graph);
  ExpressionParser parser(*model_, expander, std::move(phrase));
  try {
    if (const std::optional<MissingName> missing = parser.read()) {
      throw unknown_name(*missing, *model_);
    }
    if (!expander.depends_on_any_parameter()) return parser;
    for (const Parameter& parameter : model_->parameters) {
      if (parameter.is_structural || !expander.depends_on(parameter.node)) continue;
      throw ExpressionError({0, text.size()},
                            fmt::format("'{}' may change, so it cannot be a count or an index here",
                                        printable(parameter.name)),
                            "write its value");
    }
  } catch (const ExpressionError& error) {
    Source("<code>", std::string(text)).fail(error.where, error.cause, error.hint);
  }
  return parser;
}

NodeId Editor::leaf_of(const ExprNode& term) {
  if (term.text) {
    const auto known = model_->names.find(*term.text);
    const bool is_name = known != model_->names.end() && spelling_of(*term.text) == *term.text;
    return is_name ? known->second : parse({*term.text}).result();
  }
  if (std::isfinite(term.number)) return model_->graph.constant(term.number);
  throw InputError(fmt::format("error: a formula holds {}, which is no real number", term.number));
}

NodeId Editor::node_of(const std::shared_ptr<const ExprNode>& root) {
  auto& nodes = model_->traced;
  const auto is_done = [&](const auto& term) { return !term || nodes.contains(term); };
  for (std::vector path{root}; !is_done(root);) {
    const ExprNode& term = *path.back();
    const auto* next = std::ranges::find_if_not(term.operands, is_done);
    if (next != term.operands.end()) {
      path.push_back(*next);
      continue;
    }
    const auto operand = [&](std::size_t k) {
      return term.operands[k] ? nodes.at(term.operands[k]) : 0;
    };
    const NodeId node = term.op == Op::Constant
                            ? leaf_of(term)
                            : model_->graph.apply(term.op, operand(0), operand(1), operand(2));
    nodes.emplace(std::move(path.back()), node);
    path.pop_back();
  }
  return nodes.at(root);
}

NodeId Editor::constant_of(const Expr& value, const Origin& origin) {
  const NodeId node = node_of(value.term());
  if (!model_->graph[node].varies) return node;
  origin.fail("this is not constant", "use numbers and parameters here");
}

void Editor::add_variable(const std::string& name, const Expr& lower, const Expr& upper,
                          bool integer) {
  check_new(name);
  if (model_->variables.size() == max_variables) {
    throw InputError(fmt::format("error: more than the limit of {} variables", max_variables));
  }
  Variable variable{.name = name, .integer = integer, .is_from_code = true};
  const Origin& origin = variable.bounds_origin =
      origin_of(fmt::format("{} in [{}, {}]", name, to_text(lower), to_text(upper)));
  if (!is_infinity(lower, false)) variable.lower = constant_of(lower, origin);
  if (!is_infinity(upper, true)) variable.upper = constant_of(upper, origin);
  model_->names.emplace(name, model_->graph.leaf(Op::Variable, model_->variables.size()));
  model_->add_variable(std::move(variable));
}

void Editor::add_parameter(const std::string& name, const Expr& value) {
  check_new(name);
  const Origin origin = origin_of(fmt::format("{} = {}", name, to_text(value)));
  const NodeId node = model_->graph.parameter(constant_of(value, origin));
  model_->names.emplace(name, node);
  model_->parameters.push_back({name, node, to_text(value), origin});
}

void Editor::set_objective(const Expr& objective, bool maximize) {
  model_->set_objective(node_of(objective.term()), maximize);
  model_->objective_doubt = no_node;
}

Constraint Editor::constraint_of(std::string_view text, const ConstraintOptions& options) const {
  if (model_->constraints.size() >= max_constraints) {
    throw InputError(fmt::format("error: more than the limit of {} constraints", max_constraints));
  }
  if (!(options.weight > 0 && std::isfinite(options.weight))) {
    throw InputError("error: a weight must be a finite number above zero");
  }
  if (!is_utf8(options.name)) throw InputError("error: a constraint's name is not UTF-8");
  const std::string usual = 'c' + std::to_string(model_->constraints.size() + 1);
  return {options.name.empty() ? usual : options.name, printable(text), options.weight};
}

NodeId Editor::tolerance_of(const ConstraintOptions& options) {
  if (!options.tolerance) return model_->graph.constant(model_->tolerance);
  const NodeId node = node_of(options.tolerance->term());
  const Rational* value = model_->graph.literal(node);
  if (value != nullptr && *value >= 0) return node;
  throw InputError("error: a tolerance must be a plain number, zero or more");
}

void Editor::require(const Condition& condition, const ConstraintOptions& options) {
  Constraint constraint = constraint_of(to_text(condition), options);
  const NodeId exact = node_of(condition.term());
  Graph& graph = model_->graph;
  constraint.condition = with_tolerance(graph, exact, tolerance_of(options));
  NodeId first = exact;
  while (is_junction(graph[first].op)) first = graph[first].args[0];
  constraint.value = graph[first].args[graph[graph[first].args[0]].varies ? 0 : 1];
  model_->add_constraint(std::move(constraint));
}

void Editor::require(std::string_view text, const ConstraintOptions& options) {
  Constraint constraint = constraint_of(text, options);
  const ExpressionParser parser = parse({text, Expecting::condition, tolerance_of(options)});
  constraint.condition = parser.result();
  constraint.value = parser.subject();
  model_->add_constraint(std::move(constraint));
}

}  // namespace gavel
