// The reports of `solve` and `compare`.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gavel/gavel.hpp"
#include "model/model.hpp"
#include "report/chart.hpp"
#include "report/page.hpp"
#include "report/slice.hpp"
#include "support/float_environment.hpp"

namespace gavel {
namespace {

using namespace report;

constexpr std::size_t most_bars = 24;

using Measure = std::optional<double> (*)(const Progress&);

std::optional<double> best_value(const Progress& progress) { return progress.objective; }
std::optional<double> proved_bound(const Progress& progress) { return progress.bound; }
std::optional<double> percent_excluded(const Progress& progress) { return 100 * progress.excluded; }
std::optional<double> violation(const Progress& progress) {
  return progress.has_point ? 0 : progress.violation;
}

struct Curve {
  const Result* result;
  Measure measure;
  Key key;
};

std::vector<Spot> spots_of(const Curve& curve) {
  const Result& result = *curve.result;
  std::vector<Progress> history = result.history;
  history.push_back({.seconds = result.seconds,
                     .has_point = result.has_point(),
                     .objective = result.objective,
                     .violation = history.empty() ? undefined : history.back().violation,
                     .excluded = result.excluded,
                     .bound = result.bound});
  std::vector<Spot> spots;
  for (const Progress& progress : history) {
    const double value = curve.measure(progress).value_or(undefined);
    if (std::isfinite(value)) spots.push_back({progress.seconds, value});
  }
  return spots;
}

void add_curves(Page& page, std::string_view heading, const std::string& label,
                const std::vector<Curve>& curves) {
  Interval times{infinity, 0};
  Interval values{infinity, -infinity};
  std::vector<Key> keys;
  for (const Curve& curve : curves) {
    const std::vector<Spot> spots = spots_of(curve);
    if (!spots.empty()) keys.push_back(curve.key);
    for (const Spot spot : spots) {
      times = including(times, spot.x);
      // A first bound may be astronomically far off, and would flatten all the rest.
      if (std::abs(spot.y - spots.back().y) <= 1e3 * std::max(1.0, std::abs(spots.back().y))) {
        values = including(values, spot.y);
      }
    }
  }
  if (keys.empty()) return;
  const bool is_long = times.high > 20 * times.low;
  Chart chart(
      {"seconds",
       is_long ? Interval{times.low / 1.2, times.high * 1.2} : Interval{0, times.high * 1.04},
       is_long},
      {label, padded(values)});
  for (const Curve& curve : curves) chart.add_steps(spots_of(curve), curve.key.colour);
  page.add_figure(heading, std::move(chart).finish(), keys);
}

void add_margins(Page& page, std::vector<ConstraintReport> constraints) {
  const std::size_t count = constraints.size();
  if (count == 0) return;
  std::ranges::stable_sort(constraints, {},
                           [](const ConstraintReport& c) { return c.margin.value_or(-infinity); });
  constraints.resize(std::min(count, most_bars));
  const auto magnitude = [](const ConstraintReport& c) {
    return std::log10(std::abs(c.margin.value_or(0)));
  };
  Interval magnitudes{infinity, -infinity};
  for (const ConstraintReport& constraint : constraints) {
    magnitudes = including(magnitudes, magnitude(constraint));
  }
  std::vector<Bar> bars;
  for (const ConstraintReport& c : constraints) {
    bars.push_back({c.name, (magnitude(c) - magnitudes.low + 1) / (magnitudes.width() + 1),
                    c.margin ? fmt::format("{:.3g}", *c.margin) : "undefined",
                    c.satisfied == true ? blue : vermilion});
  }
  page.add_figure(
      "Constraint margins", bar_chart(bars), {{blue, "holds"}, {vermilion, "does not hold"}},
      fmt::format(
          "{}The scale is logarithmic.",
          count > most_bars ? fmt::format("The {} tightest of {}. ", most_bars, count) : ""));
}

std::string number(std::optional<double> value) {
  return value ? fmt::format("{:.10g}", *value) : "none";
}

}  // namespace

std::string to_html(const Problem& problem, const Result& result) {
  const DefaultFloatEnvironment environment;
  const Model& model = problem.model();
  Page page(model.title, model.description);
  const std::string values =
      model.objective
          ? fmt::format("Objective {}, bound {}. ", number(result.objective), number(result.bound))
          : "";
  page.add_lead(fmt::format("{}.", to_string(result.verdict)),
                fmt::format("{}{}{} evaluations and {} boxes in {:.3g} s on {}, seed {}.", values,
                            result.uses_tolerance ? "It leans on the tolerance of ==. " : "",
                            result.evaluations, result.boxes, result.seconds,
                            to_string(result.backend), result.seed));
  if (result.objective) {
    add_curves(page, "Convergence", "objective",
               {{&result, best_value, {blue, "best verified value"}},
                {&result, proved_bound, {vermilion, "proved bound"}}});
  } else {
    add_curves(page, "Convergence", "scaled violation",
               {{&result, violation, {blue, "the closest point"}}});
    if (result.boxes > 0) {
      add_curves(page, "The proof", "% of the volume",
                 {{&result, percent_excluded, {vermilion, "ruled out"}}});
    }
  }
  const Point& point = result.has_point() ? result.point : result.closest;
  if (!point.values.empty()) {
    add_slice(page, model, point, result.has_point());
    add_margins(page, result.constraints);
    std::vector<std::vector<std::string>> rows{{"variable", "value"}};
    for (std::size_t k = 0; k < point.names.size(); ++k) {
      rows.push_back({point.names[k], fmt::format("{}", point.values[k])});
    }
    page.add_table(result.has_point() ? "The point" : "The closest point", rows);
  }
  std::vector<std::vector<std::string>> conflict{{"constraint", "as written"}};
  for (const std::size_t k : result.conflict) {
    conflict.push_back({result.constraints[k].name, result.constraints[k].excerpt});
  }
  if (conflict.size() > 1) page.add_table("These cannot all be met", conflict);
  return std::move(page).finish();
}

std::string to_html(const Problem& problem, const Comparison& comparison) {
  Page page(problem.model().title, problem.model().description);
  page.add_lead(comparison.agree ? "The back ends agree." : "The back ends disagree.", "");
  std::vector<std::vector<std::string>> rows{
      {"back end", "verdict", "objective", "seconds", "disagreement"}};
  std::vector<Curve> curves;
  std::vector<Bar> rates;
  double fastest = 0;
  for (const auto& [result, disagreement, within_rounding] : comparison.runs) {
    const std::string name(to_string(result.backend));
    const std::string_view colour = std::array{blue, orange, black}.at(curves.size());
    rows.push_back({name, std::string(to_string(result.verdict)), number(result.objective),
                    fmt::format("{:.3g}", result.seconds),
                    fmt::format("{:.2g}{}", disagreement, within_rounding ? "" : " (too large)")});
    curves.push_back({&result, result.objective ? best_value : violation, {colour, name}});
    const double rate = static_cast<double>(result.evaluations) / result.seconds;
    rates.push_back({name, rate, fmt::format("{:.3g}", rate), colour});
    fastest = std::max(fastest, rate);
  }
  for (const Comparison::Omission& omission : comparison.left_out) {
    page.add_lead(fmt::format("{} was left out:", to_string(omission.backend)), omission.reason);
  }
  for (Bar& bar : rates) bar.length /= fastest;
  const bool has_values = std::ranges::count(curves, &best_value, &Curve::measure) > 0;
  for (Curve& curve : curves) curve.measure = has_values ? best_value : violation;
  page.add_table("Side by side", rows);
  page.add_figure("Evaluations a second", bar_chart(rates), {});
  add_curves(page, "Convergence", has_values ? "objective" : "scaled violation", curves);
  return std::move(page).finish();
}

}  // namespace gavel
