#pragma once

// What each function of a plain formula does over ranges.

#include <cstdint>

#include "checker/range.hpp"
#include "numeric/operations.hpp"

namespace gavel::checker {

enum class Defined : std::uint8_t { nowhere, maybe, everywhere };

struct Curve {
  Defined defined = Defined::everywhere;  ///< If nowhere, the rest means nothing.
  Range value = Range::everything();
  /// The operand's range within the domain, and the values at its ends.
  Range domain{};
  Range at_low = Range::everything();
  Range at_high = Range::everything();
  /// Holds the second derivative over the domain. It is everything at a jump or a kink.
  Range bend = Range::everything();
};

/// A function of `x`. Div is `1 / x` and a comparison is with zero. Only Pow and Atan2 use `y`.
[[nodiscard]] Curve curve_of(Op op, const Range& x, const Range& y);

/// Holds each number in `x` at which the function's value is in `value`. It may hold more.
[[nodiscard]] Range operand_of(Op op, const Range& value, const Range& x, const Range& y);

/// The numbers in `x` whose magnitude is in `size`.
[[nodiscard]] Range with_magnitude(const Range& x, const Range& size);

}  // namespace gavel::checker
