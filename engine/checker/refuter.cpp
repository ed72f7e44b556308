#include "checker/refuter.hpp"

#include <algorithm>
#include <cmath>

namespace gavel::checker {
namespace {

constexpr std::size_t most_parts_of_a_box = 4096;

double middle_of(double low, double high) {
  if (low == -infinity) return high > 0 ? 0 : std::max(-largest_double, -1 - 2 * high * high);
  if (high == infinity) return low < 0 ? 0 : std::min(largest_double, 1 + 2 * low * low);
  return low / 2 + high / 2;
}

}  // namespace

Refuter::Refuter(const Statement& statement, const Margins& margins)
    : statement_(&statement),
      margins_(&margins),
      contractor_(margins.plain.graph(), margins.copied) {
  for (std::size_t k = 0; k < margins.copied.size(); ++k) every_output_.push_back({k});
}

bool Refuter::remains(Box& box, const Box& kept) const {
  const std::size_t count = statement_->variables.size();
  bool is_kept = !kept.empty();
  for (std::size_t k = 0; k < count; ++k) {
    double& low = box[k];
    double& high = box[count + k];
    if (statement_->variables[k].integer) {
      low = std::ceil(low);
      high = std::floor(high);
    }
    if (low > high) return false;
    is_kept = is_kept && kept[k] <= low && high <= kept[count + k];
  }
  return !is_kept;
}

bool Refuter::shrink(Box& box, const Box& kept, std::span<const Hint> hints) {
  if (!remains(box, kept)) return false;
  ++enclosed_boxes_;
  return contractor_.shrink(box, hints) && remains(box, kept);
}

/// Along a side of what is kept, or else across the variable that has shrunk least.
bool Refuter::split(const Box& box, const Duty& duty, std::vector<Box>& parts) const {
  const std::size_t count = statement_->variables.size();
  const auto halves_at = [&](std::size_t k, double at) {
    auto [lower, upper] = halves_of(box, k, at, statement_->variables[k].integer);
    const bool divides = box[k] <= at && at <= box[count + k] && lower != box && upper != box;
    return divides ? std::vector<Box>{std::move(lower), std::move(upper)} : std::vector<Box>{};
  };
  std::vector<Box> halves;
  for (std::size_t end = 0; end < duty.kept.size() && halves.empty(); ++end) {
    const bool starts_whole = end < count && statement_->variables[end].integer;
    const double at = duty.kept[end] - (starts_whole ? 1 : 0);
    if (std::isfinite(at)) halves = halves_at(end < count ? end : end - count, at);
  }
  double widest = halves.empty() ? -1 : infinity;
  for (const NodeId id : contractor_.variables_seen()) {
    const std::size_t k = margins_->plain.graph()[id].index();
    const double width = box[count + k] / 2 - box[k] / 2;
    const double share =
        width == infinity ? 1 : width / (duty.box[count + k] / 2 - duty.box[k] / 2);
    if (share <= widest) continue;
    if (std::vector<Box> found = halves_at(k, middle_of(box[k], box[count + k])); !found.empty()) {
      halves = std::move(found);
      widest = share;
    }
  }
  parts.insert(parts.end(), halves.begin(), halves.end());
  return !halves.empty();
}

/// Ranges cannot settle a tie, but on a single point exact arithmetic can.
bool Refuter::refutes_point(const Box& box) const {
  const std::size_t count = statement_->variables.size();
  std::vector<double> point(count);
  for (const NodeId id : contractor_.variables_seen()) {
    const std::size_t k = margins_->plain.graph()[id].index();
    if (box[k] != box[count + k]) return false;
    point[k] = box[k];
  }
  return statement_->one_fails(margins_->written, point);
}

bool Refuter::meets(const Duty& duty) {
  std::vector<Box> parts{duty.box};
  for (std::size_t tried = 0; !parts.empty(); ++tried) {
    if (tried == most_parts_of_a_box) return false;
    Box box = std::move(parts.back());
    parts.pop_back();
    if (!shrink(box, duty.kept, duty.hints) || split(box, duty, parts)) continue;
    if (!shrink(box, duty.kept, every_output_) || split(box, duty, parts)) continue;
    if (!refutes_point(box)) return false;
  }
  return true;
}

}  // namespace gavel::checker
