#include "run/proof_run.hpp"

#include <algorithm>
#include <cmath>

namespace gavel {
namespace {

/// The search works this long for each operation first, so an easy problem pays for no proof.
constexpr double head_start_per_operation = 60;
constexpr double least_head_start = 1e5;
/// The proof gets a little less work than the search.
constexpr double usual_share = 0.75;
/// Shares of the volume that are excluded. A cutoff removes most of it at once.
constexpr double promising_without_a_point = 0.002;
constexpr double promising_with_a_point = 0.5;
constexpr double work_that_doubles_the_share = 2e8;
constexpr double greatest_share = 16;
constexpr double shared_slice_seconds = 0.005;
/// A smaller tree could not fill a card.
constexpr std::uint64_t boxes_before_cards = 50'000;
/// Boxes without a better bound. Far out, intervals often give the same bound for ever.
constexpr std::uint64_t patience_when_unbounded = 2'000'000;

}  // namespace

ProofRun::ProofRun(const Landscape& landscape, Session& session, const Options& options,
                   CertificateWriter* certificate)
    : landscape_(&landscape),
      session_(&session),
      certificate_(certificate),
      use_lemmas_(options.lemmas),
      gap_(options.gap),
      target_cost_(options.target),
      share_(usual_share),
      credit_(-least_head_start -
              head_start_per_operation * static_cast<double>(landscape.verifier.size())) {
  if (target_cost_) target_cost_ = landscape.model.oriented(*target_cost_);
}

bool ProofRun::is_within_limits(const Landscape& landscape) {
  return landscape.variables() <= most_proof_variables &&
         landscape.program.operations() <= most_proof_nodes;
}

void ProofRun::prepare(const Deadline& deadline) {
  if (prover_) return;
  planner_ = std::make_unique<Planner>(
      landscape_->model, landscape_->domain, use_lemmas_,
      [session = session_](const Relaxation& each) { return session->bounder_for(each); },
      deadline);
  begin(deadline);
}

void ProofRun::begin(const Deadline& deadline) {
  if (prover_) {
    abandoned_boxes_ += prover_->boxes();
    abandoned_bound_ = std::max(abandoned_bound_, bound_);
  }
  prover_.reset();
  inherited_blame_.clear();
  is_on_cards_ = false;
  trial_ = {};
  bounder_ = session_->bounder_for(*planner_->method().relaxation);
  const auto refutes = [landscape = landscape_, deadline](std::span<const double> point,
                                                          double cutoff) {
    const Check check = landscape->verifier.check(point, Effort::report, deadline);
    const Interval objective = check.objective.ends;
    const double least_cost = landscape->model.maximize ? -objective.high : objective.low;
    return check.objective.state == Definedness::undefined ||
           (check.objective.state == Definedness::defined && least_cost > cutoff) ||
           std::ranges::any_of(check.constraints,
                               [](const auto& c) { return c.satisfied == false; });
  };
  Prover::Recorder recorder;
  if (certificate_ != nullptr) {
    certificate_->begin(landscape_->model, *planner_->method().relaxation);
    recorder = std::bind_front(&CertificateWriter::append, certificate_);
  }
  prover_ = std::make_unique<Prover>(planner_->method(), *bounder_, session_->workers(), refutes,
                                     recorder);
}

std::uint64_t ProofRun::boxes() const {
  return abandoned_boxes_ + planner_->sampled_boxes() + prover_->boxes();
}

void ProofRun::review_hardware(Reserve& reserve) {
  const bool wants_cards = prover_->boxes() >= boxes_before_cards && !reserve.cards().empty() &&
                           !trial_.cards_lose(reserve);
  if (wants_cards == is_on_cards_) return;
  const Relaxation& relaxation = *planner_->method().relaxation;
  std::unique_ptr<Bounder> next = wants_cards ? session_->bounder_in_reserve(relaxation, reserve)
                                              : session_->bounder_for(relaxation);
  if (!next) return;
  inherited_blame_ = blamed();
  prover_->use(*next);
  bounder_ = std::move(next);
  is_on_cards_ = wants_cards;
  reserve.has_served = true;
}

double ProofRun::step(const Deadline& deadline) {
  const std::uint64_t before = boxes();
  try {
    if (planner_->reconsider(prover_->boxes(), cutoff_, session_->workers(), deadline)) {
      begin(deadline);
    }
  } catch (const OutOfTime&) {
    return 0;
  }
  if (Reserve* reserve = session_->reserve()) review_hardware(*reserve);
  const auto start = Clock::now();
  const std::uint64_t done = prover_->boxes();
  prover_->advance(cutoff_, between_slices
                                ? deadline.within(shared_slice_seconds + least_slice_seconds())
                                : deadline);
  trial_.note(is_on_cards_, static_cast<double>(prover_->boxes() - done), seconds_since(start));
  return planner_->method().relaxation->work_per_box() *
         static_cast<double>(boxes() - before + bounder_->granule());
}

/// Half a unit in the last place of the cost is unknown, and the sum here is rounded too.
double ProofRun::least_bound_within_gap(double best_cost) const {
  const double allowance = 0.999 * (gap_ / (1 + gap_)) * std::max(1.0, std::abs(best_cost));
  return std::nextafter(std::nextafter(best_cost - allowance, infinity), infinity);
}

std::vector<double> ProofRun::advance(double work, const Standing& standing,
                                      const Deadline& deadline) {
  const std::optional<double> best_cost = standing.best_cost;
  search_work_ += work;
  if (best_cost != best_cost_) {
    best_cost_ = best_cost;
    work_at_last_gain_ = search_work_;
    share_ = usual_share;
  }
  share_in_use_ = standing.is_done ? greatest_share : share_;
  credit_ += work * share_in_use_;
  if (credit_ < 0) return {};
  try {
    prepare(deadline);
  } catch (const OutOfTime&) {
    return {};
  }
  if (best_cost && std::isfinite(*best_cost)) {
    cutoff_ = std::min(
        cutoff_, std::max(least_bound_within_gap(*best_cost), target_cost_.value_or(-infinity)));
  }
  while (credit_ >= 0 && prover_->has_work() && !deadline.passed()) {
    credit_ -= step(deadline);
    if (between_slices) between_slices();
  }
  note_bound();
  if (search_work_ > next_review_) review_share();
  return prover_->suspect_point();
}

void ProofRun::note_bound() {
  if (const double bound = prover_->bound(); landscape_->model.objective && bound != bound_) {
    bound_ = bound;
    boxes_when_bound_moved_ = boxes();
  }
}

/// A proof that looks likely to finish gets more, the longer that the search has found nothing new.
void ProofRun::review_share() {
  next_review_ = search_work_ * 1.1;
  const double idle = search_work_ - work_at_last_gain_;
  double extra = 0;
  if (!best_cost_) {
    if (prover_->excluded_share() > promising_without_a_point) {
      extra = idle / work_that_doubles_the_share;
    }
  } else if (!target_cost_ && prover_->excluded_share() > promising_with_a_point) {
    extra = idle / (work_at_last_gain_ + least_head_start);
  }
  share_ = std::min(usual_share + extra, greatest_share);
}

void ProofRun::run_alone(const Deadline& deadline) {
  prepare(deadline);
  while (prover_->has_open_boxes() && !prover_->has_set_aside() && !deadline.passed()) {
    step(deadline);
  }
}

bool ProofRun::excludes_everything() const {
  return prover_ && cutoff_ == infinity && !prover_->has_open_boxes() && !prover_->has_set_aside();
}

bool ProofRun::closes_gap(double best_cost) const {
  return landscape_->model.objective && std::isfinite(best_cost) &&
         bound_ >= least_bound_within_gap(best_cost);
}

bool ProofRun::settles(std::optional<double> best_cost) const {
  if (!best_cost) return excludes_everything();
  if (!prover_ || !closes_gap(*best_cost)) return false;
  // With no boxes left, whatever was dropped costs more than the cutoff, and so than the target.
  return !target_cost_ || bound_ > *target_cost_ ||
         (!prover_->has_open_boxes() && !prover_->has_set_aside());
}

/// A box that was set aside holds the bound down for good, and so may an infinite range.
bool ProofRun::may_still_settle() const {
  if (!prover_) return true;
  const bool unbounded = std::ranges::any_of(
      landscape_->domain.hulls, [](Interval hull) { return hull.width() == infinity; });
  const bool stuck = unbounded && boxes() - boxes_when_bound_moved_ > patience_when_unbounded;
  return prover_->has_open_boxes() && prover_->set_aside_bound() >= cutoff_ && !stuck;
}

std::optional<double> ProofRun::as_objective(double cost) const {
  if (!std::isfinite(cost)) return std::nullopt;
  return landscape_->model.oriented(cost);
}

void ProofRun::describe(Progress& progress) const {
  if (!prover_) return;
  progress.boxes = boxes();
  progress.bound = as_objective(std::max(bound_, abandoned_bound_));
  progress.excluded = prover_->excluded_share();
}

void ProofRun::conclude(std::optional<double> best_cost, Result& result) {
  if (!prover_) return;
  const Model& model = landscape_->model;
  result.boxes = boxes();
  result.excluded = prover_->excluded_share();
  if (result.verdict == Verdict::feasible) {
    if (!best_cost) return;
    if (closes_gap(*best_cost)) result.verdict = Verdict::optimal;
    // A certificate holds only the last tree, so `optimal` rests on that alone.
    const double bound = closes_gap(*best_cost) ? bound_ : std::max(bound_, abandoned_bound_);
    // The cutoff may lie a hair above a best point that no other beats.
    result.bound = as_objective(std::min(bound, std::nextafter(*best_cost, -infinity)));
    return;
  }
  if (!excludes_everything()) {
    result.bound = as_objective(std::max(bound_, abandoned_bound_));
    // A run that was resumed may have a cutoff and no point, and then solutions were dropped.
    const std::vector<Interval> region =
        cutoff_ == infinity ? prover_->open_region() : std::vector<Interval>();
    for (std::size_t k = 0; k < region.size(); ++k) {
      const Variable& variable = model.variables[k];
      result.open_region.push_back(
          {variable.name, variable.shown(region[k].low), variable.shown(region[k].high)});
    }
    return;
  }
  result.verdict = Verdict::infeasible;
  result.stopped_by = StopReason::proof;
  name_conflict(result);
}

std::vector<bool> ProofRun::blamed() {
  const Model& model = landscape_->model;
  std::vector<bool> used = bounder_->used_outputs();
  if (const std::optional<Lemmas>& lemmas = planner_->method().relaxation->lemmas) {
    for (std::size_t k = 0; k < lemmas->list.size(); ++k) {
      if (!used[1 + model.rows.size() + k]) continue;
      for (const auto& [weight, row] : lemmas->list[k].rows) used[1 + row] = true;
    }
  }
  used.resize(1 + model.rows.size());
  for (std::size_t k = 0; k < std::min(used.size(), inherited_blame_.size()); ++k) {
    if (inherited_blame_[k]) used[k] = true;
  }
  return used;
}

void ProofRun::name_conflict(Result& result) {
  const Model& model = landscape_->model;
  const std::vector<bool> used = blamed();
  result.conflict_needs_objective = model.objective && (used[0] || prover_->has_refuted_points());
  for (std::size_t k = 0; k < model.rows.size(); ++k) {
    const std::size_t constraint = model.rows[k].constraint;
    const bool listed = !result.conflict.empty() && result.conflict.back() == constraint;
    if ((used[k + 1] || prover_->has_refuted_points()) && !listed) {
      result.conflict.push_back(constraint);
    }
  }
}

}  // namespace gavel
