#pragma once

#include <variant>

#include "numeric/big_interval.hpp"
#include "numeric/enclosure.hpp"
#include "numeric/interval.hpp"
#include "numeric/operations.hpp"
#include "numeric/rational.hpp"

namespace gavel {

/// The number `rational + pi_multiple * pi`. Carrying pi along makes `sin(pi)` exactly zero.
struct ExactNumber {
  Rational rational;
  Rational pi_multiple;
};

using PreciseRange = std::variant<ExactNumber, BigInterval>;

/// The slow rigorous arithmetic: exact while numbers stay exact and modest, MPFR intervals after.
class PreciseArithmetic {
 public:
  using Range = PreciseRange;

  explicit PreciseArithmetic(mpfr_prec_t precision) : precision_(precision) {}

  [[nodiscard]] static Enclosure<Range> constant(const Rational& value);
  [[nodiscard]] Enclosure<Range> between(double low, double high) const;
  [[nodiscard]] static Enclosure<Range> pi();
  [[nodiscard]] Signs signs(const Range& a) const;
  /// One of the primitives that big_interval.hpp lists.
  [[nodiscard]] Enclosure<Range> apply(Op op, const Range& a, const Range& b) const;

  /// Both ends of a range, rounded the same way to doubles, which may be infinite.
  [[nodiscard]] Interval rounded(const Range& a, mpfr_rnd_t rounding) const;

 private:
  [[nodiscard]] BigInterval to_interval(const Range& a) const;
  [[nodiscard]] std::size_t max_exact_bits() const { return 32 * precision_; }

  mpfr_prec_t precision_;
};

}  // namespace gavel
