#include "search/penalties.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/random.hpp"
#include "search/genetic.hpp"

namespace gavel {
namespace {

constexpr double least_pressure = 1.0 / 16;
constexpr double most_pressure = 1e30;
constexpr double most_growth = 1e6;

double within_reason(double penalty) { return std::clamp(penalty, 1e-300, 1e300); }

double spread_of(std::span<const double> row) {
  std::vector<double> values;
  std::ranges::copy_if(row, std::back_inserter(values), [](double v) { return std::isfinite(v); });
  if (values.empty()) return 1;
  std::ranges::sort(values);
  const std::size_t quarter = values.size() / 4;
  const double size = std::abs(values[values.size() / 2]);
  for (const double spread :
       {values[values.size() - 1 - quarter] - values[quarter], values.back() - values.front()}) {
    if (spread > 1e-12 * size) return std::clamp(spread, 1e-150, 1e150);
  }
  return std::clamp(size, 1.0, 1e150);
}

}  // namespace

Table sample_points(std::span<const Gene> genes, std::size_t count, std::uint64_t seed) {
  const Shape shape{.variables = genes.size(), .size = count};
  std::vector<std::uint32_t> words(shape.island_words());
  fill_random(seed, 0, words.data(), words.size());
  Table points(shape.fields(), count);
  const Island island{.shape = shape,
                      .genes = genes.data(),
                      .children = points.values.data(),
                      .random = words.data()};
  for (std::size_t column = 0; column < count; ++column) {
    genetic::initialize<double>(island, column);
  }
  points.values.resize(genes.size() * points.stride());
  return points;
}

std::vector<double> spreads_of(const Table& values) {
  std::vector<double> spreads(values.rows());
  for (std::size_t k = 0; k < spreads.size(); ++k) spreads[k] = spread_of(values.row(k));
  return spreads;
}

Penalties::Penalties(const Model& model, std::vector<double> spreads, const Options& options)
    : model_(&model),
      growth_(options.penalty_growth),
      spreads_(std::move(spreads)),
      starting_{0},
      tie_widths_(spreads_.size(), -1) {
  for (std::size_t k = 1; k < spreads_.size(); ++k) {
    const double weight = model.constraints[model.rows[k - 1].constraint].weight;
    starting_.push_back(within_reason(options.penalty * weight * (spreads_[0] / spreads_[k])));
  }
}

std::span<double> Penalties::pressures_of(std::size_t island) {
  const std::size_t outputs = spreads_.size();
  pressures_.resize(std::max(pressures_.size(), (island + 1) * outputs), 1);
  return std::span(pressures_).subspan(island * outputs, outputs);
}

void Penalties::write(std::size_t island, std::span<double> penalties) {
  std::ranges::transform(
      starting_, pressures_of(island), penalties.begin(),
      [](double start, double pressure) { return within_reason(start * pressure); });
}

void Penalties::adapt(std::size_t island, const Elite& elite, std::optional<double> best_cost) {
  const std::span<double> pressures = pressures_of(island);
  const double easing = 1 / std::sqrt(std::sqrt(growth_));
  for (std::size_t k = 1; k < pressures.size(); ++k) {
    double factor = elite.outputs[k] < 0 ? growth_ : easing;
    if (best_cost && growth_ > 1 && elite.outputs[k] < 0 && model_->rows[k - 1].room == infinity) {
      const double needed = (*best_cost - elite.outputs[0]) / (elite.fitness - elite.outputs[0]);
      if (needed > factor) factor = std::min(needed, most_growth);
    }
    pressures[k] = std::clamp(pressures[k] * factor, least_pressure, most_pressure);
  }
}

void Penalties::restart(std::size_t island, std::span<const double> elite_outputs) {
  const std::span<double> pressures = pressures_of(island);
  for (std::size_t k = 1; k < pressures.size(); ++k) {
    // An inequality that lost to the objective for a whole life needs all the pressure it has.
    const bool inequality = model_->rows[k - 1].room == infinity;
    if (!model_->objective || !inequality) {
      pressures[k] = 1;
    } else if (!(elite_outputs[k] < 0)) {
      pressures[k] = std::sqrt(pressures[k]);
    }
  }
}

void Penalties::distrust(std::size_t output, double margin) {
  tie_widths_[output] = std::max(tie_widths_[output], margin);
}

double Penalties::common_fitness(std::span<const double> outputs) const {
  return genetic::fitness<double>(outputs.data(), outputs.size(), 1, starting_.data());
}

double Penalties::violation(std::span<const double> outputs) const {
  if (std::ranges::any_of(outputs, [](double value) { return std::isnan(value); })) return infinity;
  double total = 0;
  for (std::size_t k = 1; k < outputs.size(); ++k) total -= std::min(outputs[k], 0.0) / spreads_[k];
  return std::min(total, largest_double);
}

}  // namespace gavel
