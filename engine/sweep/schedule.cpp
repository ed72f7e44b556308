#include "sweep/schedule.hpp"

#include <algorithm>

#include "run/json_output.hpp"

namespace gavel {
namespace {

/// Of a row's time limit, for each try but the last.
constexpr double share_of_an_early_try = 1.0 / 16;
constexpr double seconds_for_a_job = 0.01;
constexpr std::size_t most_rows_in_a_job = 128;
constexpr std::size_t rows_in_a_screening = 1024;
constexpr std::size_t hints_for_a_row = 3;
/// How far to look for them, to each side in the order by nearness.
constexpr std::size_t reach_for_hints = 48;
constexpr std::size_t most_coordinates_kept = 4'000'000;
constexpr std::size_t most_rows_in_a_block = 4096;
constexpr std::uint8_t most_blocks_for_a_row = 2;

}  // namespace

Schedule::Schedule(const Model& model, const SweptParameters& parameters, const Options& options,
                   RowJournal& journal, std::size_t rows, std::size_t lanes)
    : parameters_(parameters),
      options_(options),
      journal_(journal),
      lanes_(lanes),
      rows_(rows),
      by_nearness_(parameters.rows_by_nearness()),
      passes_{Attempt::quick, Attempt::timed, Attempt::last},
      uses_blocks_(parameters.are_plain() && options.prove && !options.explain &&
                   options.certificate.empty() && !options.max_evaluations),
      blocks_(parameters),
      progress_{.rows = rows} {
  if (options.backend == Backend::gpu && parameters.are_plain() && !options.max_evaluations) {
    passes_.push_front(Attempt::screen);
  }
  for (std::uint32_t k = 0; k < rows; ++k) {
    const std::uint32_t row = by_nearness_[k];
    rows_[row].position = k;
    if (!journal.has(row)) continue;
    Result result = result_from_json(journal.record_of(row));
    count(row, result.verdict);
    const auto is_listed = [](const Variable& variable) { return !variable.choices.empty(); };
    if (std::ranges::none_of(model.variables, is_listed)) {
      keep_point(row, std::move(result.point.values));
    }
  }
  begin_pass();
}

void Schedule::begin_pass() {
  std::vector<std::pair<double, std::uint32_t>> open;
  const bool is_for_blocks =
      uses_blocks_ && passes_.front() != Attempt::quick && passes_.front() != Attempt::screen;
  for (const std::uint32_t row : by_nearness_) {
    // A block that starts at the row nearest to a solution takes in those behind it.
    if (rows_[row].is_open) open.emplace_back(is_for_blocks ? blocks_.clearance(row) : 0, row);
  }
  std::ranges::stable_sort(open, {}, &std::pair<double, std::uint32_t>::first);
  for (const auto& [clearance, row] : open) {
    queue_.push_back(row);
    rows_[row].is_waiting = true;
  }
  seconds_for_a_row_ = 0;
}

bool Schedule::may_block(std::uint32_t row) const {
  return rows_[row].is_waiting && !rows_[row].has_point &&
         rows_[row].blocks_tried < most_blocks_for_a_row;
}

RowJob Schedule::job_for(std::uint32_t row, bool with_hints) {
  Row& state = rows_[row];
  state.is_waiting = false;
  RowJob job{row, parameters_.texts(row), {}, state.seconds, state.evaluations};
  if (!with_hints) return job;
  std::vector<std::pair<double, std::uint32_t>> near;
  const std::size_t first = state.position - std::min<std::size_t>(state.position, reach_for_hints);
  for (const std::uint32_t other :
       std::span(by_nearness_)
           .subspan(first, std::min(2 * reach_for_hints, rows_.size() - first))) {
    if (!rows_[other].coordinates.empty()) {
      near.emplace_back(other == row ? -1 : parameters_.distance(row, other), other);
    }
  }
  std::ranges::sort(near);
  for (const auto& [distance, other] : near) {
    const std::vector<double>& point = rows_[other].coordinates;
    if (job.hints.size() < hints_for_a_row && std::ranges::count(job.hints, point) == 0) {
      job.hints.push_back(point);
    }
  }
  return job;
}

std::size_t Schedule::rows_in_a_job() const {
  if (passes_.front() == Attempt::screen) return rows_in_a_screening;
  if (passes_.front() != Attempt::quick || seconds_for_a_row_ == 0) return 1;
  return std::clamp<std::size_t>(static_cast<std::size_t>(seconds_for_a_job / seconds_for_a_row_),
                                 1, std::min(most_rows_in_a_job, 1 + queue_.size() / (2 * lanes_)));
}

std::optional<Job> Schedule::next() {
  const auto drop_taken = [&] {
    while (!queue_.empty() && !rows_[queue_.front()].is_waiting) queue_.pop_front();
  };
  drop_taken();
  if (queue_.empty() && running_ == 0 && passes_.size() > 1 && !is_done()) {
    passes_.pop_front();
    begin_pass();
  }
  if (queue_.empty()) return std::nullopt;

  Job job{passes_.front(), {}, options_.time_limit.count() * share_of_an_early_try};
  const bool is_long = job.attempt == Attempt::timed || job.attempt == Attempt::last;
  if (is_long && uses_blocks_ && may_block(queue_.front()) && blocks_.are_worth_trying()) {
    std::vector<std::uint32_t> open;
    for (std::size_t k = 0; k < std::min(queue_.size(), most_rows_in_a_block); ++k) {
      if (may_block(queue_[k])) open.push_back(queue_[k]);
    }
    std::ranges::sort(open);
    open.erase(std::ranges::unique(open).begin(), open.end());
    for (const std::uint32_t row : blocks_.around(queue_.front(), open)) {
      job.rows.push_back(job_for(row, false));
    }
    const double most = job.seconds * static_cast<double>(job.rows.size());
    if (!job.rows.empty()) {
      job.attempt = Attempt::block;
      job.seconds = std::min(blocks_.seconds_for(job.rows.size()), most);
    }
  }
  for (const std::size_t wanted = rows_in_a_job();
       job.attempt != Attempt::block && job.rows.size() < wanted && !queue_.empty(); drop_taken()) {
    job.rows.push_back(job_for(queue_.front(), job.attempt != Attempt::screen));
  }
  // A lone row may as well have every core.
  if (is_long && progress_.rows - progress_.done() == 1) job.threads = options_.threads;
  ++running_;
  return job;
}

void Schedule::keep_point(std::uint32_t row, std::vector<double> coordinates) {
  if (coordinates.empty()) return;
  Row& state = rows_[row];
  if (!std::exchange(state.has_point, true)) blocks_.avoid(parameters_.values(row));
  coordinates_kept_ -= state.coordinates.size();
  const bool is_kept = state.is_open || coordinates_kept_ < most_coordinates_kept;
  state.coordinates = is_kept ? std::move(coordinates) : std::vector<double>();
  coordinates_kept_ += state.coordinates.size();
}

void Schedule::count(std::uint32_t row, Verdict verdict) {
  rows_[row].is_open = false;
  if (verdict == Verdict::infeasible) ++progress_.infeasible;
  if (verdict == Verdict::unknown) ++progress_.unknown;
  if (verdict == Verdict::feasible || verdict == Verdict::optimal) ++progress_.feasible;
}

void Schedule::finish(const Job& job, const JobOutcome& outcome) {
  --running_;
  double seconds = 0;
  std::size_t finished = 0;
  for (const RowOutcome& each : outcome.rows) {
    Row& row = rows_[each.row];
    seconds += each.seconds;
    row.seconds += each.seconds;
    row.evaluations += each.evaluations;
    if (!each.record.empty()) {
      journal_.add(each.row, each.record);
      count(each.row, each.verdict);
      ++finished;
    } else if (job.attempt == Attempt::block) {
      ++row.blocks_tried;
      row.is_waiting = true;
    }
    keep_point(each.row, each.coordinates);
  }
  if (job.attempt == Attempt::block) {
    blocks_.note_block(finished, seconds);
    if (!outcome.solvable.empty()) blocks_.avoid(outcome.solvable);
    // Its rows may still be in the queue further back, where they are then passed over.
    for (std::size_t k = job.rows.size(); finished == 0 && k-- > 0;) {
      queue_.push_front(job.rows[k].row);
    }
  } else if (job.attempt != Attempt::quick && finished == 1 &&
             outcome.rows[0].verdict == Verdict::infeasible) {
    blocks_.note_single_proof(seconds);
  }
  const double each = seconds / static_cast<double>(job.rows.size());
  seconds_for_a_row_ += (each - seconds_for_a_row_) * (seconds_for_a_row_ == 0 ? 1 : 0.1);
}

SweepProgress Schedule::progress() const {
  SweepProgress progress = progress_;
  progress.seconds_left = seconds_for_a_row_ *
                          static_cast<double>(progress.rows - progress.done()) /
                          static_cast<double>(lanes_);
  return progress;
}

}  // namespace gavel
