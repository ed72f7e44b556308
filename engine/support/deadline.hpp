#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <limits>
#include <stop_token>
#include <utility>

#include "gavel/options.hpp"

namespace gavel {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Abandons preparation that has no partial result to give.
struct OutOfTime : std::exception {};

/// The end of a run: a time limit, or a request to stop. By default it never comes.
class Deadline {
 public:
  Deadline() = default;
  Deadline(Clock::time_point start, double seconds, std::stop_token stop)
      : start_(start), seconds_(seconds), stop_(std::move(stop)) {}

  explicit Deadline(const Options& options)
      : Deadline(options.started.value_or(Clock::now()), options.time_limit.count(), options.stop) {
  }

  [[nodiscard]] double elapsed() const { return seconds_since(start_); }
  [[nodiscard]] double remaining() const { return interrupted() ? 0 : seconds_ - elapsed(); }
  [[nodiscard]] bool interrupted() const { return stop_.stop_requested(); }
  [[nodiscard]] bool passed() const { return remaining() <= 0; }
  [[nodiscard]] Deadline earlier_by(double seconds) const {
    return {start_, seconds_ - seconds, stop_};
  }

  /// This one, or `seconds` from now if that is sooner.
  [[nodiscard]] Deadline within(double seconds) const {
    return {start_, std::min(seconds_, elapsed() + seconds), stop_};
  }

  /// A deadline for the check that ends a run, with a little time even if this one has passed.
  [[nodiscard]] Deadline last_chance() const {
    if (interrupted()) return {Clock::now(), 0.5, {}};
    return {Clock::now(), std::max(remaining(), 0.0) + 0.015, stop_};
  }

  /// For loops of cheap steps: reads the clock only now and then, and throws `OutOfTime`.
  void poll(std::size_t step) const {
    if (step % 1024 == 1023 && passed()) throw OutOfTime{};
  }

 private:
  Clock::time_point start_ = Clock::now();
  double seconds_ = std::numeric_limits<double>::infinity();
  std::stop_token stop_;
};

/// Paces steps that cannot be interrupted, so that a long one is not begun just before the end.
class Pace {
 public:
  Pace(const Deadline& deadline, double expected_step_seconds)
      : deadline_(&deadline), last_remaining_(deadline.remaining() + expected_step_seconds) {}

  /// Whether a step as long as the last would end in time, give or take a few milliseconds.
  [[nodiscard]] bool allows_step() {
    constexpr double grace_seconds = 0.01;
    const double remaining = deadline_->remaining();
    const double step = std::exchange(last_remaining_, remaining) - remaining;
    return remaining > std::max(0.0, step - grace_seconds);
  }

 private:
  const Deadline* deadline_;
  double last_remaining_;
};

}  // namespace gavel
