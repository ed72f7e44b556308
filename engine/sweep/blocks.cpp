#include "sweep/blocks.hpp"

#include <algorithm>

namespace gavel {
namespace {

constexpr std::size_t most_avoided = 2048;
constexpr std::size_t most_candidates = 512;
constexpr std::size_t fewest_rows = 3;
/// A proof that is quicker than this is not worth sharing.
constexpr double least_seconds_for_a_proof = 0.004;
/// In single proofs: the most that a block may take.
constexpr double most_time_for_a_block = 12;
/// Of the time on single proofs: what may be lost on blocks that fail.
constexpr double share_to_risk = 0.2;

}  // namespace

/// Past the limit, each new one takes the place of an old one.
void Blocks::avoid(std::span<const double> values) {
  if (offered_ < most_avoided) avoided_.resize(avoided_.size() + values.size());
  const std::size_t place =
      offered_ < most_avoided ? offered_ : mix_hash(0, offered_) % most_avoided;
  std::ranges::copy(values, &avoided_[place * values.size()]);
  ++offered_;
}

double Blocks::clearance(std::span<const Interval> box) const {
  double least = infinity;
  for (std::span<const double> rest = avoided_; !rest.empty(); rest = rest.subspan(box.size())) {
    double sum = 0;
    for (std::size_t k = 0; k < box.size(); ++k) {
      sum +=
          std::max({box[k].low - rest[k], rest[k] - box[k].high, 0.0}) / parameters_->widths()[k];
    }
    least = std::min(least, sum);
  }
  return least;
}

double Blocks::clearance(std::uint32_t row) const {
  std::vector<Interval> box;
  for (const double value : parameters_->values(row)) box.push_back({value, value});
  return clearance(box);
}

bool Blocks::are_worth_trying() const {
  return seconds_for_a_proof_ >= least_seconds_for_a_proof &&
         credit_ >= -most_time_for_a_block * seconds_for_a_proof_;
}

/// It grows only where that takes it hardly nearer to a solution, so it is no harder than its seed.
std::vector<std::uint32_t> Blocks::around(std::uint32_t seed,
                                          std::span<const std::uint32_t> open) const {
  std::vector<std::pair<double, std::uint32_t>> candidates;
  for (const std::uint32_t row : open) {
    candidates.emplace_back(parameters_->distance(seed, row), row);
  }
  std::ranges::sort(candidates);
  const std::size_t stride = 1 + candidates.size() / most_candidates;

  std::vector<Interval> box;
  for (const double value : parameters_->values(seed)) box.push_back({value, value});
  const auto with = [&](std::uint32_t row) {
    std::vector<Interval> wider = box;
    for (std::size_t k = 0; k < box.size(); ++k) {
      const double value = parameters_->values(row)[k];
      wider[k] = {std::min(box[k].low, value), std::max(box[k].high, value)};
    }
    return wider;
  };
  const auto is_inside = [&](std::uint32_t row) {
    return std::ranges::equal(
        with(row), box, [](Interval a, Interval b) { return a.low == b.low && a.high == b.high; });
  };
  const double least = 0.95 * clearance(box);
  for (std::size_t k = 0; k < candidates.size(); k += k < most_candidates / 8 ? 1 : stride) {
    const std::uint32_t row = candidates[k].second;
    if (!is_inside(row) && clearance(with(row)) >= least && least > 0) box = with(row);
  }
  std::vector<std::uint32_t> rows{seed};
  std::ranges::copy_if(open, std::back_inserter(rows),
                       [&](std::uint32_t row) { return row != seed && is_inside(row); });
  if (rows.size() < fewest_rows) rows.clear();
  return rows;
}

double Blocks::seconds_for(std::size_t rows) const {
  return seconds_for_a_proof_ * std::min(static_cast<double>(rows), most_time_for_a_block);
}

void Blocks::note_single_proof(double seconds) {
  seconds_for_a_proof_ += (seconds - seconds_for_a_proof_) * (seconds_for_a_proof_ == 0 ? 1 : 0.25);
  credit_ += share_to_risk * seconds;
}

void Blocks::note_block(std::size_t rows_proved, double seconds) {
  credit_ += static_cast<double>(rows_proved) * seconds_for_a_proof_ - seconds;
}

}  // namespace gavel
