#include "proof/boxes.hpp"

#include <algorithm>
#include <cmath>

namespace gavel {

void BoxPool::push(Box box, double bound, double volume) {
  if (vacant_.empty()) {
    vacant_.push_back(values_.size());
    values_.resize(values_.size() + fields_);
  }
  std::ranges::copy(box, &values_[vacant_.back()]);
  heap_.push_back({bound, volume, vacant_.back()});
  std::push_heap(heap_.begin(), heap_.end());  // NOLINT(modernize-use-ranges): Entry has only <.
  vacant_.pop_back();
  volume_ += volume;
}

void BoxPool::pop() {
  std::pop_heap(heap_.begin(), heap_.end());  // NOLINT(modernize-use-ranges)
  pop_last();
}

void BoxPool::pop_last() {
  vacant_.push_back(heap_.back().offset);
  volume_ -= heap_.back().volume;
  heap_.pop_back();
}

double split_point(double low, double high) {
  const double nearest = std::max({low, -high, 1.0});
  const double farthest = std::max(-low, high);
  if (farthest / many_magnitudes <= nearest) return std::clamp(low / 2 + high / 2, low, high);
  if (low < -1 && high > 1) return 0;
  const double step = farthest == infinity ? std::min(2 * nearest * nearest, largest_double)
                                           : std::sqrt(nearest) * std::sqrt(farthest);
  return std::clamp(high > -low ? step : -step, low, high);
}

void push_halves(Box box, std::size_t variable, const BoundProgram& program, BoxStack& stack) {
  const std::size_t upper = program.variables + variable;
  double lower_end = split_point(box[variable], box[upper]);
  double upper_start = lower_end;
  if (program.axes[variable].integer) {
    lower_end = std::floor(lower_end);
    // Past 2^53 there are integers between the doubles, so the halves have to touch.
    upper_start =
        std::abs(lower_end) < 0x1p53 && lower_end < box[upper] ? lower_end + 1 : lower_end;
  }
  stack.push(box)[upper] = lower_end;
  stack.push(box)[variable] = upper_start;
}

double volume_share(Box box, Box whole, const BoundProgram& program) {
  const auto squeezed = [](double x) {
    return std::isinf(x) ? std::copysign(1, x) : x / (1 + std::abs(x));
  };
  double share = 1;
  for (std::size_t k = 0; k < program.variables; ++k) {
    const std::size_t upper = program.variables + k;
    const double half_step = program.axes[k].integer ? 0.5 : 0;
    const bool bounded = whole[upper] - whole[k] < infinity;
    const auto length = [&](Box b) {
      return bounded ? b[upper] - b[k] + 2 * half_step
                     : squeezed(b[upper] + half_step) - squeezed(b[k] - half_step);
    };
    if (length(whole) > 0) share *= length(box) / length(whole);
  }
  return share;
}

}  // namespace gavel
