#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gavel::test {

/// A problem file in `x`, `y` and the integer `z`, and one of its solutions.
struct Planted {
  std::string text;
  std::vector<double> point;
  double cost = 0;  ///< At least the point's.
};

[[nodiscard]] std::optional<Planted> plant(std::uint64_t seed);

}  // namespace gavel::test
