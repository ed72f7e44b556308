#include <algorithm>
#include <atomic>
#include <cmath>

#include "run/relay.hpp"

namespace gavel {
namespace {

/// The libraries differ in their last bits, which may tip a few boxes the other way.
constexpr std::size_t most_that_differ = 16;
constexpr std::size_t boxes_to_compare = 4096;

class RelayBounder final : public Bounder {
 public:
  RelayBounder(std::unique_ptr<Bounder> cards, std::unique_ptr<Bounder> cpu, std::size_t box_fields,
               Reserve& reserve)
      : cards_(std::move(cards)),
        cpu_(std::move(cpu)),
        box_fields_(box_fields),
        reserve_(reserve) {}

  [[nodiscard]] std::size_t batch_size() const override { return cards_->batch_size(); }
  [[nodiscard]] std::size_t granule() const override { return cards_->granule(); }
  [[nodiscard]] std::size_t most_tasks() const override { return cards_->most_tasks(); }

  void prune(std::span<double> boxes, std::size_t count, const Aim& aim,
             std::size_t worker) override {
    std::vector<double> theirs;
    try {
      if (!has_failed_) {
        theirs.assign(boxes.begin(), boxes.end());
        cards_->prune(theirs, count, aim, worker);
      }
    } catch (const BackendError& error) {
      fail(error.what());
    }
    if (!has_failed_ && compared_ >= boxes_to_compare) {
      std::ranges::copy(theirs, boxes.begin());
      return;
    }
    cpu_->prune(boxes, count, aim, worker);
    if (!has_failed_) compare(boxes, theirs, count);
  }

  /// Without the cards' account, any output may have helped.
  std::vector<bool> used_outputs() override {
    std::vector<bool> used = cpu_->used_outputs();
    std::vector<bool> theirs(used.size(), compared_ >= boxes_to_compare);
    try {
      if (!has_failed_) theirs = cards_->used_outputs();
    } catch (const BackendError& error) {
      fail(error.what());
    }
    for (std::size_t k = 0; k < used.size(); ++k) used[k] = used[k] || theirs[k];
    return used;
  }

 private:
  void fail(std::string_view cause) {
    if (!has_failed_.exchange(true)) reserve_.retire(cause);
  }

  /// An excluded box's other fields mean nothing.
  void compare(std::span<const double> ours, std::span<const double> theirs, std::size_t count) {
    const std::size_t verdicts = (box_fields_ - 1) * count;
    for (std::size_t column = 0; column < count; ++column) {
      const bool is_excluded = ours[verdicts + column] == box_excluded;
      bool differs = is_excluded != (theirs[verdicts + column] == box_excluded);
      for (std::size_t at = column; at < verdicts && !is_excluded; at += count) {
        const double room = 1e-6 * std::max(1.0, std::abs(ours[at]));
        differs = differs || !(ours[at] == theirs[at] || std::abs(ours[at] - theirs[at]) < room);
      }
      if (differs && ++differing_ > most_that_differ) {
        fail("the card's bounds differ from the CPU's");
      }
    }
    compared_ += count;
  }

  std::unique_ptr<Bounder> cards_;
  std::unique_ptr<Bounder> cpu_;
  std::size_t box_fields_;
  Reserve& reserve_;
  std::atomic<bool> has_failed_ = false;
  std::atomic<std::size_t> compared_ = 0;
  std::atomic<std::size_t> differing_ = 0;
};

}  // namespace

std::unique_ptr<Bounder> relay_bounder(std::unique_ptr<Bounder> cards, std::unique_ptr<Bounder> cpu,
                                       std::size_t box_fields, Reserve& reserve) {
  return std::make_unique<RelayBounder>(std::move(cards), std::move(cpu), box_fields, reserve);
}

}  // namespace gavel
