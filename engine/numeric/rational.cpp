#include "numeric/rational.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

#include "numeric/big_float.hpp"

namespace gavel {

std::optional<Rational> parse_decimal(std::string_view text) {
  if (text.size() > max_decimal_length) return std::nullopt;
  long exponent = 0;
  if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view digits = text.substr(mark + (text[mark + 1] == '+' ? 2 : 1));
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
    if (read.ec != std::errc{} || exponent < -max_decimal_exponent ||
        exponent > max_decimal_exponent) {
      return std::nullopt;
    }
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const auto point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  Rational value;
  value.get_num().set_str(digits, 10);
  mpz_ui_pow_ui(value.get_den_mpz_t(), 10, std::abs(exponent));
  if (exponent > 0) {
    value.get_num() *= value.get_den();
    value.get_den() = 1;
  }
  value.canonicalize();
  return value;
}

double nearest_double(const Rational& value) {
  constexpr long digits = std::numeric_limits<double>::digits;
  const auto bits = [](const mpz_class& whole) {
    return static_cast<long>(mpz_sizeinbase(whole.get_mpz_t(), 2));
  };
  if (std::max(bits(value.get_num()), bits(value.get_den())) <= digits) {
    return value.get_num().get_d() / value.get_den().get_d();
  }
  // Rounding to odd first keeps the second rounding right, for subnormals too.
  BigFloat wide(2 * digits);
  const bool inexact = mpfr_set_q(wide.get(), value.get_mpq_t(), MPFR_RNDZ) != 0;
  if (inexact && mpfr_min_prec(wide.get()) < 2 * digits) {
    (value > 0 ? mpfr_nextabove : mpfr_nextbelow)(wide.get());
  }
  return mpfr_get_d(wide.get(), MPFR_RNDN);
}

std::size_t bit_size(const Rational& value) {
  return mpz_sizeinbase(value.get_num_mpz_t(), 2) + mpz_sizeinbase(value.get_den_mpz_t(), 2);
}

std::optional<Rational> rational_power(const Rational& base, const Rational& exponent,
                                       std::size_t max_bits) {
  if (exponent == 0 || base == 1) return Rational(1);
  if (base == 0) return exponent > 0 ? std::optional(base) : std::nullopt;
  if (base < 0 && !is_integer(exponent)) return std::nullopt;
  const mpz_class times = abs(exponent.get_num());
  if (exponent.get_den() > bit_size(base) || times > max_bits / bit_size(base) + 1) {
    return std::nullopt;
  }
  Rational result = base;
  for (mpz_class* part : {&result.get_num(), &result.get_den()}) {
    if (mpz_root(part->get_mpz_t(), part->get_mpz_t(), exponent.get_den().get_ui()) == 0) {
      return std::nullopt;
    }
    mpz_pow_ui(part->get_mpz_t(), part->get_mpz_t(), times.get_ui());
  }
  return exponent > 0 ? result : Rational(1 / result);
}

}  // namespace gavel
