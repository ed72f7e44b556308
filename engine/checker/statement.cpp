#include "checker/statement.hpp"

#include <array>
#include <limits>

#include "checker/identities.hpp"

namespace gavel::checker {
namespace {

constexpr std::array<mpfr_prec_t, 3> precisions = {quick_precision, 1024, 8192};

}  // namespace

Statement::Statement(const Model& model)
    : variables(model.variables), graph(model.graph), outputs{model.cost} {
  add_rows(model);
  std::vector<std::size_t> bounded;
  std::vector<NodeId> ends;
  for (std::size_t k = 0; k < variables.size(); ++k) {
    if (variables[k].lower == no_node || variables[k].upper == no_node) continue;
    bounded.push_back(k);
    ends.insert(ends.end(), {variables[k].lower, variables[k].upper});
  }
  ends = Identities().formulas().copy(graph, ends, {});
  for (std::size_t k = 0; k < bounded.size(); ++k) {
    if (ends[2 * k] == ends[2 * k + 1]) fixed_.push_back(bounded[k]);
  }
}

void Statement::add_rows(const Model& model) {
  std::vector<NodeId> conditions;
  for (const Constraint& constraint : model.constraints) conditions.push_back(constraint.condition);
  std::vector<NodeId> margins(graph.size(), no_node);
  for (const NodeId id : graph.schedule(conditions)) {
    const Op op = graph[id].op;
    const auto [a, b, tolerance] = graph[id].args;
    const auto room = [&, a = a, b = b] { return graph.apply(Op::Sub, b, a); };
    const auto distance = [&] { return graph.apply(Op::Abs, room()); };
    switch (op) {
      case Op::LessEqual: margins[id] = room(); break;
      case Op::Less: margins[id] = graph.apply(Op::Strict, room()); break;
      case Op::NotEqual: margins[id] = graph.apply(Op::Strict, distance()); break;
      case Op::Equal: margins[id] = graph.apply(Op::Neg, distance()); break;
      case Op::Near: margins[id] = graph.apply(Op::Sub, tolerance, distance()); break;
      case Op::And: margins[id] = graph.apply(Op::Min, margins[a], margins[b]); break;
      case Op::Or: margins[id] = graph.apply(Op::MaxDefined, margins[a], margins[b]); break;
      default: break;
    }
  }
  for (std::vector<NodeId> pending(conditions.rbegin(), conditions.rend()); !pending.empty();) {
    const NodeId id = pending.back();
    const auto [a, b, tolerance] = graph[id].args;
    pending.pop_back();
    if (graph[id].op == Op::And) {
      pending.insert(pending.end(), {b, a});
    } else if (graph[id].op == Op::Near) {
      const NodeId difference = graph.apply(Op::Sub, b, a);
      outputs.push_back(graph.apply(Op::Sub, tolerance, difference));
      outputs.push_back(graph.apply(Op::Add, tolerance, difference));
    } else {
      outputs.push_back(margins[id]);
    }
  }
}

std::vector<NodeId> Statement::copy_to(Plain& plain, std::span<const NodeId> roots,
                                       std::span<const double> point) const {
  std::vector<NodeId> leaves;
  for (std::size_t k = 0; k < variables.size(); ++k) {
    leaves.push_back(point.empty() ? plain.variable(k) : plain.number(point[k]));
  }
  std::vector<NodeId> constants;
  for (const std::size_t k : fixed_) constants.push_back(variables[k].lower);
  constants = plain.copy(graph, constants, {});
  for (std::size_t k = 0; k < fixed_.size(); ++k) leaves[fixed_[k]] = constants[k];
  return plain.copy(graph, roots, leaves);
}

Box Statement::bounds() const {
  const std::size_t count = variables.size();
  Box box(count, -std::numeric_limits<double>::infinity());
  box.resize(2 * count, -box[0]);
  std::vector<std::size_t> places;
  std::vector<NodeId> ends;
  for (std::size_t k = 0; k < 2 * count; ++k) {
    const NodeId end = k < count ? variables[k].lower : variables[k - count].upper;
    if (end == no_node) continue;
    places.push_back(k);
    ends.push_back(end);
  }
  Plain plain;
  ends = plain.copy(graph, ends, {});
  Enclosures values(plain.graph(), precisions.back());
  values.run({}, ends);
  for (std::size_t k = 0; k < ends.size(); ++k) {
    const auto& [defined, range, form] = values[ends[k]];
    if (defined == Defined::nowhere) throw Rejection("a bound of the problem is undefined");
    box[places[k]] = places[k] < count ? mpfr_get_d(range.low.get(), MPFR_RNDD)
                                       : mpfr_get_d(range.high.get(), MPFR_RNDU);
  }
  return box;
}

std::vector<NodeId> Statement::bound_margins() {
  std::vector<NodeId> margins;
  for (std::size_t k = 0; k < variables.size(); ++k) {
    const Variable& variable = variables[k];
    const NodeId x = graph.leaf(Op::Variable, k);
    if (variable.integer) margins.push_back(graph.apply(Op::Sub, graph.apply(Op::Floor, x), x));
    if (std::ranges::binary_search(fixed_, k)) continue;
    if (variable.lower != no_node) margins.push_back(graph.apply(Op::Sub, x, variable.lower));
    if (variable.upper != no_node) margins.push_back(graph.apply(Op::Sub, variable.upper, x));
  }
  return margins;
}

std::optional<bool> Statement::decide(std::span<const NodeId> margins,
                                      std::span<const double> point) const {
  Identities exact;
  std::vector<NodeId> undecided = copy_to(exact.formulas(), margins, point);
  for (const mpfr_prec_t precision : precisions) {
    Enclosures values(exact.formulas().graph(), precision);
    values.run({}, undecided);
    const auto fails = [&](NodeId id) {
      return values[id].defined == Defined::nowhere || values[id].range.high.sign() < 0;
    };
    if (std::ranges::any_of(undecided, fails)) return false;
    std::erase_if(undecided, [&](NodeId id) {
      return values[id].defined == Defined::everywhere && values[id].range.low.sign() >= 0;
    });
    if (undecided.empty()) return true;
  }
  return std::nullopt;
}

bool Statement::all_hold(std::span<const NodeId> margins, std::span<const double> point) const {
  return decide(margins, point) == true;
}

bool Statement::one_fails(std::span<const NodeId> margins, std::span<const double> point) const {
  return decide(margins, point) == false;
}

}  // namespace gavel::checker
