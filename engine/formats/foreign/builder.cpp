#include "formats/foreign/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "formats/expression_parser.hpp"
#include "formats/foreign/bounds.hpp"
#include "model/folding.hpp"
#include "support/text.hpp"

namespace gavel::foreign {
namespace {

constexpr long largest_small_number = 999'999;
constexpr std::size_t most_notes = 20;
constexpr std::size_t longest_name = 1000;

}  // namespace

Builder::Builder(std::shared_ptr<const Source> source, Outside outside, const Deadline& deadline)
    : source_(std::move(source)), outside_(outside), deadline_(&deadline) {
  graph().reserve_for(source_->text().size());
}

NodeId Builder::whole(long value) {
  if (value < 0 || value > largest_small_number) return graph().constant(value);
  if (value >= std::ssize(small_numbers_)) small_numbers_.resize(2 * value + 1, no_node);
  NodeId& node = small_numbers_[value];
  if (node == no_node) node = graph().constant(value);
  return node;
}

NodeId Builder::decimal(std::string_view text, Span where) {
  if (text.starts_with('+')) text.remove_prefix(1);
  long value = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), value);
  if (fault == std::errc{} && end == text.end()) return whole(value);
  try {
    return add_decimal(graph(), text, where);
  } catch (const ExpressionError& error) {
    source_->fail(error.where, error.cause, error.hint);
  }
}

NodeId Builder::apply(Op op, NodeId a, NodeId b) {
  const Rational* left = graph().literal(a);
  const Rational* right = b == no_node ? left : graph().literal(b);
  const auto may_be_zero = [](const Rational* literal) {
    return literal == nullptr || *literal == 0;
  };
  if ((op == Op::Pow || op == Op::Atan2) && outside_ != Outside::error && may_be_zero(left) &&
      may_be_zero(right) && !is_surely_positive(a)) {
    return undefined_at_origin(a, b, graph().apply(op, a, b));
  }
  if (left != nullptr && right != nullptr) {
    if (std::optional<Rational> value = fold(op, *left, *right)) {
      return graph().constant(std::move(*value));
    }
  }
  return graph().apply(op, a, b == no_node ? 0 : b);
}

bool Builder::is_surely_positive(NodeId a) const {
  return model_.graph[a].op == Op::Pi || model_.graph[a].op == Op::Exp;
}

NodeId Builder::undefined_at_origin(NodeId a, NodeId b, NodeId value) {
  const NodeId zero = whole(0);
  const NodeId first = graph().apply(Op::NotEqual, a, zero);
  const NodeId is_elsewhere = graph().apply(Op::Or, first, graph().apply(Op::NotEqual, b, zero));
  return graph().apply(Op::If, is_elsewhere, value, graph().apply(Op::Div, zero, zero));
}

NodeId Builder::truncated(NodeId a) {
  const NodeId sign = apply(Op::Sign, a);
  return apply(Op::Mul, sign, apply(Op::Floor, apply(Op::Abs, a)));
}

NodeId Builder::add_variable(std::string_view name, bool is_integer, Span where) {
  if (model_.variables.size() == max_variables) {
    source_->fail(where, fmt::format("more than the limit of {} variables", max_variables),
                  "split the problem");
  }
  std::string text = printable(name, longest_name);
  std::ranges::replace(text, '`', '\'');
  const NodeId node = graph().leaf(Op::Variable, model_.variables.size());
  if (text.empty() || !model_.names.emplace(text, node).second) {
    source_->fail(where, fmt::format("the name '{}' is empty or taken", printable(text)),
                  "give each variable a name of its own");
  }
  model_.variables.push_back(
      {.name = std::move(text), .integer = is_integer, .bounds_origin = {source_, where}});
  return node;
}

