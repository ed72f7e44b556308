#include "checker/contractor.hpp"

#include <algorithm>
#include <ranges>

namespace gavel::checker {
namespace {

/// Holds each `a` with `a * b` in `result`.
Range other_factor(const Range& result, const Range& b) {
  return b.holds_zero() && result.holds_zero() ? Range::everything() : result * inverse(b);
}

}  // namespace

Contractor::Contractor(const Graph& graph, std::span<const NodeId> margins)
    : graph_(&graph), margins_(margins), values_(graph, quick_precision), narrowed_(graph.size()) {}

const Range& Contractor::range_of(NodeId id) const {
  const std::optional<Range>& narrowed = narrowed_[id];
  return narrowed ? *narrowed : values_[id].range;
}

bool Contractor::narrow(NodeId id, const Range& limits) {
  const Range& old = range_of(id);
  if (limits.low <= old.low && old.high <= limits.high) return true;
  return !narrowed_[id].emplace(meet(Range(old), limits)).is_empty();
}

/// The result is one operand or the other.
bool Contractor::carry_choice(NodeId a, NodeId b, const Range& result) {
  const auto may_give = [&](NodeId id) {
    return values_[id].defined != Defined::nowhere && !meet(range_of(id), result).is_empty();
  };
  if (!may_give(a)) return may_give(b) && narrow(b, result);
  return may_give(b) || narrow(a, result);
}

bool Contractor::carry(const Node& node, const Range& result) {
  const NodeId a = node.args[0];
  const NodeId b = node.operands().back();
  const Range at_least{result.low, Range::everything().high};
  const Range at_most{Range::everything().low, result.high};
  switch (node.op) {
    case Op::Neg: return narrow(a, -result);
    case Op::Add: return narrow(a, result - range_of(b)) && narrow(b, result - range_of(a));
    case Op::Sub: return narrow(a, result + range_of(b)) && narrow(b, range_of(a) - result);
    case Op::Mul:
      if (a == b) {
        return narrow(a, with_magnitude(range_of(a), curve_of(Op::Sqrt, result, result).value));
      }
      return narrow(a, other_factor(result, range_of(b))) &&
             narrow(b, other_factor(result, range_of(a)));
    case Op::Strict: return narrow(a, result);
    case Op::Min: return narrow(a, at_least) && narrow(b, at_least) && carry_choice(a, b, result);
    case Op::Max: return narrow(a, at_most) && narrow(b, at_most) && carry_choice(a, b, result);
    case Op::MaxDefined: return carry_choice(a, b, result);
    case Op::If:  // These need not define their operands.
    case Op::Or: return true;
    default: return narrow(a, operand_of(node.op, result, range_of(a), range_of(b)));
  }
}

bool Contractor::carry_back(std::span<const NodeId> order) {
  for (const NodeId id : order) narrowed_[id].reset();
  const auto may_hold = [&](NodeId root) {
    return values_[root].defined != Defined::nowhere && narrow(root, {0, Range::everything().high});
  };
  const auto may_result = [&](NodeId id) {
    const std::optional<Range>& result = narrowed_[id];
    return !result || arity((*graph_)[id].op) == 0 || carry((*graph_)[id], *result);
  };
  return std::ranges::all_of(roots_, may_hold) &&
         std::ranges::all_of(std::views::reverse(order), may_result);
}

/// The margin is at most `most`, with each variable at its best end. So none can stray far from it.
bool Contractor::cut(const Form& margin) {
  if (!margin.radius.is_finite()) return true;
  Number most = up(mpfr_add, margin.center, margin.error);
  for (const auto& [variable, slope] : margin.coefficients) {
    const Range& place = places_[variable];
    most = up(mpfr_add, most, up(mpfr_mul, slope, slope.sign() > 0 ? place.high : place.low));
  }
  if (most.sign() < 0) return false;
  for (const auto& [variable, slope] : margin.coefficients) {
    if (slope.sign() == 0 || !most.is_finite()) continue;
    Range& place = places_[variable];
    const Number reach = up(mpfr_div, most, size_of(slope));
    place = meet(place, slope.sign() > 0 ? Range{down(mpfr_sub, place.high, reach), place.high}
                                         : Range{place.low, up(mpfr_add, place.low, reach)});
  }
  return true;
}

bool Contractor::shrink(Box& box, std::span<const Hint> hints) {
  roots_.clear();
  for (const Hint& hint : hints) roots_.push_back(margins_[hint.output]);
  const std::span order = values_.run(box, roots_);
  variables_.clear();
  std::ranges::copy_if(order, std::back_inserter(variables_),
                       [&](NodeId id) { return (*graph_)[id].op == Op::Variable; });
  if (!carry_back(order)) return false;

  const std::size_t count = box.size() / 2;
  places_.resize(count);
  const auto has_place = [&](const Form& form) {
    return form.radius.is_finite() && form.radius.sign() > 0;
  };
  for (const NodeId id : variables_) {
    const Form& form = values_[id].form;
    Range& place = places_[(*graph_)[id].index()] = {-1, 1};
    if (!has_place(form)) continue;
    place = meet(place, (range_of(id) - Range::of(form.center)) * inverse(Range::of(form.radius)));
  }

  Form combination;
  for (const Hint& hint : hints) {
    const Form& margin = values_[margins_[hint.output]].form;
    if (!cut(margin)) return false;
    if (hint.multiplier > 0) {
      combination.combine(1, Form(combination), hint.multiplier, margin, {0, 0});
    }
  }
  if (!cut(combination)) return false;

  for (const NodeId id : variables_) {
    const std::size_t k = (*graph_)[id].index();
    const Form& form = values_[id].form;
    Range range = range_of(id);
    if (has_place(form)) {
      range = meet(range, Range::of(form.center) + Range::of(form.radius) * places_[k]);
    }
    if (range.is_empty()) return false;
    box[k] = mpfr_get_d(range.low.get(), MPFR_RNDD);
    box[count + k] = mpfr_get_d(range.high.get(), MPFR_RNDU);
  }
  return true;
}

}  // namespace gavel::checker
