#pragma once

#include <span>
#include <string>
#include <vector>

#include "numeric/interval.hpp"

namespace gavel::report {

struct Axis {
  std::string label;  ///< An axis with none is not drawn.
  Interval range;
  bool is_logarithmic = false;
};

struct Spot {
  double x = 0;
  double y = 0;
};

/// A drawing in SVG, in the coordinates of its axes.
class Chart {
 public:
  Chart(Axis x, Axis y, double height = 340);

  /// Holds each value until the next.
  void add_steps(std::span<const Spot> spots, std::string_view colour);
  /// Cells of equal size over the whole chart, by rows from the bottom. An empty colour is no cell.
  void add_cells(std::span<const std::string_view> colours, std::size_t columns);
  void add_dot(Spot spot, std::string_view colour, double radius, std::string_view tip = {});
  [[nodiscard]] std::string finish() &&;

 private:
  [[nodiscard]] Spot on_paper(Spot spot) const;

  Axis x_;
  Axis y_;
  double height_;
  std::string marks_;
};

struct Bar {
  std::string name;
  double length = 0;  ///< From 0 to 1.
  std::string text;
  std::string_view colour;
};

[[nodiscard]] std::string bar_chart(std::span<const Bar> bars);

/// The least interval that holds `range` and `value`, unless that is not finite.
[[nodiscard]] Interval including(Interval range, double value);
/// A little wider, and never empty.
[[nodiscard]] Interval padded(Interval range);

}  // namespace gavel::report
