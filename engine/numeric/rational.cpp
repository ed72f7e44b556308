#include "numeric/rational.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>

#include "numeric/big_float.hpp"

namespace gavel {
namespace {

constexpr long most_short_digits = 19;

/// Files are full of these, and GMP's general routes cost several times as much.
std::optional<Rational> short_decimal(std::string_view text, long exponent) {
  std::uint64_t numerator = 0;
  bool is_fraction = false;
  for (const char c : text) {
    is_fraction = is_fraction || c == '.';
    if (c < '0') continue;
    numerator = 10 * numerator + (c - '0');
    exponent -= is_fraction ? 1 : 0;
  }
  if (exponent > 0 || exponent < -most_short_digits) return std::nullopt;
  std::uint64_t denominator = 1;
  for (; exponent < 0; ++exponent) {
    numerator % 2 == 0 ? numerator /= 2 : denominator *= 2;
    numerator % 5 == 0 ? numerator /= 5 : denominator *= 5;
  }
  std::optional<Rational> value(std::in_place);
  mpq_set_ui(value->get_mpq_t(), numerator, denominator);
  if (text.starts_with('-')) mpq_neg(value->get_mpq_t(), value->get_mpq_t());
  return value;
}

}  // namespace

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
  if (text.size() <= most_short_digits && std::abs(exponent) <= most_short_digits) {
    if (std::optional<Rational> value = short_decimal(text, exponent)) return value;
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

std::optional<std::string> exact_decimal(const Rational& value) {
  if (is_integer(value) && bit_size(value) < 70) return value.get_str();
  const auto take_out = [](mpz_class& whole, unsigned factor) {
    return static_cast<long>(
        mpz_remove(whole.get_mpz_t(), whole.get_mpz_t(), mpz_class(factor).get_mpz_t()));
  };
  mpz_class rest = value.get_den();
  const long twos = take_out(rest, 2);
  long places = std::max(twos, take_out(rest, 5));
  if (rest != 1) return std::nullopt;
  mpz_ui_pow_ui(rest.get_mpz_t(), 10, places);
  rest = abs(rest * value.get_num() / value.get_den());
  places -= take_out(rest, 10);

  std::string text = rest.get_str();
  if (std::abs(places) > max_decimal_exponent || text.size() + 8 > max_decimal_length) {
    return std::nullopt;
  }
  if (places < 0 || places > std::ssize(text) + 5) {
    text += 'e' + std::to_string(-places);
  } else if (places > 0) {
    text.insert(0, std::max(0L, places + 1 - std::ssize(text)), '0');
    text.insert(text.size() - places, ".");
  }
  return value < 0 ? '-' + text : text;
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
