#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gavel {

using Rational = mpq_class;

inline constexpr std::size_t max_decimal_length = 10'000;
inline constexpr long max_decimal_exponent = 4'000;

/// The exact value of a well-formed decimal such as "-1.5e-3". Empty past the limits above.
[[nodiscard]] std::optional<Rational> parse_decimal(std::string_view text);

/// The reverse. Empty if the digits would not end, or would pass the limits.
[[nodiscard]] std::optional<std::string> exact_decimal(const Rational& value);

[[nodiscard]] double nearest_double(const Rational& value);

/// The bits of the numerator and the denominator together.
[[nodiscard]] std::size_t bit_size(const Rational& value);

[[nodiscard]] inline bool is_integer(const Rational& value) { return value.get_den() == 1; }

/// `base ^ exponent`, if that is defined, is rational, and takes at most about `max_bits`.
[[nodiscard]] std::optional<Rational> rational_power(const Rational& base, const Rational& exponent,
                                                     std::size_t max_bits);

}  // namespace gavel
