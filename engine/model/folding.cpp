#include "model/folding.hpp"

#include <algorithm>

namespace gavel {
namespace {

Rational floor_of(const Rational& value) {
  Rational whole;
  mpz_fdiv_q(whole.get_num_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return whole;
}

std::optional<Rational> fold_any_size(Op op, const Rational& a, const Rational& b) {
  switch (op) {
    case Op::Abs: return abs(a);
    case Op::Sign: return sgn(a);
    case Op::Floor: return floor_of(a);
    case Op::Ceil: return -floor_of(-a);
    case Op::Sqrt: return rational_power(a, Rational(1, 2), most_constant_bits);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Mod: return b == 0 ? std::nullopt : std::optional<Rational>(a - b * floor_of(a / b));
    case Op::Less: return a < b ? 1 : 0;
    case Op::LessEqual: return a <= b ? 1 : 0;
    case Op::Equal: return a == b ? 1 : 0;
    case Op::NotEqual: return a != b ? 1 : 0;
    case Op::And: return std::min(a, b);
    case Op::Or: return std::max(a, b);
    default: return fold_arithmetic(op, a, b);
  }
}

}  // namespace

std::optional<Rational> fold_arithmetic(Op op, const Rational& a, const Rational& b) {
  switch (op) {
    case Op::Neg: return Rational(-a);
    case Op::Add: return Rational(a + b);
    case Op::Sub: return Rational(a - b);
    case Op::Mul: return Rational(a * b);
    case Op::Div: return b == 0 ? std::nullopt : std::optional(Rational(a / b));
    case Op::Pow: return rational_power(a, b, most_constant_bits);
    default: return std::nullopt;
  }
}

std::optional<Rational> fold(Op op, const Rational& a, const Rational& b) {
  if (std::max(bit_size(a), bit_size(b)) > most_constant_bits) return std::nullopt;
  std::optional<Rational> value = fold_any_size(op, a, b);
  if (value && bit_size(*value) > most_constant_bits) value.reset();
  return value;
}

}  // namespace gavel
