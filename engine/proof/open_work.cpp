#include "proof/open_work.hpp"

#include <algorithm>

namespace gavel {
namespace {

void widen(std::vector<Interval>& hull, std::size_t variable, Interval range) {
  if (hull.size() == variable) hull.push_back(range);
  hull[variable] = {std::min(hull[variable].low, range.low),
                    std::max(hull[variable].high, range.high)};
}

double bound_of(Box box) { return box[box.size() - 2]; }

}  // namespace

void widen(std::vector<Interval>& hull, Box box) {
  const std::size_t variables = box.size() / 2 - 1;
  for (std::size_t k = 0; k < variables; ++k) widen(hull, k, {box[k], box[variables + k]});
}

void SetAside::offer(Box box) {
  if (suspect.empty() || bound_of(box) <= bound_of(suspect)) suspect.assign(box.begin(), box.end());
}

void SetAside::add(Box box, double share) {
  ++count;
  least_bound = std::min(least_bound, bound_of(box));
  volume += share;
  widen(hull, box);
  offer(box);
}

void SetAside::add(const SetAside& other) {
  count += other.count;
  least_bound = std::min(least_bound, other.least_bound);
  volume += other.volume;
  for (std::size_t k = 0; k < other.hull.size(); ++k) widen(hull, k, other.hull[k]);
  if (!other.suspect.empty()) offer(other.suspect);
}

}  // namespace gavel
