#include "report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "numeric/portable.hpp"
#include "report/page.hpp"

namespace gavel::report {
namespace {

constexpr double width = 540;
constexpr double left = 104;
constexpr double right = width - 14;
constexpr double top = 8;
constexpr double foot = 44;

double share_along(const Axis& axis, double value) {
  const auto scaled = [&](double v) { return axis.is_logarithmic ? std::log(v) : v / 2; };
  const double share =
      (scaled(value) - scaled(axis.range.low)) / (scaled(axis.range.high) - scaled(axis.range.low));
  return std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0);
}

std::vector<std::pair<double, std::string>> ticks_of(const Axis& axis) {
  const auto [low, high] = axis.is_logarithmic
                               ? Interval{std::log10(axis.range.low), std::log10(axis.range.high)}
                               : axis.range;
  const double rough = std::max(high / 6 - low / 6, axis.is_logarithmic ? 1 : 0.0);
  double step = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < rough ? factor : 1;
  const int digits =
      std::clamp(static_cast<int>(std::log10(std::max(-low, high) / step)) + 2, 4, 10);
  std::vector<std::pair<double, std::string>> ticks;
  for (int k = 0; k < 8 && !axis.label.empty(); ++k) {
    const double at = (std::ceil(low / step) + k) * step + 0.0;
    const double value = axis.is_logarithmic ? std::pow(10, at) : at;
    if (at <= high) ticks.emplace_back(value, fmt::format("{:.{}g}", value, digits));
  }
  return ticks;
}

std::string svg(double height, std::string_view body) {
  return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img">{}</svg>)", width, height, body);
}

}  // namespace

Interval including(Interval range, double value) {
  return std::isfinite(value) ? Interval{std::min(range.low, value), std::max(range.high, value)}
                              : range;
}

Interval padded(Interval range) {
  if (range.low > range.high) return {0, 1};
  const double size = std::max(-range.low, range.high);
  const double room =
      range.width() > 1e-9 * size ? range.high / 25 - range.low / 25 : std::max(1e-6 * size, 1e-9);
  return {std::max(range.low - room, -largest_double), std::min(range.high + room, largest_double)};
}

Chart::Chart(Axis x, Axis y, double height) : x_(std::move(x)), y_(std::move(y)), height_(height) {}

Spot Chart::on_paper(Spot spot) const {
  return {std::lerp(left, right, share_along(x_, spot.x)),
          std::lerp(height_ - foot, top, share_along(y_, spot.y))};
}

void Chart::add_steps(std::span<const Spot> spots, std::string_view colour) {
  if (spots.empty()) return;
  marks_ += fmt::format(R"(<path fill="none" stroke-width="2" stroke="{}" d="M{:.1f} {:.1f})",
                        colour, on_paper(spots[0]).x, on_paper(spots[0]).y);
  for (const Spot spot : spots) {
    marks_ += fmt::format("H{:.1f}V{:.1f}", on_paper(spot).x, on_paper(spot).y);
  }
  marks_ += R"("/>)";
  add_dot(spots.back(), colour, 3);
}

void Chart::add_cells(std::span<const std::string_view> colours, std::size_t columns) {
  const std::size_t rows = colours.size() / columns;
  marks_ +=
      fmt::format(R"j(<g shape-rendering="crispEdges" transform="translate({} {}) scale({} {})">)j",
                  left, height_ - foot, (right - left) / static_cast<double>(columns),
                  (top + foot - height_) / static_cast<double>(rows));
  for (std::size_t k = 0, end = 0; k < colours.size(); k = end) {
    do {
      ++end;
    } while (end % columns != 0 && colours[end] == colours[k]);
    if (colours[k].empty()) continue;
    marks_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="1" fill="{}"/>)", k % columns,
                          k / columns, end - k, colours[k]);
  }
  marks_ += "</g>";
}

void Chart::add_dot(Spot spot, std::string_view colour, double radius, std::string_view tip) {
  marks_ += fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}" stroke="#fff" stroke-width=".6"><title>{}</title></circle>)",
      on_paper(spot).x, on_paper(spot).y, radius, colour, escaped(tip, 200));
}

std::string Chart::finish() && {
  const double bottom = height_ - foot;
  std::string text = std::move(marks_);
  text += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#888"/>)",
                      left, top, right - left, bottom - top);
  for (const auto& [value, label] : ticks_of(x_)) {
    text += fmt::format(
        R"(<path d="M{0:.1f} {1}v4" stroke="#888"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
        on_paper({value, 0}).x, bottom, bottom + 17, label);
  }
  for (const auto& [value, label] : ticks_of(y_)) {
    text += fmt::format(
        R"(<path d="M{0} {1:.1f}h-4" stroke="#888"/><text x="{2}" y="{1:.1f}" dy="4" text-anchor="end">{3}</text>)",
        left, on_paper({0, value}).y, left - 6, label);
  }
  text += fmt::format(
      R"j(<g text-anchor="middle" font-weight="bold"><text x="{}" y="{}">{}</text><text transform="translate(11 {}) rotate(-90)">{}</text></g>)j",
      (left + right) / 2, height_ - 6, escaped(x_.label, 50), (top + bottom) / 2,
      escaped(y_.label, 40));
  return svg(height_, text);
}

std::string bar_chart(std::span<const Bar> bars) {
  constexpr double line = 22;
  constexpr double start = 150;
  std::string text;
  double y = 0;
  for (const auto& [name, length, label, colour] : bars) {
    const double end = start + 2 + 280 * (length > 0 ? std::min(length, 1.0) : 0);
    text += fmt::format(
        R"(<text x="{}" y="{}" text-anchor="end">{}</text><rect x="{}" y="{}" width="{:.1f}" height="14" fill="{}"/><text x="{:.1f}" y="{}">{}</text>)",
        start - 6, y + 15, escaped(name, 19), start, y + 4, end - start, colour, end + 5, y + 15,
        escaped(label));
    y += line;
  }
  return svg(y + 4, text);
}

}  // namespace gavel::report
