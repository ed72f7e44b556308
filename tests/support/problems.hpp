#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "gavel/gavel.hpp"

namespace gavel::test {

/// The same numbers with every standard library, which the distributions do not promise.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  /// Favours zeros, the edges of domains, subnormals and huge numbers.
  double awkward();

 private:
  std::mt19937_64 engine_;
};

/// One use of every operation of the language, on `x` and `y`.
[[nodiscard]] const std::vector<std::string>& every_operation();

/// An expression in `x`, `y` and `z`, often undefined somewhere.
[[nodiscard]] std::string random_expression(Rng& rng, int depth);
/// A sum of products, with like terms, squared sines and cosines, and sums of angles.
[[nodiscard]] std::string random_polynomial(Rng& rng);

/// Minimizes `expression` over `x`, `y` and `z`, which are unbounded.
[[nodiscard]] Problem minimizing(std::string_view expression);

/// `count` copies of `part`, with `separator` between them.
[[nodiscard]] std::string repeated(std::string_view part, std::size_t count,
                                   std::string_view separator = "");

}  // namespace gavel::test
