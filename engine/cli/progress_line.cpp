#include "progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace gavel::cli {
namespace {

constexpr double seconds_between_updates = 0.1;
constexpr const char* wipe_line = "\r\x1b[K";

}  // namespace

ProgressLine::~ProgressLine() {
  if (visible_) static_cast<void>(std::fputs(wipe_line, stderr));
}

void ProgressLine::show(const SweepProgress& progress) {
  constexpr std::size_t bar_length = 24;
  visible_ = true;
  const std::string bar(bar_length * progress.done() / progress.rows, '#');
  const auto left = static_cast<long>(std::min(std::ceil(progress.seconds_left), 1e9));
  fmt::print(stderr, "{}[{:<{}}] {} feasible, {} infeasible, {} unknown of {}  {}:{:02}:{:02} left",
             wipe_line, bar, bar_length, progress.feasible, progress.infeasible, progress.unknown,
             progress.rows, left / 3600, left / 60 % 60, left % 60);
}

void ProgressLine::show(const Progress& progress) {
  if (std::abs(progress.seconds - shown_at_) < seconds_between_updates) return;
  shown_at_ = progress.seconds;
  visible_ = true;
  std::string state = progress.has_point
                          ? fmt::format("best {:.10g}", progress.objective.value_or(0))
                          : fmt::format("violation {:.3g}", progress.violation);
  if (progress.bound && progress.objective) {
    const double gap = std::abs(*progress.objective - *progress.bound) /
                       std::max(1.0, std::abs(*progress.objective));
    state += fmt::format("  bound {:.7g}  gap {:.2g}", *progress.bound, gap);
  } else if (progress.boxes > 0) {
    state += fmt::format("  {:.2f}% excluded", std::floor(progress.excluded * 1e4) / 100);
  }
  fmt::print(stderr, "{}{:.1f} s  {:.2g} evaluations  {}", wipe_line, progress.seconds,
             static_cast<double>(progress.evaluations), state);
}

}  // namespace gavel::cli
