#pragma once

#include <deque>
#include <optional>

#include "sweep/blocks.hpp"
#include "sweep/jobs.hpp"
#include "sweep/journal.hpp"

namespace gavel {

/// Decides what a sweep does next. It goes over the open rows three times, with more time each
/// time, so that easy rows are settled first and their points help the hard ones. One thread at a
/// time may use it.
class Schedule {
 public:
  /// These must outlast it. `lanes` jobs can run at once.
  Schedule(const Model& model, const SweptParameters& parameters, const Options& options,
           RowJournal& journal, std::size_t rows, std::size_t lanes);

  [[nodiscard]] bool is_done() const { return progress_.done() == progress_.rows; }
  /// Empty if there is none until another is finished.
  [[nodiscard]] std::optional<Job> next();
  void finish(const Job& job, const JobOutcome& outcome);
  [[nodiscard]] SweepProgress progress() const;

 private:
  struct Row {
    std::uint32_t position = 0;  ///< In the order by nearness.
    bool is_open = true;
    bool is_waiting = false;  ///< In the queue, and not taken since.
    bool has_point = false;
    std::uint8_t blocks_tried = 0;
    double seconds = 0;
    std::uint64_t evaluations = 0;
    std::vector<double> coordinates;
  };

  void begin_pass();
  [[nodiscard]] bool may_block(std::uint32_t row) const;
  [[nodiscard]] RowJob job_for(std::uint32_t row, bool with_hints);
  [[nodiscard]] std::size_t rows_in_a_job() const;
  void keep_point(std::uint32_t row, std::vector<double> coordinates);
  void count(std::uint32_t row, Verdict verdict);

  const SweptParameters& parameters_;
  const Options& options_;
  RowJournal& journal_;
  std::size_t lanes_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> by_nearness_;
  std::deque<Attempt> passes_;  // The first is under way.
  std::deque<std::uint32_t> queue_;
  std::size_t running_ = 0;
  bool uses_blocks_;
  Blocks blocks_;
  std::size_t coordinates_kept_ = 0;
  double seconds_for_a_row_ = 0;
  SweepProgress progress_;
};

}  // namespace gavel
