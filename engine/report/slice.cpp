#include "report/slice.hpp"

#include <algorithm>
#include <cmath>

#include "report/chart.hpp"
#include "run/evaluation.hpp"
#include "run/session.hpp"

namespace gavel::report {
namespace {

constexpr std::size_t cells_across = 160;
constexpr std::size_t samples_along = 64;
constexpr std::size_t most_variables_compared = 64;
constexpr int most_zooms = 8;

/// A variable, and the part of its range that is shown.
struct Direction {
  std::size_t variable = 0;
  Interval range;
  double share = 1;  ///< Of its whole range, that meets the inequalities.
};

class Slicer {
 public:
  Slicer(const Model& model, const Point& point)
      : landscape_(model, {}),
        centre_(coordinates_of(model, point)),
        session_(Options{.backend = Backend::cpu}),
        population_(session_.populate(
            landscape_, {{landscape_.variables(), landscape_.outputs(), tile_width}, {1, 1}}, 0)) {}

  [[nodiscard]] std::vector<Direction> directions() {
    std::vector<Direction> found;
    for (std::size_t k = 0; k < centre_.size() && found.size() < most_variables_compared; ++k) {
      const Gene& gene = landscape_.genes[k];
      if (gene.lower < gene.upper && landscape_.model.variables[k].choices.empty()) {
        found.push_back(direction_of(k));
      }
    }
    std::ranges::stable_sort(found, {}, [&](const Direction& d) {
      return std::pair(landscape_.genes[d.variable].integer, d.share);
    });
    found.resize(std::min<std::size_t>(found.size(), 2));
    std::ranges::sort(found, {}, &Direction::variable);
    return found;
  }

  [[nodiscard]] Spot centre(std::span<const Direction> plane) const {
    return {centre_[plane[0].variable], plane.size() > 1 ? centre_[plane[1].variable] : 0.5};
  }

  [[nodiscard]] std::vector<std::string_view> colours(std::span<const Direction> plane) {
    std::vector<std::string_view> cells;
    std::vector<bool> signs_below;
    for (std::size_t row = 0; row < (plane.size() > 1 ? cells_across : 1); ++row) {
      std::vector<double> start = centre_;
      if (plane.size() > 1) start[plane[1].variable] = place(plane[1], row, cells_across);
      const Table outputs = along(start, plane[0], cells_across);
      const std::vector<bool> signs = signs_of_equations(outputs);
      for (std::size_t column = 0; column < cells_across; ++column) {
        bool is_crossed = false;
        for (std::size_t at = column; at < signs.size(); at += cells_across) {
          is_crossed = is_crossed || (column > 0 && signs[at] != signs[at - 1]) ||
                       (row > 0 && signs[at] != signs_below[at]);
        }
        const std::string_view shade = meets_inequalities(outputs, column) ? sky : "";
        cells.push_back(is_crossed ? orange : shade);
      }
      signs_below = signs;
    }
    return cells;
  }

 private:
  [[nodiscard]] double place(const Direction& direction, std::size_t k, std::size_t count) const {
    const double value = std::lerp(direction.range.low, direction.range.high,
                                   (static_cast<double>(k) + 0.5) / static_cast<double>(count));
    return landscape_.genes[direction.variable].integer ? std::round(value) : value;
  }

  Table along(std::span<const double> start, const Direction& direction, std::size_t count) {
    Table points(start.size(), count);
    for (std::size_t column = 0; column < count; ++column) {
      for (std::size_t k = 0; k < start.size(); ++k) points.at(k, column) = start[k];
      points.at(direction.variable, column) = place(direction, column, count);
    }
    return population_->evaluate(points);
  }

  [[nodiscard]] bool meets_inequalities(const Table& outputs, std::size_t column) const {
    const std::vector<Row>& rows = landscape_.model.rows;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const double margin = outputs.row(1 + k)[column];
      if (std::isnan(margin) || (margin < 0 && rows[k].room == infinity)) return false;
    }
    return !std::isnan(outputs.row(0)[column]);
  }

  [[nodiscard]] std::vector<bool> signs_of_equations(const Table& outputs) const {
    std::vector<bool> signs;
    for (std::size_t k = 0; k < landscape_.model.rows.size(); ++k) {
      if (landscape_.model.rows[k].room == infinity) continue;
      for (const double margin : outputs.row(1 + k)) signs.push_back(margin < 0);
    }
    return signs;
  }

  /// It closes in on the point until the region there is wide enough to see.
  Direction direction_of(std::size_t variable) {
    const Gene& gene = landscape_.genes[variable];
    const double centre = centre_[variable];
    Direction whole;
    for (int zoom = 0; zoom <= most_zooms; ++zoom) {
      const double reach = std::ldexp(landscape_.length_scale(variable, centre), -2 * zoom);
      const Direction direction{
          variable, {std::max(gene.lower, centre - reach), std::min(gene.upper, centre + reach)}};
      const Table outputs = along(centre_, direction, samples_along);
      double share = 0;
      for (std::size_t k = 0; k < samples_along; ++k) {
        share += meets_inequalities(outputs, k) ? 1.0 / samples_along : 0;
      }
      if (zoom == 0) whole = direction;
      if (share >= 0.06 || gene.integer) {
        return {variable, direction.range, std::ldexp(share, -2 * zoom)};
      }
    }
    return whole;
  }

  Landscape landscape_;
  std::vector<double> centre_;
  Session session_;
  std::unique_ptr<Population> population_;
};

}  // namespace

void add_slice(Page& page, const Model& model, const Point& point, bool is_solution) {
  Slicer slicer(model, point);
  const std::vector<Direction> plane = slicer.directions();
  if (plane.empty()) return;
  const auto axis = [&](std::size_t k) {
    return k < plane.size() ? Axis{model.variables[plane[k].variable].name, plane[k].range}
                            : Axis{"", {0, 1}};
  };
  Chart chart(axis(0), axis(1), plane.size() > 1 ? 340 : 110);
  chart.add_cells(slicer.colours(plane), cells_across);
  chart.add_dot(slicer.centre(plane), black, 4.5);
  const bool has_equations =
      std::ranges::any_of(model.rows, [](const Row& row) { return row.room < infinity; });
  std::vector<Key> keys{{sky, has_equations ? "meets the inequalities" : "feasible"},
                        {black, is_solution ? "the point" : "the closest point"}};
  if (has_equations) keys.push_back({orange, "an equation holds"});
  page.add_figure(
      "A slice through the point", std::move(chart).finish(), keys,
      "The other variables are held at the point. The shading is sampled, and proves nothing.");
}

}  // namespace gavel::report