void Builder::require(Claim claim, std::string_view name) {
  required_.resize(4 * claims_.size());
  const std::size_t first = requirements_.size();
  std::vector<std::pair<Sense, Span>> pending{{{claim}, {0, 0}}};
  while (!pending.empty()) {
    step();
    auto [sense, where] = pending.back();
    pending.pop_back();
    // Under a negation, a part's own text would say the opposite.
    if (!sense.is_negated && claims_[sense.claim].where.length > 0) {
      where = claims_[sense.claim].where;
    }
    sense = claims_.bare(sense);
    auto is_required = required_[4 * Claims::number(sense.claim) + (sense.is_negated ? 2 : 0) +
                                 (sense.is_exact ? 1 : 0)];
    if (is_required || sense.claim == Claim::always) continue;
    is_required = true;
    if (claims_.is_conjunction(sense)) {
      const auto [left, right] = claims_.sides(sense);
      pending.insert(pending.end(), {{right, where}, {left, where}});
    } else {
      requirements_.push_back({sense, where, printable(name, longest_name)});
    }
  }
  if (name.empty() || requirements_.size() == first + 1) return;
  for (std::size_t k = first; k < requirements_.size(); ++k) {
    requirements_[k].name += fmt::format(".{}", k - first + 1);
  }
}

void Builder::require_whole(Claim claim, std::string name) {
  requirements_.push_back({claims_.bare({claim}), claims_[claim].where, std::move(name), false});
}

void Builder::note(std::size_t offset, std::string_view text) {
  if (model_.notes.size() == most_notes) return;
  model_.notes.push_back(fmt::format("{}: note: {}", source_->place(offset), text));
}

NodeId Builder::subject_of(Sense sense) const {
  // Any side will do, so a long way down is not worth going.
  for (int depth = 0; depth < 64 && claims_[sense.claim].kind > Claims::Kind::comparison; ++depth) {
    sense = claims_.bare(claims_.sides(sense)[0]);
  }
  const Claims::Entry& entry = claims_[sense.claim];
  if (entry.kind != Claims::Kind::comparison) return no_node;
  const NodeId first = entry.is_swapped ? entry.b : entry.a;
  const NodeId second = entry.is_swapped ? entry.a : entry.b;
  return model_.graph[first].varies || !model_.graph[second].varies ? first : second;
}

void Builder::add_constraint(Requirement& requirement) {
  if (model_.constraints.size() == max_constraints) {
    source_->fail(requirement.where,
                  fmt::format("more than the limit of {} constraints", max_constraints),
                  "split the problem");
  }
  if (requirement.name.empty()) {
    requirement.name = 'c' + std::to_string(model_.constraints.size() + 1);
  }
  const NodeId subject = subject_of(requirement.sense);
  model_.add_constraint({.name = std::move(requirement.name),
                         .excerpt = printable(source_->text().substr(requirement.where.offset,
                                                                     requirement.where.length)),
                         .condition = claims_.condition(requirement.sense),
                         .value = subject == no_node ? whole(0) : subject});
}

void Builder::doubt_where_complex(const std::vector<bool>& complex) {
  std::vector<bool> touched(graph().size());
  for (NodeId id = 0; id < touched.size(); ++id) {
    const Node& node = graph()[id];
    touched[id] = node.op == Op::Variable
                      ? complex[node.index()]
                      : std::ranges::any_of(node.operands(),
                                            [&](NodeId arg) -> bool { return touched[arg]; });
  }
  for (Constraint& constraint : model_.constraints) {
    if (touched[constraint.condition]) constraint.doubt = claims_.condition({Claim::always});
  }
}

Model Builder::finish(const std::vector<bool>& complex) && {
  if (model_.variables.empty()) {
    const NodeId unused = add_variable("unused", false, {0, 0});
    require(claims_.compare(Op::Equal, unused, whole(0)));
    note(0, "the problem has no variables, so it gets one called 'unused'");
  }
  BoundFinder bounds(model_, *deadline_);
  for (Requirement& requirement : requirements_) {
    step();
    const bool is_simple = requirement.may_be_bound &&
                           claims_[requirement.sense.claim].kind == Claims::Kind::comparison;
    if (!is_simple || !bounds.take(claims_.comparison(requirement.sense))) {
      add_constraint(requirement);
    }
  }
  bounds.finish();
  if (std::ranges::count(complex, true) > 0) doubt_where_complex(complex);
  add_doubts(model_, outside_, *deadline_);
  return std::move(model_);
}

}  // namespace gavel::foreign
