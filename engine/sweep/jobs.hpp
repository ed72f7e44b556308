#pragma once

// The work of a sweep, in pieces that can go to another thread or another rank.

#include <functional>
#include <optional>

#include "run/solve.hpp"
#include "sweep/parameters.hpp"

namespace gavel {

struct RowJob {
  void serialize(auto& archive) { archive(row, texts, hints, seconds, evaluations); }

  std::uint32_t row = 0;
  std::vector<std::string> texts;
  Points hints;
  /// What earlier tries have spent.
  double seconds = 0;
  std::uint64_t evaluations = 0;
};

enum class Attempt : std::uint8_t {
  quick,   ///< Each row gets a few evaluations.
  timed,   ///< Each row gets the job's seconds.
  last,    ///< Each row gets all that it has left.
  block,   ///< One proof for all the rows, within the job's seconds.
  screen,  ///< One short search for all the rows, on a card.
};

struct Job {
  void serialize(auto& archive) { archive(attempt, rows, seconds, threads); }

  Attempt attempt = Attempt::quick;
  std::vector<RowJob> rows{};  ///< With none, the sweep is over.
  double seconds = 0;
  int threads = 1;
};

struct RowOutcome {
  void serialize(auto& archive) {
    archive(row, verdict, record, coordinates, seconds, evaluations);
  }

  std::uint32_t row = 0;
  Verdict verdict = Verdict::unknown;
  std::string record{};  ///< The result as JSON, if it is final.
  std::vector<double> coordinates{};
  double seconds = 0;  ///< Of this try alone, as are the evaluations.
  std::uint64_t evaluations = 0;
};

struct JobOutcome {
  void serialize(auto& archive) { archive(rows, solvable, failure); }

  std::vector<RowOutcome> rows;
  std::vector<double> solvable{};  ///< Parameter values within a block that have a solution.
  std::string failure{};           ///< On another rank.
};

/// Does jobs, one at a time. It compiles the model once.
class JobRunner {
 public:
  /// These must outlast it. `card` is null on the CPU.
  JobRunner(const Model& model, const std::vector<std::string>& names, const Options& options,
            std::shared_ptr<Device> card);

  [[nodiscard]] JobOutcome run(const Job& job);

 private:
  Session& session_for(const Job& job);
  RowOutcome solve_row(const Job& job, const RowJob& row, const Points& recent);
  JobOutcome refute_block(const Job& job);
  /// Proves nothing, but gives each row a point to try.
  JobOutcome screen(const Job& job);
  [[nodiscard]] std::vector<Interval> hull_of(const Job& job) const;

  const std::vector<std::string>& names_;
  const Options& options_;
  RowModel model_;
  std::optional<Landscape> landscape_;
  std::shared_ptr<Device> card_;
  std::map<std::pair<Backend, int>, Session> sessions_;
};

}  // namespace gavel
