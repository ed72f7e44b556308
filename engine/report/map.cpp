// The report of a sweep.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gavel/gavel.hpp"
#include "report/chart.hpp"
#include "report/page.hpp"
#include "support/float_environment.hpp"
#include "sweep/parameters.hpp"
#include "sweep/store.hpp"

namespace gavel {
namespace {

using namespace report;

constexpr std::size_t most_dots = 4000;
constexpr std::size_t cells_across = 150;

/// Where rows fall on one spot, the later kind shows.
enum class Finding : std::uint8_t { unfinished, infeasible, unknown, feasible };
constexpr std::array<std::string_view, 4> colours{"", orange, grey, blue};
constexpr std::array<std::string_view, 4> meanings{"unfinished", "infeasible", "unknown",
                                                   "feasible"};

std::size_t finding_of(const std::optional<Result>& result) {
  Finding finding = Finding::unfinished;
  if (result) {
    finding = result->verdict == Verdict::infeasible ? Finding::infeasible : Finding::unknown;
  }
  if (result && result->has_point()) finding = Finding::feasible;
  return static_cast<std::size_t>(finding);
}

/// A parameter that differs between rows.
struct Dimension {
  std::size_t parameter = 0;
  Axis axis{"", {0, 1}};
  std::size_t levels = 1;
};

std::vector<Dimension> dimensions_of(const SweptParameters& parameters, std::size_t rows) {
  std::vector<Dimension> found;
  for (std::size_t k = 0; k < parameters.names().size(); ++k) {
    std::vector<double> levels;
    for (std::size_t row = 0; row < rows; ++row) levels.push_back(parameters.values(row)[k]);
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    if (levels.size() > 1 || (found.empty() && k + 1 == parameters.names().size())) {
      found.push_back({k, {parameters.names()[k], {levels.front(), levels.back()}}, levels.size()});
    }
  }
  return found;
}

class Map {
 public:
  Map(const Sweep& sweep, const SweptParameters& parameters, std::vector<Dimension> dimensions,
      std::span<const std::size_t> findings)
      : table_(sweep.table()),
        parameters_(parameters),
        dimensions_(std::move(dimensions)),
        findings_(findings) {
    dimensions_.resize(2);
  }

  [[nodiscard]] std::string drawing() const {
    return findings_.size() > most_dots ? as_cells() : as_dots();
  }

 private:
  [[nodiscard]] Spot spot_of(std::size_t row) const {
    const std::span values = parameters_.values(row);
    return {values[dimensions_[0].parameter], is_flat() ? 0.5 : values[dimensions_[1].parameter]};
  }
  [[nodiscard]] bool is_flat() const { return dimensions_[1].axis.label.empty(); }
  [[nodiscard]] double height() const { return is_flat() ? 110 : 460; }

  [[nodiscard]] std::string as_dots() const {
    const auto axis = [&](std::size_t k) {
      return Axis{dimensions_[k].axis.label, padded(dimensions_[k].axis.range)};
    };
    Chart chart(axis(0), axis(1), height());
    std::vector<std::size_t> rows(findings_.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return findings_[row]; });
    const double radius = std::clamp(160 / std::sqrt(static_cast<double>(rows.size())), 2.5, 6.0);
    for (const std::size_t row : rows) {
      if (findings_[row] == 0) continue;
      std::string tip(meanings.at(findings_[row]));
      for (std::size_t k = 0; k < std::min<std::size_t>(table_.columns().size(), 8); ++k) {
        tip += fmt::format(", {} {}", table_.columns()[k], table_.cell(row, k));
      }
      chart.add_dot(spot_of(row), colours.at(findings_[row]), radius, tip);
    }
    return std::move(chart).finish();
  }

  [[nodiscard]] std::string as_cells() const {
    std::array<Axis, 2> axes;
    std::array<std::size_t, 2> counts{};
    for (std::size_t k = 0; k < 2; ++k) {
      counts[k] = std::min(dimensions_[k].levels, cells_across);
      axes[k] = dimensions_[k].axis;
      const double half_cell =
          counts[k] > 1 ? axes[k].range.width() / static_cast<double>(2 * (counts[k] - 1)) : 0.5;
      axes[k].range = {axes[k].range.low - half_cell, axes[k].range.high + half_cell};
    }
    const auto cell_of = [&](std::size_t k, double value) {
      const double share = (value - axes[k].range.low) / axes[k].range.width();
      return share > 0 ? std::min(counts[k] - 1,
                                  static_cast<std::size_t>(share * static_cast<double>(counts[k])))
                       : 0;
    };
    std::vector<std::size_t> shown(counts[0] * counts[1]);
    for (std::size_t row = 0; row < findings_.size(); ++row) {
      std::size_t& finding =
          shown[cell_of(1, spot_of(row).y) * counts[0] + cell_of(0, spot_of(row).x)];
      finding = std::max(finding, findings_[row]);
    }
    std::vector<std::string_view> cells;
    for (const std::size_t finding : shown) cells.push_back(colours.at(finding));
    Chart chart(axes[0], axes[1], height());
    chart.add_cells(cells, counts[0]);
    return std::move(chart).finish();
  }

  const ParameterTable& table_;
  const SweptParameters& parameters_;
  std::vector<Dimension> dimensions_;
  std::span<const std::size_t> findings_;
};

}  // namespace

std::string to_html(const Problem& problem, const Sweep& sweep) {
  const DefaultFloatEnvironment environment;
  const ParameterTable& table = sweep.table();
  std::vector<std::size_t> findings;
  std::vector<std::vector<std::string>> open{table.columns()};
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (findings.emplace_back(finding_of(sweep.result(row))) !=
        static_cast<std::size_t>(Finding::unknown)) {
      continue;
    }
    open.emplace_back();
    for (std::size_t k = 0; k < table.columns().size(); ++k) {
      open.back().emplace_back(table.cell(row, k));
    }
  }
  std::vector<Key> keys;
  for (std::size_t kind = colours.size(); kind-- > 0;) {
    const auto count = std::ranges::count(findings, kind);
    if (kind > 0 || count > 0) {
      keys.push_back(
          {kind > 0 ? colours.at(kind) : "#fff", fmt::format("{} {}", count, meanings.at(kind))});
    }
  }
  const SweptParameters parameters(problem.model(), table);
  const std::vector<Dimension> dimensions = dimensions_of(parameters, table.size());
  const bool rows_overlap = dimensions.size() > 2 || table.size() > most_dots;

  Page page(problem.model().title, problem.model().description);
  page.add_figure(
      "Where solutions exist", Map(sweep, parameters, dimensions, findings).drawing(), keys,
      rows_overlap
          ? "Where rows share a spot, feasible shows over unknown, and unknown over infeasible."
          : "");
  if (open.size() > 1) page.add_table("Rows that are unknown", open);
  return std::move(page).finish();
}

}  // namespace gavel
