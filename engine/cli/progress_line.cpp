#include "progress_line.hpp"

#include <fmt/core.h>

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

void ProgressLine::show(const Progress& progress) {
  if (std::abs(progress.seconds - shown_at_) < seconds_between_updates) return;
  shown_at_ = progress.seconds;
  visible_ = true;
  const std::string state = progress.has_point
                                ? fmt::format("best {:.10g}", progress.objective.value_or(0))
                                : fmt::format("least violation {:.3g}", progress.violation);
  fmt::print(stderr, "{}{:.1f} s  {:.3g} evaluations  {} restarts  {}", wipe_line, progress.seconds,
             static_cast<double>(progress.evaluations), progress.restarts, state);
}

}  // namespace gavel::cli
