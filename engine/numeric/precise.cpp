#include "numeric/precise.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace gavel {
namespace {

using MaybeExact = std::optional<ExactNumber>;

bool is_rational(const ExactNumber& a) { return a.pi_multiple == 0; }

MaybeExact plain(const std::optional<Rational>& value) {
  return value ? MaybeExact({*value, 0}) : std::nullopt;
}

ExactNumber scaled(const ExactNumber& a, const Rational& factor) {
  return {a.rational * factor, a.pi_multiple * factor};
}

MaybeExact exact_quotient(const ExactNumber& a, const ExactNumber& b) {
  if (is_rational(b)) return b.rational == 0 ? MaybeExact() : scaled(a, 1 / b.rational);
  const Rational ratio = a.pi_multiple / b.pi_multiple;
  return a.rational == ratio * b.rational ? plain(ratio) : std::nullopt;
}

/// The sine of `half_turns * pi`, where it is rational.
MaybeExact exact_sine(const Rational& half_turns) {
  const Rational sixths = 6 * half_turns;
  if (!is_integer(sixths)) return std::nullopt;
  const unsigned long step = mpz_fdiv_ui(sixths.get_num_mpz_t(), 12);
  constexpr std::array<double, 6> sines = {0, 0.5, -1, 1, -1, 0.5};  // -1: irrational.
  const double sine = sines.at(step % 6);
  return sine < 0 ? std::nullopt : plain(Rational(step < 6 ? sine : -sine));
}

/// The arcsine of `sine` as a multiple of pi, where that is rational.
std::optional<Rational> exact_arcsine(const Rational& sine) {
  if (sine == 0 || abs(sine) == 1) return Rational(sine / 2);
  return abs(sine) == 0.5 ? std::optional(Rational(sine / 3)) : std::nullopt;
}

MaybeExact exact_angle(const Rational& y, const Rational& x) {
  if (y == 0) return ExactNumber{0, x < 0 ? 1 : 0};
  if (x != 0 && abs(x) != abs(y)) return std::nullopt;
  return ExactNumber{0, Rational(sgn(y) * (2 - sgn(x))) / 4};
}

MaybeExact exact_log10(const Rational& a, std::size_t max_bits) {
  // Digit counts from GMP may be one too high.
  const auto digits = static_cast<long>(mpz_sizeinbase(a.get_num_mpz_t(), 10)) -
                      static_cast<long>(mpz_sizeinbase(a.get_den_mpz_t(), 10));
  for (const long exponent : {digits - 1, digits, digits + 1}) {
    if (rational_power(10, exponent, max_bits) == a) return plain(exponent);
  }
  return std::nullopt;
}

MaybeExact of_rationals(Op op, const Rational& a, const Rational& b, std::size_t max_bits) {
  switch (op) {
    case Op::Pow: return plain(rational_power(a, b, max_bits));
    case Op::Sqrt: return plain(rational_power(a, Rational(1, 2), max_bits));
    case Op::Cbrt: {
      const MaybeExact root = plain(rational_power(abs(a), Rational(1, 3), max_bits));
      return root ? MaybeExact(scaled(*root, sgn(a))) : std::nullopt;
    }
    case Op::Floor: {
      mpz_class whole;
      mpz_fdiv_q(whole.get_mpz_t(), a.get_num_mpz_t(), a.get_den_mpz_t());
      return plain(Rational(whole));
    }
    case Op::Asin:
    case Op::Acos: {
      const auto half_turns = exact_arcsine(a);
      if (!half_turns) return std::nullopt;
      return ExactNumber{0, op == Op::Asin ? *half_turns : Rational(0.5 - *half_turns)};
    }
    case Op::Atan: return exact_angle(a, 1);
    case Op::Atan2: return exact_angle(a, b);
    case Op::Log10: return exact_log10(a, max_bits);
    default: return std::nullopt;
  }
}

/// The result, where it is defined and can be told exactly.
MaybeExact exactly(Op op, const ExactNumber& a, const ExactNumber& b, std::size_t max_bits) {
  switch (op) {
    case Op::Neg: return ExactNumber{-a.rational, -a.pi_multiple};
    case Op::Add: return ExactNumber{a.rational + b.rational, a.pi_multiple + b.pi_multiple};
    case Op::Sub: return ExactNumber{a.rational - b.rational, a.pi_multiple - b.pi_multiple};
    case Op::Mul:
      if (is_rational(b)) return scaled(a, b.rational);
      return is_rational(a) ? MaybeExact(scaled(b, a.rational)) : std::nullopt;
    case Op::Div: return exact_quotient(a, b);
    case Op::Sin: return a.rational == 0 ? exact_sine(a.pi_multiple) : std::nullopt;
    case Op::Cos: return a.rational == 0 ? exact_sine(a.pi_multiple + 0.5) : std::nullopt;
    default:
      if (!is_rational(a) || !is_rational(b)) return std::nullopt;
      return of_rationals(op, a.rational, b.rational, max_bits);
  }
}

}  // namespace

