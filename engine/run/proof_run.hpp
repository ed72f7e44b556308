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

/// Open work, with what it takes to go on with it. Checkpoints hold these fields.
struct ProofPart {
  void serialize(auto& archive) { archive(work, choice, cutoff, blamed, is_depth_first); }

  OpenWork work;
  MethodChoice choice;
  double cutoff = infinity;
  std::vector<bool>
      blamed;  ///< Whether the cost, and then each row, has helped to exclude anything.
  bool is_depth_first = false;
};

/// A proof that runs beside a search. Nothing else makes a verdict `optimal` or `infeasible`.
class ProofRun final : public Partner {
 public:
  /// `certificate` may be null.
  ProofRun(const Landscape& landscape, Session& session, const Options& options,
           CertificateWriter* certificate);

  [[nodiscard]] static bool is_within_limits(const Landscape& landscape);

  std::vector<double> advance(double work, const Standing& standing,
                              const Deadline& deadline) override;
  [[nodiscard]] bool settles(std::optional<double> best_cost) const override;
  [[nodiscard]] bool may_still_settle() const override;
  void describe(Progress& progress) const override;

  /// Runs with no search, until there is no work left or time runs out.
  void run_alone(const Deadline& deadline);
  /// Adds what was proved to a search's result.
  void conclude(std::optional<double> best_cost, Result& result);

  /// Empty if the proof has not begun.
  [[nodiscard]] std::optional<ProofPart> save();
  /// Throws `OutOfTime`.
  void resume(const ProofPart& part, const Deadline& deadline);

  /// Empty if there is nothing to spare. `loan` is a new number.
  [[nodiscard]] std::optional<ProofPart> lend(std::uint64_t loan);
  void take_back(std::uint64_t loan, const ProofPart& part);
  /// Works on another's loan for about so long, and returns what is left of it.
  [[nodiscard]] ProofPart work_on(const ProofPart& part, double seconds, const Deadline& deadline);
  [[nodiscard]] double share() const { return share_in_use_; }

  /// If there is one, slices are kept short for it.
  std::function<void()> between_slices;

 private:
  void follow(const ProofPart& part, const Deadline& deadline);
  [[nodiscard]] ProofPart part_with(OpenWork work);
  [[nodiscard]] double least_slice_seconds() const;
  [[nodiscard]] std::vector<bool> blamed();
  void note_bound();
  void prepare(const Deadline& deadline);
  void begin(const Deadline& deadline);
  /// Moves the proof to the reserve's cards, or back.
  void review_hardware(Reserve& reserve);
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
  bool is_on_cards_ = false;
  Trial trial_;
  double cutoff_ = infinity;
  double bound_ = -infinity;
  double abandoned_bound_ = -infinity;
  std::uint64_t abandoned_boxes_ = 0;
  std::uint64_t boxes_when_bound_moved_ = 0;
  std::optional<double> best_cost_;
  double work_at_last_gain_ = 0;
  double share_;
  double share_in_use_ = 1;
  std::vector<bool> inherited_blame_;
  double next_review_ = 0;
  double credit_;
  double search_work_ = 0;
};

}  // namespace gavel
