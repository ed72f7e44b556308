#pragma once

#include <optional>

#include "numeric/operations.hpp"
#include "numeric/rational.hpp"

namespace gavel {

/// Larger constants stay as formulas.
inline constexpr std::size_t most_constant_bits = 2048;

/// The result of a sign, a sum, a product, a quotient or a power, if that is defined and rational.
/// A unary operation ignores `b`.
[[nodiscard]] std::optional<Rational> fold_arithmetic(Op op, const Rational& a, const Rational& b);

/// The same, and for the operations that pick, round or compare. Empty past `most_constant_bits`.
[[nodiscard]] std::optional<Rational> fold(Op op, const Rational& a, const Rational& b);

}  // namespace gavel
