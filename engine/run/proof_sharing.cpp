// The part of `ProofRun` that hands boxes to other ranks and to later runs.

#include "run/proof_run.hpp"

namespace gavel {

ProofPart ProofRun::part_with(OpenWork work) {
  return {
      .work = std::move(work), .choice = planner_->choice(), .cutoff = cutoff_, .blamed = blamed()};
}

std::optional<ProofPart> ProofRun::save() {
  return prover_ ? std::optional(part_with(prover_->snapshot())) : std::nullopt;
}

void ProofRun::follow(const ProofPart& part, const Deadline& deadline) {
  prepare(deadline);
  cutoff_ = part.cutoff;
  if (planner_->adopt(part.choice, cutoff_, deadline)) begin(deadline);
}

void ProofRun::resume(const ProofPart& part, const Deadline& deadline) {
  try {
    follow(part, deadline);
  } catch (const OutOfTime&) {
    prover_.reset();
    throw;
  }
  static_cast<void>(prover_->give_up());
  prover_->take_on(part.work);
  prover_->advance(cutoff_, deadline.within(0));  // This only tells it the cutoff.
  inherited_blame_ = part.blamed;
  credit_ = 0;
  note_bound();
}

std::optional<ProofPart> ProofRun::lend(std::uint64_t loan) {
  if (!prover_ || certificate_ != nullptr) return std::nullopt;
  std::vector<double> boxes = prover_->lend(loan);
  if (boxes.empty()) return std::nullopt;
  return ProofPart{{std::move(boxes)}, planner_->choice(), cutoff_, {}, !prover_->is_best_first()};
}

void ProofRun::take_back(std::uint64_t loan, const ProofPart& part) {
  // A proof that has begun again has no use for it.
  if (!prover_ || !prover_->take_back(loan, part.work)) return;
  inherited_blame_.resize(part.blamed.size());
  for (std::size_t k = 0; k < part.blamed.size(); ++k) {
    if (part.blamed[k]) inherited_blame_[k] = true;
  }
  note_bound();
}

ProofPart ProofRun::work_on(const ProofPart& part, double seconds, const Deadline& deadline) {
  try {
    follow(part, deadline);
  } catch (const OutOfTime&) {
    return part;
  }
  static_cast<void>(prover_->give_up());
  prover_->take_smallest_first(part.is_depth_first);
  prover_->take_on(part.work);
  const Deadline end = deadline.within(seconds + least_slice_seconds());
  for (std::uint64_t before = ~std::uint64_t{0};
       prover_->has_work() && before != prover_->boxes();) {
    before = prover_->boxes();
    prover_->advance(cutoff_, end);
  }
  return part_with(prover_->give_up());
}

double ProofRun::least_slice_seconds() const {
  return 4e-9 * planner_->method().relaxation->work_per_box() *
         static_cast<double>(bounder_->granule());
}

}  // namespace gavel
