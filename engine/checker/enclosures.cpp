#include "checker/enclosures.hpp"

#include <algorithm>
#include <limits>

namespace gavel::checker {
namespace {

/// A form with more coefficients becomes its range, so that long sums take linear time.
constexpr std::size_t most_coefficients = 128;

Number add_up(const Number& a, const Number& b) { return up(mpfr_add, a, b); }
Number times_up(const Number& a, const Number& b) { return up(mpfr_mul, a, b); }

/// Wherever a result is defined, it is in `range`, and in `a_slope * a + b_slope * b + rest`.
struct Step {
  Defined defined = Defined::maybe;
  Range range;
  Number a_slope = 0;
  Number b_slope = 0;
  Range rest = Range::everything();
};

/// The line has the slope of the chord. The function leaves a chord by at most an eighth of its
/// second derivative times the square of the width.
Step along(const Curve& curve) {
  const auto& [low, high] = curve.domain;
  const Number slope = nearest(mpfr_div, nearest(mpfr_sub, curve.at_high.low, curve.at_low.low),
                               nearest(mpfr_sub, high, low));
  if (!slope.is_finite() || !low.is_finite() || !high.is_finite() ||
      !Ball(curve.bend).radius.is_finite()) {
    return {curve.defined, curve.value};
  }
  const Range ends = hull(curve.at_low - enclosed(mpfr_mul, slope, low),
                          curve.at_high - enclosed(mpfr_mul, slope, high));
  const Range sag = Range{-0.125, 0} * square(enclosed(mpfr_sub, high, low)) * curve.bend;
  return {curve.defined, curve.value, slope, 0, ends + sag};
}

Step absolute(const Range& x) {
  const Number slope = nearest(mpfr_div, nearest(mpfr_sub, size_of(x.high), size_of(x.low)),
                               nearest(mpfr_sub, x.high, x.low));
  if (!slope.is_finite()) return {Defined::everywhere, magnitude(x)};
  const auto rest_at = [&](const Number& a) {
    return Range::of(size_of(a)) - enclosed(mpfr_mul, slope, a);
  };
  const Range ends = hull(rest_at(x.low), rest_at(x.high));
  return {Defined::everywhere, magnitude(x), slope, 0, x.holds_zero() ? hull(ends, {0, 0}) : ends};
}

/// With `a = p + s` and `b = q + t`, the product is `q * a + p * b - p * q + s * t`.
Step product(const Range& a, const Range& b, bool same) {
  const Ball p(a);
  const Ball q = same ? p : Ball(b);
  const Range range = same ? square(a) : a * b;
  if (!p.radius.is_finite() || !q.radius.is_finite()) return {Defined::everywhere, range};
  const Number most = times_up(p.radius, q.radius);
  return {Defined::everywhere, range, q.center, p.center,
          Range{same ? Number(0) : -most, most} - enclosed(mpfr_mul, p.center, q.center)};
}

Step first_of(const Range& a, Defined defined = Defined::everywhere) {
  return {defined, a, 1, 0, {0, 0}};
}
Step second_of(const Range& b, Defined defined = Defined::everywhere) {
  return {defined, b, 0, 1, {0, 0}};
}

Step greatest(const Range& a, const Range& b) {
  if (b.high <= a.low) return first_of(a);
  if (a.high <= b.low) return second_of(b);
  return {Defined::everywhere, {meet(a, b).low, hull(a, b).high}};
}

/// For an operation that needs all its operands, where they are defined.
Step strict_step(Op op, const Range& a, const Range& b, bool same) {
  switch (op) {
    case Op::Neg: return {Defined::everywhere, -a, -1, 0, {0, 0}};
    case Op::Add: return {Defined::everywhere, a + b, 1, 1, {0, 0}};
    case Op::Sub: return {Defined::everywhere, a - b, 1, -1, {0, 0}};
    case Op::Mul: return product(a, b, same);
    case Op::Abs: return absolute(a);
    case Op::Max: return greatest(a, b);
    case Op::Min: {
      Step step = greatest(-a, -b);
      step.range = -step.range;
      return step;
    }
    case Op::Strict:
      if (a.high.sign() <= 0) return {Defined::nowhere, a};
      return first_of(a, a.low.sign() > 0 ? Defined::everywhere : Defined::maybe);
    default: return along(curve_of(op, a, b));
  }
}

/// The greater of the sides that are defined.
Step greatest_defined(const Value& a, const Value& b) {
  if (b.defined == Defined::nowhere) return first_of(a.range, a.defined);
  if (a.defined == Defined::nowhere) return second_of(b.range, b.defined);
  Range range = hull(a.range, b.range);
  for (const Value* side : {&a, &b}) {
    if (side->defined == Defined::everywhere && range.low < side->range.low) {
      range.low = side->range.low;
    }
  }
  return {std::max(a.defined, b.defined), range};
}

/// True where either side is, and false only where both are.
Step either(const Value& a, const Value& b) {
  const auto may_be_false = [](const Value& side) {
    return side.defined != Defined::nowhere && side.range.low.sign() <= 0;
  };
  const auto may_be_true = [](const Value& side) {
    return side.defined != Defined::nowhere && side.range.high.sign() > 0;
  };
  const auto is_true = [&](const Value& side) {
    return side.defined == Defined::everywhere && !may_be_false(side);
  };
  const bool sure =
      is_true(a) || is_true(b) || std::min(a.defined, b.defined) == Defined::everywhere;
  return {sure ? Defined::everywhere : Defined::maybe,
          {may_be_false(a) && may_be_false(b) ? 0.0 : 1.0,
           may_be_true(a) || may_be_true(b) ? 1.0 : 0.0}};
}

Step branch(const Value& condition, const Value& a, const Value& b) {
  if (condition.defined == Defined::nowhere) return {Defined::nowhere, a.range};
  const bool is_true = condition.range.low.sign() > 0;
  const bool is_false = condition.range.high.sign() <= 0;
  if (is_true) return first_of(a.range, std::min(condition.defined, a.defined));
  if (is_false) return second_of(b.range, std::min(condition.defined, b.defined));
  if (b.defined == Defined::nowhere) return first_of(a.range, std::min(Defined::maybe, a.defined));
  if (a.defined == Defined::nowhere) return second_of(b.range, Defined::maybe);
  return {std::min({condition.defined, a.defined, b.defined}), hull(a.range, b.range)};
}

}  // namespace

void Form::become(const Ball& ball) {
  const bool bounded = ball.radius.is_finite();
  center = bounded ? ball.center : Number(0);
  error = radius = bounded ? ball.radius : Number(std::numeric_limits<double>::infinity());
  coefficients.clear();
}

void Form::combine(const Number& a_slope, const Form& a, const Number& b_slope, const Form& b,
                   const Range& rest) {
  become(Ball(rest));
  Number scale = size_of(center);
  const auto take = [&](const Number& slope, const Form& part) -> std::span<const Coefficient> {
    if (slope.sign() == 0 && !slope.is_nan()) return {};
    const Number size = size_of(slope);
    center = nearest(mpfr_add, center, nearest(mpfr_mul, slope, part.center));
    error = add_up(error, times_up(size, part.error));
    scale = add_up(scale, times_up(size, add_up(size_of(part.center), part.radius)));
    return part.coefficients;
  };
  std::span from_a = take(a_slope, a);
  std::span from_b = take(b_slope, b);
  // No sum here has more than three roundings, each by 2^-63 of it. The rest covers underflow.
  mpfr_mul_2si(scale.get(), scale.get(), -61, MPFR_RNDU);
  static const Number underflow = std::numeric_limits<double>::denorm_min();
  radius = error = add_up(error, add_up(scale, underflow));

  while (!from_a.empty() || !from_b.empty()) {
    const bool in_a =
        !from_a.empty() && (from_b.empty() || from_a[0].variable <= from_b[0].variable);
    const bool in_b =
        !from_b.empty() && (from_a.empty() || from_b[0].variable <= from_a[0].variable);
    const Coefficient& first = in_a ? from_a[0] : from_b[0];
    Number value = nearest(mpfr_mul, in_a ? a_slope : b_slope, first.value);
    if (in_a && in_b) value = nearest(mpfr_add, value, nearest(mpfr_mul, b_slope, from_b[0].value));
    radius = add_up(radius, size_of(value));
    coefficients.push_back({first.variable, value});
    if (in_a) from_a = from_a.subspan(1);
    if (in_b) from_b = from_b.subspan(1);
  }
  if (!radius.is_finite() || !center.is_finite()) become(Ball(Range::everything()));
}

Enclosures::Enclosures(const Graph& graph, mpfr_prec_t precision)
    : graph_(&graph), precision_(precision), values_(graph.size()), settled_(graph.size()) {}

std::span<const NodeId> Enclosures::run(const Box& box, std::span<const NodeId> roots) {
  if (!std::ranges::equal(roots, roots_)) {
    roots_.assign(roots.begin(), roots.end());
    order_ = graph_->schedule(roots);
  }
  for (const NodeId id : order_) {
    if (settled_[id]) continue;
    arity((*graph_)[id].op) == 0 ? enclose_leaf(id, box) : enclose(id);
    settled_[id] = !(*graph_)[id].varies;
  }
  return order_;
}

void Enclosures::enclose_leaf(NodeId id, const Box& box) {
  const Node& node = (*graph_)[id];
  auto& [defined, range, form] = values_[id];
  defined = Defined::everywhere;
  if (node.op == Op::Variable) {
    range = {box[node.index()], box[box.size() / 2 + node.index()]};
  } else if (node.op == Op::Pi) {
    range = Range::pi(precision_);
  } else {
    range = {Number::blank(precision_), Number::blank(precision_)};
    mpfr_set_q(range.low.get(), graph_->literal(id)->get_mpq_t(), MPFR_RNDD);
    mpfr_set_q(range.high.get(), graph_->literal(id)->get_mpq_t(), MPFR_RNDU);
  }
  form.become(Ball(range));
  if (node.op == Op::Variable && form.radius.is_finite()) {
    form.coefficients.push_back({node.index(), form.radius});
    form.error = 0;
  }
}

void Enclosures::enclose(NodeId id) {
  const Node& node = (*graph_)[id];
  const std::span operands = node.operands();
  const Value& a = values_[operands[node.op == Op::If ? 1 : 0]];
  const Value& b = values_[operands.back()];
  const Step step = [&] {
    if (node.op == Op::If) return branch(values_[operands[0]], a, b);
    if (node.op == Op::Or) return either(a, b);
    if (node.op == Op::MaxDefined) return greatest_defined(a, b);
    const Defined both = std::min(a.defined, b.defined);
    if (both == Defined::nowhere) return Step{both, {}};
    Step strict = strict_step(node.op, a.range, b.range, &a == &b);
    strict.defined = std::min(strict.defined, both);
    return strict;
  }();

  auto& [defined, range, form] = values_[id];
  defined = step.defined;
  range = step.range;
  if (defined == Defined::nowhere) return;
  const Ball ball(range);
  form.combine(step.a_slope, a.form, step.b_slope, b.form, step.rest);
  if (form.radius.is_finite()) {
    range =
        meet(range, {down(mpfr_sub, form.center, form.radius), add_up(form.center, form.radius)});
  }
  if (ball.radius <= form.error || form.coefficients.size() > most_coefficients) form.become(ball);
  if (range.is_empty()) defined = Defined::nowhere;
}

}  // namespace gavel::checker
