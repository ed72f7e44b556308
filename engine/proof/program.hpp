#pragma once

// A relaxation as host and device run it. It works on rows of scratch memory, with one column for
// each box.

#include <cstddef>
#include <cstdint>

#include "numeric/operations.hpp"
#include "numeric/portable.hpp"

namespace gavel {

/// The rows of one value. Wherever it is defined in the box, it lies between `low` and `high`, and
/// within `error` of `center` plus, for each variable, a coefficient times that variable's place in
/// the box, from -1 to 1. Coefficients have rows of their own, each followed by a row of blame: a
/// guess at how much of the error is due to that variable.
enum ValueRow : std::uint8_t {
  row_low,
  row_high,
  row_center,
  row_error,
  row_radius,  ///< At least the error plus the sizes of the coefficients.
  row_absent,  ///< 1 if the value is defined nowhere in the box, and otherwise 0.
  value_rows,
};

/// Values share rows, so for narrowing each step leaves a trail: `row_low`, `row_high`, and a mark
/// that is 1 once those have been narrowed, and -1 if the value is absent.
inline constexpr std::size_t trail_mark = 2;
inline constexpr std::size_t trail_rows = 3;

/// The first two rows are zero: the coefficient and blame of a variable that a value lacks.
inline constexpr std::uint32_t zero_row = 0;
inline constexpr std::size_t most_coefficients = 128;

enum class StepKind : std::uint8_t {
  constant,  ///< From `p` to `q`; absent if they cross.
  variable,  ///< Number `a`.
  linear,    ///< `p * a + q * b`
  product,
  square,
  wave,    ///< Sin or Cos.
  curve,   ///< Another function of `a`. Div is `1 / a`, and a comparison is with zero.
  choice,  ///< Min, Max, MaxDefined, And, Or, Strict, or If with condition `c`.
};

struct BoundStep {
  StepKind kind = StepKind::constant;
  Op op = Op::Constant;
  bool p_exact = false;  ///< Whether it is 1 or -1.
  bool q_exact = false;
  bool keeps_coefficients = true;
  std::uint32_t result = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t a_step = 0;  ///< The steps that made `a` and `b`.
  std::uint32_t b_step = 0;
  std::uint32_t first_link = 0;
  std::uint32_t links = 0;
  double p = 0;
  double q = 0;
};

/// One variable's coefficient rows, in a step's result and in its operands.
struct Link {
  std::uint32_t result = zero_row;
  std::uint32_t a = zero_row;
  std::uint32_t b = zero_row;
  std::uint32_t variable = 0;
};

/// The cost or a margin: its value, and the links of the step that made it.
struct BoundOutput {
  std::uint32_t value = 0;
  std::uint32_t first_link = 0;
  std::uint32_t links = 0;
  std::uint32_t step = 0;
};

/// A range this many times the size of its value nearest to zero, or of 1, is split by magnitude.
inline constexpr double many_magnitudes = 1e6;

struct BoxAxis {
  double inverse_width = 0;  ///< Of the first box; 0 if that spans many magnitudes.
  bool integer = false;
  bool matters = true;  ///< False if no output depends on it, as none does on a fixed variable.
};

struct BoundProgram {
  const BoundStep* steps = nullptr;
  std::size_t step_count = 0;
  const Link* links = nullptr;
  /// The cost, each margin, and then each variable.
  const BoundOutput* outputs = nullptr;
  std::size_t output_count = 0;  ///< Without the variables.
  const BoxAxis* axes = nullptr;
  std::size_t variables = 0;
  std::size_t value_row_count = 0;
  bool has_objective = false;
  bool uses_simplex = false;
  bool narrows = false;

  [[nodiscard]] GAVEL_INLINE const Link* links_begin(BoundOutput output) const {
    return links + output.first_link;
  }
  [[nodiscard]] GAVEL_INLINE const Link* links_end(BoundOutput output) const {
    return links_begin(output) + output.links;
  }

  // The scratch rows that follow the values.
  /// For each output, 1 once it has helped to exclude anything. These start at zero, and last.
  [[nodiscard]] GAVEL_INLINE std::size_t used_row(std::size_t output) const {
    return value_row_count + output;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t multiplier_row(std::size_t output) const {
    return used_row(output_count) + output;
  }
  /// The places, from -1 to 1, between which a variable may still hold a solution.
  [[nodiscard]] GAVEL_INLINE std::size_t from_row(std::size_t variable) const {
    return multiplier_row(output_count) + variable;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t to_row(std::size_t variable) const {
    return from_row(variables) + variable;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t spare_row(std::size_t variable) const {
    return to_row(variables) + variable;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t trail_row(std::size_t step) const {
    return spare_row(variables) + step * trail_rows;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t simplex_row() const {
    return trail_row(narrows ? step_count : 0);
  }
  [[nodiscard]] GAVEL_INLINE std::size_t scratch_rows() const {
    return simplex_row() +
           (uses_simplex ? (output_count + variables + 2) * (variables + 1) + output_count : 0);
  }

  // A box's fields: the lower ends, the upper ends, then these.
  /// No solution in the box costs less than this, unless it also costs more than the cutoff.
  [[nodiscard]] GAVEL_INLINE std::size_t bound_field() const { return 2 * variables; }
  /// The variable to split next, `box_excluded` or `box_too_small`.
  [[nodiscard]] GAVEL_INLINE std::size_t verdict_field() const { return 2 * variables + 1; }
  /// Until a box is pruned, the same field holds its number in the certificate.
  [[nodiscard]] GAVEL_INLINE std::size_t number_field() const { return verdict_field(); }
  [[nodiscard]] GAVEL_INLINE std::size_t box_fields() const { return 2 * variables + 2; }
  /// In a batch that wants hints: the output's multiplier if it has one that helped, or else
  /// `hint_alone` if it helped by itself, or else zero.
  [[nodiscard]] GAVEL_INLINE std::size_t hint_field(std::size_t output) const {
    return box_fields() + output;
  }
};

/// Which variables may be split. Among those, blame and width decide.
struct SplitRule {
  /// If not zero, only this margin's errors count, for as long as it may fail.
  std::size_t focus = 0;
  /// Of the widest variable's width. If negative, it depends on whether there is a cutoff.
  double least_share = -1;

  friend bool operator==(const SplitRule&, const SplitRule&) = default;
};

/// What is asked of a batch of boxes.
struct Aim {
  double cutoff = infinity;
  SplitRule rule{};
  bool wants_hints = false;
};

inline constexpr double hint_alone = -1;
inline constexpr double box_excluded = -1;
inline constexpr double box_too_small = -2;

/// Rows of memory, seen from some neighbouring columns.
template <class Real>
struct Rows {
  double* first;
  std::size_t stride;

  [[nodiscard]] GAVEL_INLINE Real operator[](std::size_t row) const {
    return Lanes<Real>::load(first + row * stride);
  }
  GAVEL_INLINE void set(std::size_t row, Real value) const {
    Lanes<Real>::store(first + row * stride, value);
  }
  [[nodiscard]] GAVEL_INLINE Rows pack(std::size_t k) const {
    return {first + k * Lanes<Real>::count, stride};
  }
};

}  // namespace gavel