Enclosure<PreciseRange> PreciseArithmetic::constant(const Rational& value) {
  return {ExactNumber{value, 0}};
}

Enclosure<PreciseRange> PreciseArithmetic::between(double low, double high) const {
  if (low == high) return constant(low);
  return {BigInterval(low, high, precision_)};
}

Enclosure<PreciseRange> PreciseArithmetic::pi() { return {ExactNumber{0, 1}}; }

BigInterval PreciseArithmetic::to_interval(const Range& a) const {
  const auto* exact = std::get_if<ExactNumber>(&a);
  if (exact == nullptr) return std::get<BigInterval>(a);
  BigInterval rational(exact->rational, precision_);
  if (is_rational(*exact)) return rational;
  const auto rest = enclose(Op::Mul, {exact->pi_multiple, precision_}, BigInterval::pi(precision_));
  return enclose(Op::Add, rational, rest.range).range;
}

Signs PreciseArithmetic::signs(const Range& a) const {
  const auto* exact = std::get_if<ExactNumber>(&a);
  if (exact == nullptr || !is_rational(*exact)) return to_interval(a).signs();
  return Signs::between(sgn(exact->rational), sgn(exact->rational));
}

Enclosure<PreciseRange> PreciseArithmetic::apply(Op op, const Range& a, const Range& b) const {
  const auto* exact_a = std::get_if<ExactNumber>(&a);
  const auto* exact_b = std::get_if<ExactNumber>(&b);
  if (exact_a != nullptr && exact_b != nullptr) {
    MaybeExact result = exactly(op, *exact_a, *exact_b, max_exact_bits());
    if (result && bit_size(result->rational) + bit_size(result->pi_multiple) <= max_exact_bits()) {
      return {std::move(*result)};
    }
  }
  const BigInterval left = to_interval(a);
  Enclosure<BigInterval> result = enclose(op, left, arity(op) == 1 ? left : to_interval(b));
  if (!result.defined()) return result.state;

  // Such values as exp(0) and floor(pi) are exact again.
  const mpfr_srcptr value = result.range.low.get();
  const bool modest =
      mpfr_zero_p(value) || (mpfr_regular_p(value) && std::abs(mpfr_get_exp(value)) <= precision_);
  if (!modest || !result.range.is_point()) return {std::move(result.range)};
  ExactNumber exact;
  mpfr_get_q(exact.rational.get_mpq_t(), value);
  return {std::move(exact)};
}

Interval PreciseArithmetic::rounded(const Range& a, mpfr_rnd_t rounding) const {
  const auto* exact = std::get_if<ExactNumber>(&a);
  if (rounding == MPFR_RNDN && exact != nullptr && is_rational(*exact)) {
    const double value = nearest_double(exact->rational);
    return {value, value};
  }
  const BigInterval range = to_interval(a);
  return {mpfr_get_d(range.low.get(), rounding), mpfr_get_d(range.high.get(), rounding)};
}

}  // namespace gavel
