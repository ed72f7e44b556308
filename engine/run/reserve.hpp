#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "gavel/error.hpp"
#include "kernels/device.hpp"
#include "support/deadline.hpp"

namespace gavel {

using Devices = std::vector<std::shared_ptr<Device>>;

struct NoCard : BackendError {
  using BackendError::BackendError;
};

/// Throws `NoCard`, or a `BackendError` if one cannot be opened.
[[nodiscard]] Devices open_cards();

/// The cards that `auto` calls on once a run has lasted long enough to pay for opening them.
class Reserve {
 public:
  struct Policy {
    std::function<Devices()> open = open_cards;
    double seconds_before_opening = 0.25;
    /// A card that is slower than the CPU for this long is let go.
    double seconds_on_trial = 2;
  };

  explicit Reserve(Policy policy) : policy_(std::move(policy)) {}

  /// Empty until they are open, and after a failure. It never waits.
  [[nodiscard]] const Devices& cards();
  /// From now on the run keeps to the CPU. Any thread may call it, but only one at a time.
  void retire(std::string_view cause);
  /// Empty if nothing went wrong. A machine with no card is no fault.
  [[nodiscard]] const std::string& fault() const { return fault_; }
  [[nodiscard]] double seconds_on_trial() const { return policy_.seconds_on_trial; }

  bool has_served = false;

 private:
  Policy policy_;
  Clock::time_point start_ = Clock::now();
  bool was_called_ = false;
  std::future<Devices> opening_;
  Devices cards_;
  std::string fault_;
};

/// Times one kind of work on the CPU, and then on the cards.
class Trial {
 public:
  void note(bool on_cards, double work, double seconds) {
    (on_cards ? cards_ : cpu_).work += work;
    (on_cards ? cards_ : cpu_).seconds += seconds;
  }
  [[nodiscard]] bool cards_lose(const Reserve& reserve) const {
    return cards_.seconds > reserve.seconds_on_trial() &&
           cards_.work * cpu_.seconds < cpu_.work * cards_.seconds;
  }

 private:
  struct Tally {
    double work = 0;
    double seconds = 0;
  };

  Tally cpu_;
  Tally cards_;
};

}  // namespace gavel
