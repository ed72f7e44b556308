#pragma once

// What the rigorous arithmetics share. Each encloses the value of an expression at one point.

#include <cstdint>
#include <utility>

namespace gavel {

enum class Definedness : std::uint8_t {
  defined,
  undefined,
  undecided,  ///< More precision may tell. Nothing is known of the value.
};

/// A `range` that holds the exact value, if the value is known to be defined.
template <class Range>
struct Enclosure {  // NOLINT(bugprone-exception-escape): moving a variant does not throw.
  // NOLINTBEGIN(google-explicit-constructor): functions return either a range or a failure.
  Enclosure(Definedness failure = Definedness::undecided) : state(failure) {}
  Enclosure(Range value) : state(Definedness::defined), range(std::move(value)) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool defined() const { return state == Definedness::defined; }

  Definedness state;
  Range range{};
};

/// The signs that a value may have.
struct Signs {
  bool negative = false;
  bool zero = false;
  bool positive = false;

  /// Of a range whose ends have the signs of `low` and `high`.
  template <class T>
  [[nodiscard]] static Signs between(T low, T high) {
    return {low < 0, low <= 0 && high >= 0, high > 0};
  }

  [[nodiscard]] bool only_zero() const { return !negative && !positive; }
  [[nodiscard]] bool only_positive() const { return !negative && !zero; }
  [[nodiscard]] bool only_negative() const { return !zero && !positive; }
};

}  // namespace gavel
