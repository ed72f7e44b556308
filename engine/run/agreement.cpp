#include "run/agreement.hpp"

#include <algorithm>
#include <cmath>

#include "search/penalties.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

constexpr double tiny_difference = 1e-11;
/// The tape computes a rewritten form, whose rounding errors may be this much larger.
constexpr double rewriting_allowance = 256;

double relative_difference(double reference, double value, double spread) {
  if (reference == value || (std::isnan(reference) && std::isnan(value))) return 0;
  if (!std::isfinite(reference) || !std::isfinite(value)) return 1;
  return std::abs(reference / 2 - value / 2) / std::max(std::abs(reference), spread) * 2;
}

bool rounding_explains(const Enclosure<Interval>& exact, double value) {
  if (!exact.defined()) return exact.state == Definedness::undecided || std::isnan(value);
  const double slack = rewriting_allowance * exact.range.width();
  return value >= exact.range.low - slack && value <= exact.range.high + slack;
}

}  // namespace

Agreement measure_agreement(const Landscape& landscape, const Table& points, const Table& reference,
                            const Table& outputs) {
  const std::vector<double> spreads = spreads_of(reference);
  const Plan plan(landscape.model.graph, landscape.model.search_outputs(), landscape.domain.fixed);
  Agreement agreement;
  for (std::size_t column = 0; column < points.columns; ++column) {
    std::vector<Enclosure<Interval>> exact;
    for (std::size_t k = 0; k < spreads.size(); ++k) {
      const double value = outputs.row(k)[column];
      const double difference = relative_difference(reference.row(k)[column], value, spreads[k]);
      agreement.largest = std::max(agreement.largest, difference);
      if (difference <= tiny_difference) continue;
      if (exact.empty()) exact = plan.enclose(IntervalArithmetic{}, points.column(column), {});
      agreement.within_rounding = agreement.within_rounding && rounding_explains(exact[k], value);
    }
  }
  return agreement;
}

}  // namespace gavel
