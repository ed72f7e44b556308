#pragma once

#include "gavel/sweep.hpp"

namespace gavel::cli {

/// One line on standard error that is rewritten as the search goes, and wiped at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(const SweepProgress& progress);
  void show(const Progress& progress);

 private:
  double shown_at_ = 0;
  bool visible_ = false;
};

}  // namespace gavel::cli
