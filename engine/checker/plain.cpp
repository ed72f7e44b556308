#include "checker/plain.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

namespace gavel::checker {
namespace {

/// A longer number stays a formula.
constexpr std::size_t most_bits = 16'384;
constexpr int highest_power_as_products = 64;

std::size_t bits_of(const Rational& value) {
  return mpz_sizeinbase(value.get_num_mpz_t(), 2) + mpz_sizeinbase(value.get_den_mpz_t(), 2);
}

std::optional<Rational> exact_power(const Rational& base, const Rational& exponent) {
  const mpz_class times = abs(exponent.get_num());
  const mpz_class& degree = exponent.get_den();
  if ((base < 0 && degree != 1) || (base == 0 && exponent < 0) || degree > most_bits) return {};
  Rational root;
  if (mpz_root(root.get_num_mpz_t(), base.get_num_mpz_t(), degree.get_ui()) == 0 ||
      mpz_root(root.get_den_mpz_t(), base.get_den_mpz_t(), degree.get_ui()) == 0 ||
      times * bits_of(root) > 2 * most_bits) {
    return {};
  }
  mpz_pow_ui(root.get_num_mpz_t(), root.get_num_mpz_t(), times.get_ui());
  mpz_pow_ui(root.get_den_mpz_t(), root.get_den_mpz_t(), times.get_ui());
  return exponent < 0 ? Rational(1 / root) : root;
}

Rational floor_of(const Rational& value) {
  Rational whole;
  mpz_fdiv_q(whole.get_num_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return whole;
}

/// The sine of `multiple` times pi, if it is rational.
std::optional<Rational> exact_sine(const Rational& multiple) {
  const Rational sixths = 6 * multiple;
  if (sixths.get_den() != 1) return {};
  const unsigned long place = mpz_fdiv_ui(sixths.get_num_mpz_t(), 12);
  constexpr std::array halves = {0, 1, -1, 2, -1, 1};
  if (halves.at(place % 6) < 0) return {};
  return Rational(Rational(place < 6 ? halves.at(place) : -halves.at(place - 6)) / 2);
}

/// Of `rational + multiple * pi`, if a few digits of pi tell.
std::optional<int> sign_of(const Rational& rational, const Rational& multiple) {
  const int with_less = sgn(rational + multiple * Rational(std::numbers::pi - 1e-15));
  const int with_more = sgn(rational + multiple * Rational(std::numbers::pi + 1e-15));
  return with_less == with_more ? std::optional(with_less) : std::nullopt;
}

std::optional<Rational> of_rationals(Op op, const Rational& a, const Rational& b) {
  const auto truth = [](bool holds) { return Rational(holds ? 1 : 0); };
  switch (op) {
    case Op::Div: return exact_power(a, -1);
    case Op::Pow: return exact_power(a, b);
    case Op::Sqrt: return exact_power(a, {1, 2});
    case Op::Cbrt: {
      const std::optional<Rational> size = exact_power(abs(a), {1, 3});
      return size ? std::optional(Rational(sgn(a) * *size)) : std::nullopt;
    }
    case Op::Sign: return Rational(sgn(a));
    case Op::Floor: return floor_of(a);
    case Op::Ceil: return Rational(-floor_of(-a));
    case Op::Less: return truth(a < 0);
    case Op::LessEqual: return truth(a <= 0);
    case Op::Equal: return truth(a == 0);
    case Op::NotEqual: return truth(a != 0);
    default: return {};
  }
}

}  // namespace

std::optional<Plain::Exact> Plain::exact(NodeId id) const {
  if (const Rational* literal = graph_.literal(id)) return Exact{*literal, 0};
  const auto found = with_pi_.find(id);
  return found == with_pi_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Plain::Exact> Plain::folded(Op op, const Exact& a, const Exact& b) {
  std::optional<Rational> value;
  switch (op) {
    case Op::Neg: return Exact{-a.rational, -a.pi_multiple};
    case Op::Add: return Exact{a.rational + b.rational, a.pi_multiple + b.pi_multiple};
    case Op::Sub: return Exact{a.rational - b.rational, a.pi_multiple - b.pi_multiple};
    case Op::Mul:
      if (a.pi_multiple != 0 && b.pi_multiple != 0) return {};
      return Exact{a.rational * b.rational,
                   a.rational * b.pi_multiple + a.pi_multiple * b.rational};
    case Op::Min:
    case Op::Max: {
      const std::optional<int> order =
          sign_of(a.rational - b.rational, a.pi_multiple - b.pi_multiple);
      return order ? std::optional((*order < 0) == (op == Op::Min) ? a : b) : std::nullopt;
    }
    case Op::Abs: {
      const std::optional<int> sign = sign_of(a.rational, a.pi_multiple);
      return sign ? std::optional(Exact{*sign * a.rational, *sign * a.pi_multiple}) : std::nullopt;
    }
    case Op::Sin:
    case Op::Cos:
      if (a.rational == 0) value = exact_sine(a.pi_multiple + Rational(op == Op::Cos ? 0.5 : 0));
      break;
    default:
      if (a.pi_multiple == 0 && b.pi_multiple == 0) {
        value = of_rationals(op, a.rational, b.rational);
      }
  }
  return value ? std::optional(Exact{*value, 0}) : std::nullopt;
}

NodeId Plain::node_of(const Exact& value) {
  if (value.pi_multiple == 0) return number(value.rational);
  const NodeId pi = merge_(graph_.leaf(Op::Pi));
  const NodeId multiple = merge_(graph_.apply(Op::Mul, number(value.pi_multiple), pi));
  const NodeId sum = merge_(graph_.apply(Op::Add, number(value.rational), multiple));
  with_pi_.try_emplace(sum, value);
  return sum;
}

/// A unary operation has its operand twice.
NodeId Plain::primitive(Op op, NodeId a, NodeId b) {
  const std::optional<Exact> first = graph_[a].varies || graph_[b].varies ? std::nullopt : exact(a);
  if (const std::optional<Exact> second = first ? exact(b) : std::nullopt; first && second) {
    const std::optional<Exact> value = folded(op, *first, *second);
    if (value && bits_of(value->rational) + bits_of(value->pi_multiple) <= most_bits) {
      return node_of(*value);
    }
  }
  // A sine is always made before its cosine, which fixes their order in an identity.
  if (op == Op::Cos) merge_(graph_.apply(Op::Sin, a));
  return merge_(graph_.apply(op, a, arity(op) == 2 ? b : 0));
}

NodeId Plain::quotient(NodeId a, NodeId b) {
  const std::optional<Exact> below = with_pi_.contains(b) ? exact(b) : std::nullopt;
  if (const std::optional<Exact> above = below ? exact(a) : std::nullopt; above && below) {
    const Rational ratio = above->pi_multiple / below->pi_multiple;
    if (above->rational == ratio * below->rational) return number(ratio);
  }
  const NodeId inverse = primitive(Op::Div, b, b);
  return a == number(1) ? inverse : primitive(Op::Mul, a, inverse);
}

NodeId Plain::power(NodeId base, NodeId exponent) {
  const Rational* literal = graph_.literal(exponent);
  if (literal != nullptr && *literal == 0.5) return primitive(Op::Sqrt, base, base);
  if (literal == nullptr || literal->get_den() != 1 || *literal == 0 ||
      abs(*literal) > highest_power_as_products) {
    return primitive(Op::Pow, base, exponent);
  }
  const long times = literal->get_num().get_si();
  const auto size = static_cast<unsigned>(std::abs(times));
  NodeId result = base;
  for (unsigned bit = std::bit_floor(size) >> 1; bit != 0; bit >>= 1) {
    result = primitive(Op::Mul, result, result);
    if ((size & bit) != 0) result = primitive(Op::Mul, result, base);
  }
  return times < 0 ? primitive(Op::Div, result, result) : result;
}

NodeId Plain::apply(Op op, NodeId a, NodeId b, NodeId c) {
  const auto unary = [&](Op which, NodeId operand) { return primitive(which, operand, operand); };
  switch (op) {
    case Op::Div: return quotient(a, b);
    case Op::Pow: return power(a, b);
    case Op::Tan:
    case Op::Cot: {
      const NodeId sine = unary(Op::Sin, a);
      const NodeId cosine = unary(Op::Cos, a);
      return op == Op::Tan ? quotient(sine, cosine) : quotient(cosine, sine);
    }
    case Op::Sec: return unary(Op::Div, unary(Op::Cos, a));
    case Op::Csc: return unary(Op::Div, unary(Op::Sin, a));
    case Op::Mod:
      return primitive(Op::Sub, a, primitive(Op::Mul, b, unary(Op::Floor, quotient(a, b))));
    case Op::Hypot: {
      const NodeId first = primitive(Op::Mul, a, a);
      return unary(Op::Sqrt, primitive(Op::Add, first, primitive(Op::Mul, b, b)));
    }
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
    case Op::NotEqual: return unary(op, primitive(Op::Sub, a, b));
    case Op::Near:
      return unary(Op::LessEqual, primitive(Op::Sub, unary(Op::Abs, primitive(Op::Sub, a, b)), c));
    case Op::And: return primitive(Op::Min, a, b);
    case Op::If:
      if (const Rational* truth = graph_.literal(a)) return *truth > 0 ? b : c;
      return merge_(graph_.apply(op, a, b, c));
    default: return primitive(op, a, arity(op) == 1 ? a : b);
  }
}

std::vector<NodeId> Plain::copy(const Graph& source, std::span<const NodeId> roots,
                                std::span<const NodeId> variables) {
  std::vector<NodeId> images(source.size());
  for (const NodeId id : source.schedule(roots)) {
    const Node& node = source[id];
    const auto operand = [&](unsigned k) {
      return k < arity(node.op) ? images[node.args.at(k)] : 0;
    };
    switch (node.op) {
      case Op::Constant: images[id] = number(*source.literal(id)); break;
      case Op::Pi: images[id] = node_of({0, 1}); break;
      case Op::Variable: images[id] = variables[node.index()]; break;
      case Op::Parameter: images[id] = operand(0); break;
      default: images[id] = apply(node.op, operand(0), operand(1), operand(2));
    }
  }
  std::vector<NodeId> copies;
  for (const NodeId root : roots) copies.push_back(images[root]);
  return copies;
}

}  // namespace gavel::checker
