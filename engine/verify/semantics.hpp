#pragma once

// What each operation means over the reals, in terms of a rigorous arithmetic's primitives.

#include "numeric/enclosure.hpp"
#include "numeric/operations.hpp"

namespace gavel {

template <class Arithmetic>
class Semantics {
 public:
  using Value = Enclosure<typename Arithmetic::Range>;

  explicit Semantics(const Arithmetic& arithmetic) : arithmetic_(&arithmetic) {}

  /// Passing one object as both `a` and `b` says that they are the same number.
  /// Operands that the operation does not take are ignored.
  [[nodiscard]] Value apply(Op op, const Value& a, const Value& b, const Value& c) const {
    switch (op) {
      case Op::Tan: return primitive(Op::Div, primitive(Op::Sin, a), primitive(Op::Cos, a));
      case Op::Cot: return primitive(Op::Div, primitive(Op::Cos, a), primitive(Op::Sin, a));
      case Op::Sec: return primitive(Op::Div, number(1), primitive(Op::Cos, a));
      case Op::Csc: return primitive(Op::Div, number(1), primitive(Op::Sin, a));
      case Op::Abs: return magnitude(a);
      case Op::Sign: return sign(a);
      case Op::Ceil: return primitive(Op::Neg, primitive(Op::Floor, primitive(Op::Neg, a)));
      case Op::Strict: return a.defined() && signs(a).zero ? Value(Definedness::undecided) : a;
      case Op::Sub: return difference(a, b);
      case Op::Div: return quotient(a, b);
      case Op::Mod:
        return difference(a, primitive(Op::Mul, b, primitive(Op::Floor, quotient(a, b))));
      case Op::Hypot: return primitive(Op::Sqrt, primitive(Op::Add, square(a), square(b)));
      case Op::Min:
      case Op::Max: return extreme(op, a, b);
      case Op::Less: return compare(a, b, {.negative = true});
      case Op::LessEqual: return compare(a, b, {.negative = true, .zero = true});
      case Op::Equal: return compare(a, b, {.zero = true});
      case Op::NotEqual: return compare(a, b, {.negative = true, .positive = true});
      case Op::Near:
        return compare(magnitude(difference(a, b)), c, {.negative = true, .zero = true});
      case Op::And: return primitive(Op::Min, a, b);
      case Op::Or: return either(a, b);
      case Op::MaxDefined:
        if (a.state == Definedness::undefined) return b;
        return b.state == Definedness::undefined ? a : extreme(Op::Max, a, b);
      case Op::If:
        if (!a.defined()) return a.state;
        if (is_true(a)) return b;
        return signs(a).only_zero() ? c : Value(Definedness::undecided);
      default: return arity(op) == 1 ? primitive(op, a) : primitive(op, a, b);
    }
  }

 private:
  [[nodiscard]] Value primitive(Op op, const Value& a, const Value& b) const {
    if (a.defined() && b.defined()) return arithmetic_->apply(op, a.range, b.range);
    const bool hopeless = a.state == Definedness::undefined || b.state == Definedness::undefined;
    return hopeless ? Definedness::undefined : Definedness::undecided;
  }
  [[nodiscard]] Value primitive(Op op, const Value& a) const { return primitive(op, a, a); }
  [[nodiscard]] Value number(double value) const { return arithmetic_->between(value, value); }
  [[nodiscard]] Signs signs(const Value& a) const { return arithmetic_->signs(a.range); }
  [[nodiscard]] bool is_true(const Value& a) const {
    return a.defined() && signs(a).only_positive();
  }

  [[nodiscard]] Value difference(const Value& a, const Value& b) const {
    return &a == &b && a.defined() ? number(0) : primitive(Op::Sub, a, b);
  }

  [[nodiscard]] Value quotient(const Value& a, const Value& b) const {
    return &a == &b && a.defined() && !signs(a).zero ? number(1) : primitive(Op::Div, a, b);
  }

  [[nodiscard]] Value square(const Value& a) const { return primitive(Op::Pow, a, number(2)); }

  // These pick an operand where they can, so that an exact one stays exact.

  [[nodiscard]] Value magnitude(const Value& a) const {
    if (!a.defined() || !signs(a).negative) return a;
    return primitive(signs(a).positive ? Op::Abs : Op::Neg, a);
  }

  [[nodiscard]] Value extreme(Op op, const Value& a, const Value& b) const {
    const Value gap = difference(a, b);
    if (gap.defined() && !signs(gap).positive) return op == Op::Min ? a : b;
    if (gap.defined() && !signs(gap).negative) return op == Op::Min ? b : a;
    return primitive(op, a, b);
  }

  [[nodiscard]] Value sign(const Value& a) const {
    if (!a.defined()) return a.state;
    const auto [negative, zero, positive] = signs(a);
    const double inner = zero ? 0 : 1;
    return arithmetic_->between(negative ? -1 : inner, positive ? 1 : -inner);
  }

  /// True where the sign of `a - b` is among `wanted`.
  [[nodiscard]] Value compare(const Value& a, const Value& b, Signs wanted) const {
    const Value gap = difference(a, b);
    if (!gap.defined()) return gap.state;
    const Signs found = signs(gap);
    const auto may_be = [&](bool truth) {
      return (found.negative && wanted.negative == truth) || (found.zero && wanted.zero == truth) ||
             (found.positive && wanted.positive == truth);
    };
    return arithmetic_->between(may_be(false) ? 0 : 1, may_be(true) ? 1 : 0);
  }

  /// One side that is defined and true is enough.
  [[nodiscard]] Value either(const Value& a, const Value& b) const {
    if (is_true(a) || is_true(b)) return number(1);
    if (a.defined() && b.defined()) return primitive(Op::Max, a, b);
    const auto may_be_true = [&](const Value& side) {
      return side.defined() ? signs(side).positive : side.state == Definedness::undecided;
    };
    return may_be_true(a) || may_be_true(b) ? Definedness::undecided : Definedness::undefined;
  }

  const Arithmetic* arithmetic_;
};

}  // namespace gavel
