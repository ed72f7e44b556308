#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gavel {

/// One value for each variable. Points that Gavel returns are in the problem's order.
struct Point {
  std::vector<std::string> names;
  std::vector<double> values;

  /// Throws `InputError` if there is no such variable.
  [[nodiscard]] double at(std::string_view name) const;

  friend bool operator==(const Point&, const Point&) = default;
};

}  // namespace gavel
