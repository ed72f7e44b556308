#pragma once

#include <memory>
#include <optional>

#include "gavel/result.hpp"
#include "proof/certificate_writer.hpp"
#include "proof/planner.hpp"
#include "proof/prover.hpp"
#include "run/session.hpp"
#include "search/partner.hpp"

namespace gavel {

/// A proof that runs beside a search. Nothing else makes a verdict `optimal` or `infeasible`.
class ProofRun final : public Partner {
 public:
  /// `certificate` may be null.
  ProofRun(const Landscape& landscape, Session& session, const Options& options,
           CertificateWriter* certificate);

  [[nodiscard]] static bool is_within_limits(const Landscape& landscape);

  std::vector<double> advance(double work, std::optional<double> best_cost, bool search_is_done,
                              const Deadline& deadline) override;
  [[nodiscard]] bool settles(std::optional<double> best_cost) const override;
  [[nodiscard]] bool may_still_settle() const override;
  void describe(Progress& progress) const override;

  /// Runs with no search, until there is no work left or time runs out.
  void run_alone(const Deadline& deadline);
  /// Adds what was proved to a search's result.
  void conclude(std::optional<double> best_cost, Result& result);

 private:
  void prepare(const Deadline& deadline);
  void begin(const Deadline& deadline);
  /// Works through one slice, and returns the work that took.
  double step(const Deadline& deadline);
  [[nodiscard]] std::uint64_t boxes() const;
  void review_share();
  void name_conflict(Result& result);
  [[nodiscard]] bool excludes_everything() const;
  [[nodiscard]] bool closes_gap(double best_cost) const;
  [[nodiscard]] double least_bound_within_gap(double best_cost) const;
  [[nodiscard]] std::optional<double> as_objective(double cost) const;

  const Landscape* landscape_;
  Session* session_;
  CertificateWriter* certificate_;
  bool use_lemmas_;
  double gap_;
  std::optional<double> target_cost_;
  std::unique_ptr<Planner> planner_;
  std::unique_ptr<Bounder> bounder_;
  std::unique_ptr<Prover> prover_;
  double cutoff_ = infinity;
  double bound_ = -infinity;
  double abandoned_bound_ = -infinity;
  std::uint64_t abandoned_boxes_ = 0;
  std::uint64_t boxes_when_bound_moved_ = 0;
  std::optional<double> best_cost_;
  double work_at_last_gain_ = 0;
  double share_;
  double next_review_ = 0;
  double credit_;
  double search_work_ = 0;
};

}  // namespace gavel
