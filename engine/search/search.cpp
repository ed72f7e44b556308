#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/archipelago.hpp"
#include "search/refinement.hpp"
#include "search/repair.hpp"

namespace gavel {
namespace {

constexpr std::size_t calibration_points = 64;
/// More islands than this would only put off the end of a search that can stop by itself.
constexpr std::size_t most_islands_with_a_point = 16;
constexpr std::size_t most_refinements_at_once = 32;
constexpr std::size_t largest_to_refine_at_once = 32;
/// The islands double once the work passes this times the square of their number.
constexpr double work_for_more_islands = 3.75e6;
/// Repair runs as machine code, and so takes less time for its work than a proof does.
constexpr double ns_for_repair_work = 0.35;
/// The search ends this much early for each operation, to leave time for a last check.
constexpr double seconds_to_check_an_operation = 1e-7;

class Search {
 public:
  Search(const Landscape& landscape, Population& population, const SearchSize& size,
         const Options& options, Workers& workers, const Deadline& deadline,
         const SearchLinks& links)
      : landscape_(landscape),
        links_(links),
        partner_(links.partner),
        population_(population),
        size_(size),
        options_(options),
        workers_(workers),
        final_deadline_(deadline),
        deadline_(deadline.earlier_by(seconds_to_check_an_operation *
                                      static_cast<double>(landscape.verifier.size()))),
        unspent_(evaluation_limit(options)),
        penalties_(landscape.model, calibrate(), options),
        archipelago_(size.shape, penalties_),
        repair_(landscape, size.shape, penalties_),
        queue_(landscape),
        judge_(landscape, penalties_, options, deadline_),
        evaluators_(workers.count()) {
    archipelago_.grow_to(size.islands.first);
  }

  SearchOutcome run() {
    if (links_.resumed != nullptr) resume(*links_.resumed);
    for (const std::vector<double>& start : links_.starts) {
      if (!succeeded()) take_up(start);
    }
    while (!reason_to_stop()) run_epoch();
    if (reason_to_stop() == StopReason::max_evals) let_partner_follow(withheld_work_);
    judge_.check_last_candidate(final_deadline_.last_chance());
    const StopReason reason = reason_to_stop().value_or(StopReason::time_limit);
    pause(/*is_last=*/true);  // First, since `on_end` may wait for a rank that is lost.
    if (links_.on_end) adopt_best_of(links_.on_end(standing(), evaluations_));
    const std::span spreads = penalties_.spreads();
    return {.best = judge_.best(),
            .best_cost = judge_.best_cost(),
            .closest = judge_.closest(),
            .spreads = {spreads.begin(), spreads.end()},
            .stopped_by = reason,
            .evaluations = evaluations_,
            .restarts = archipelago_.restarts()};
  }

 private:
  void resume(const SearchState& state) {
    judge_.adopt(state.best, final_deadline_.last_chance());
    take_up(state.closest);
    archipelago_.resume(state, size_.islands.most, population_);
    repair_.next_word = std::max(repair_.next_word, state.next_walkers_word);
    refinements_ = state.refinements;
    work_ = state.work;
  }

  void pause(bool is_last) {
    const auto state = [&] {
      SearchState saved = archipelago_.save(population_);
      // A point that came too late to be verified again is still worth keeping.
      if (links_.resumed != nullptr) saved.best = links_.resumed->best;
      if (const std::optional<Solution>& best = judge_.best()) saved.best = best->point;
      saved.closest = judge_.closest();
      saved.next_walkers_word = repair_.next_word;
      saved.refinements = refinements_;
      saved.work = work_;
      return saved;
    };
    if (links_.on_pause) links_.on_pause(state, is_last);
  }

  void adopt_best_of(std::vector<Offer> offers) {
    const std::optional<double> before = judge_.best_cost();
    std::ranges::sort(offers, {}, &Offer::cost);
    for (const Offer& offer : offers) {
      if (judge_.best() && offer.cost >= judge_.best_cost().value_or(infinity)) break;
      judge_.adopt(offer.point, final_deadline_.last_chance());
    }
    if (judge_.best_cost() != before) pause(/*is_last=*/true);
  }

  /// The sample is the same for every seed, so that scales belong to the problem.
  std::vector<double> calibrate() {
    const std::size_t count = std::min<std::uint64_t>(calibration_points, unspent_ / 4);
    if (count == 0 || deadline_.passed()) return std::vector<double>(landscape_.outputs(), 1);
    unspent_ -= count;
    evaluations_ += count;
    return spreads_of(population_.evaluate(sample_points(landscape_.genes, count, 0)));
  }

  /// Takes one evaluation, which has to be there.
  Candidate evaluated(std::vector<double> point) {
    --unspent_;
    ++evaluations_;
    for (std::size_t k = 0; k < point.size(); ++k) {
      const Gene& gene = landscape_.genes[k];
      point[k] = std::clamp(gene.integer ? std::round(point[k]) : point[k], gene.lower, gene.upper);
    }
    Candidate candidate{std::move(point), std::vector<double>(landscape_.outputs())};
    evaluator_of(0).evaluate(candidate.point, candidate.outputs);
    return candidate;
  }

  Candidate considered(std::vector<double> point) {
    Candidate candidate = evaluated(std::move(point));
    consider(candidate);
    return candidate;
  }

  /// Puts a point from outside at the head of the queue. Once refined, it joins the first island.
  void take_up(std::vector<double> point) {
    if (point.size() != landscape_.variables() || unspent_ == 0) return;
    queue_.add({.candidate = considered(std::move(point)),
                .fitness = -largest_double,
                .life = archipelago_.life_of(0)});
  }

  [[nodiscard]] bool can_stop_by_itself() const { return judge_.best() && !options_.target; }

  [[nodiscard]] bool is_fruitless() const {
    const bool may_grow = archipelago_.islands() < size_.islands.most;
    const std::size_t islands =
        std::max(archipelago_.islands(), may_grow ? most_islands_with_a_point : 1);
    return can_stop_by_itself() &&
           archipelago_.restarts() - restarts_at_last_gain_ >= options_.restarts * islands;
  }

  [[nodiscard]] bool succeeded() const {
    return judge_.reached_target() || (judge_.best() && !landscape_.model.objective);
  }

  [[nodiscard]] std::optional<StopReason> reason_to_stop() const {
    if (succeeded()) return options_.target ? StopReason::target : StopReason::solution;
    if (partner_ != nullptr && partner_->settles(judge_.best_cost())) return StopReason::proof;
    if (deadline_.interrupted()) return StopReason::interrupted;
    if (out_of_time_ || deadline_.passed()) return StopReason::time_limit;
    if (is_fruitless() && (partner_ == nullptr || !partner_->may_still_settle())) {
      return StopReason::restarts;
    }
    return unspent_ < size_.shape.size ? std::optional(StopReason::max_evals) : std::nullopt;
  }

  /// SLSQP's work grows with the cube of the size, and repair's with the sparsity.
  [[nodiscard]] bool waits_for_repair() const {
    return std::min(landscape_.variables(), landscape_.outputs()) > largest_to_refine_at_once &&
           options_.repair && !judge_.best() && repair_.is_on_trial();
  }

  void run_epoch() {
    const Epoch epoch = plan_epoch();
    const std::uint64_t planned = epoch.islands() * epoch.generations * size_.shape.size;
    unspent_ -= planned;
    population_.start(epoch);
    const bool refines = refinement_credit_ >= 0 && options_.slsqp && !waits_for_repair();
    // Overlapping them fills idle cores, but puts off the answer to an easy problem.
    const bool overlaps = refines && workers_.count() > 1 && epochs_ > 1;
    EpochResult result;
    const auto finish = [&] { result = population_.finish(deadline_); };
    if (refines) refine_waiting_elites(overlaps ? finish : std::function<void()>());
    if (succeeded()) return;
    if (!overlaps) finish();

    evaluations_ += result.evaluations;
    out_of_time_ = result.evaluations < planned;
    const double work = static_cast<double>(planned) * landscape_.work_per_individual();
    refinement_credit_ += work * (judge_.best() ? 2 : 1);
    consider_elites(epoch, result.reports);
    archipelago_.review(epoch, result.reports, judge_.best_cost());
    work_ += 1.5 * work;  // Refinement adds to the islands' work.
    let_partner_follow(1.5 * work);
    if (options_.repair && epochs_ > 0) repair(work);
    ++epochs_;
    report_progress();
  }

  Epoch plan_epoch() {
    const std::size_t islands = archipelago_.islands();
    if (work_ >= work_for_more_islands * static_cast<double>(islands * islands) &&
        (islands < most_islands_with_a_point || !can_stop_by_itself())) {
      archipelago_.grow_to(std::min(2 * islands, size_.islands.most));
    }
    if (!can_stop_by_itself()) archipelago_.grow_to(population_.islands_wanted());
    const std::uint64_t affordable = unspent_ / size_.shape.size;  // In generations of one island.
    const std::size_t count = std::min<std::uint64_t>(archipelago_.islands(), affordable);
    // Refinement starts from the very first generation, and keeps a share of the last evaluations.
    const std::size_t generations = std::clamp<std::uint64_t>(
        affordable / count / 2, 1, epochs_ == 0 ? 1 : generations_per_epoch);
    if (!options_.evolution) archipelago_.restart_all();
    return archipelago_.plan(count, options_.evolution ? generations : 1);
  }

  void let_partner_follow(double work) {
    if (partner_ == nullptr || succeeded()) return;
    take_up(partner_->advance(work, standing(), deadline_));
  }

  [[nodiscard]] Standing standing() const {
    const std::optional<Solution>& best = judge_.best();
    return {judge_.best_cost(), best ? best->point : std::span<const double>(), is_fruitless()};
  }

  void repair(double islands_work) {
    repair_.follow(islands_work);
    while (!judge_.best() && !reason_to_stop()) {
      const std::optional<Walk> walk = repair_.plan(
          std::max<std::size_t>(1, archipelago_.islands() / 2), unspent_ / 2, deadline_);
      if (!walk) break;
      const EpochResult result = population_.walk(*walk, deadline_);
      unspent_ -= result.evaluations;
      evaluations_ += result.evaluations;
      take_up_best_walker(result.reports);
      work_ += repair_.work();
      withheld_work_ += (1 - ns_for_repair_work) * repair_.work();
      let_partner_follow(ns_for_repair_work * repair_.work());
      report_progress();
    }
  }

  void take_up_best_walker(std::span<const double> reports) {
    std::vector<double> point = repair_.best_of(reports);
    if (point.empty()) return;
    Candidate candidate = considered(std::move(point));
    repair_.note_walker(penalties_.violation(candidate.outputs));
    const double fitness =
        candidate.seems_feasible() ? -largest_double : penalties_.common_fitness(candidate.outputs);
    queue_.add(
        {.candidate = std::move(candidate), .fitness = fitness, .life = next_walker_life_--});
  }

  /// The first core with no refinement left to take calls `meanwhile`. The islands' tasks are the
  /// shorter, so with them last the cores end together.
  void refine_waiting_elites(const std::function<void()>& meanwhile) {
    const std::size_t batch =
        std::clamp<std::size_t>(archipelago_.islands() / 2, 4, most_refinements_at_once);
    const std::optional<Solution>& best = judge_.best();
    const std::size_t kicks = best && unspent_ >= batch ? batch / 2 : 0;
    std::vector<RefinementQueue::Entry> entries = queue_.take(batch - kicks);
    for (std::size_t k = 0; best && k < kicks; ++k) {
      const std::uint64_t seed = mix_hash(options_.seed, refinements_ + k);
      entries.push_back({.candidate = evaluated(kicked(landscape_, best->point, seed))});
    }
    if (entries.empty()) {
      refinement_credit_ = 0;
      if (meanwhile) meanwhile();
      return;
    }
    std::vector<Allowance> allowances(entries.size(), {.limit = unspent_ / (entries.size() + 1)});
    unspent_ -= entries.size() * allowances[0].limit;
    const auto refine_one = [&](std::size_t k, std::size_t worker) {
      if (k < entries.size()) {
        refine(landscape_, evaluator_of(worker), refinements_ + k, entries[k].candidate,
               allowances[k], deadline_);
      } else {
        meanwhile();
      }
    };
    workers_.for_each_until(entries.size() + (meanwhile ? 1 : 0), refine_one, [&](std::size_t k) {
      if (k == entries.size()) return false;
      const auto& [candidate, fitness, island, life] = entries[k];
      unspent_ += allowances[k].limit - allowances[k].evaluations;
      evaluations_ += allowances[k].evaluations;
      refinement_credit_ -= allowances[k].work;
      consider(candidate);
      queue_.mark_visited(candidate.point);
      archipelago_.send(island, life, candidate.point);
      return !succeeded();
    });
    refinements_ += entries.size();
    refinement_credit_ = std::min(refinement_credit_, 0.0);
  }

  void consider_elites(const Epoch& epoch, std::span<const double> reports) {
    std::vector<RefinementQueue::Entry> elites;
    for (std::size_t k = 0; k < epoch.islands(); ++k) {
      const Elite elite(size_.shape, reports, k);
      if (std::isnan(elite.fitness)) continue;
      elites.push_back(
          {{{elite.point.begin(), elite.point.end()}, {elite.outputs.begin(), elite.outputs.end()}},
           penalties_.common_fitness(elite.outputs),
           k,
           archipelago_.life_of(k)});
    }
    std::ranges::stable_sort(elites, {}, &RefinementQueue::Entry::fitness);
    for (RefinementQueue::Entry& elite : elites) {
      if (succeeded()) return;
      repair_.note_elite(penalties_.violation(elite.candidate.outputs));
      consider(elite.candidate);
      queue_.add(std::move(elite));
    }
  }

  void consider(const Candidate& candidate) {
    Allowance allowance{.limit = unspent_};
    if (judge_.consider(candidate, allowance)) restarts_at_last_gain_ = archipelago_.restarts();
    unspent_ -= allowance.evaluations;
    evaluations_ += allowance.evaluations;
  }

  PointEvaluator& evaluator_of(std::size_t worker) {
    std::optional<PointEvaluator>& evaluator = evaluators_[worker];
    return evaluator ? *evaluator : evaluator.emplace(landscape_.program);
  }

  void report_progress() {
    pause(/*is_last=*/false);
    if (!options_.on_progress) return;
    const std::optional<Solution>& best = judge_.best();
    Progress progress{.seconds = deadline_.elapsed(),
                      .evaluations = evaluations_,
                      .restarts = archipelago_.restarts(),
                      .has_point = best.has_value(),
                      .objective = best ? best->check.objective.value() : std::nullopt,
                      .violation = judge_.least_violation()};
    if (partner_ != nullptr) partner_->describe(progress);
    options_.on_progress(progress);
  }

  const Landscape& landscape_;
  const SearchLinks& links_;
  Partner* partner_;
  Population& population_;
  const SearchSize& size_;
  const Options& options_;
  Workers& workers_;
  const Deadline& final_deadline_;
  Deadline deadline_;
  std::uint64_t unspent_;  // Evaluations that are neither used nor promised.
  std::uint64_t evaluations_ = 0;
  Penalties penalties_;
  Archipelago archipelago_;
  Repair repair_;
  RefinementQueue queue_;
  Judge judge_;
  std::vector<std::optional<PointEvaluator>> evaluators_;
  std::size_t epochs_ = 0;
  std::size_t refinements_ = 0;
  double work_ = 0;
  double withheld_work_ = 0;  // From the partner, which gets it once there is no search to slow.
  double refinement_credit_ = 0;
  std::uint64_t restarts_at_last_gain_ = 0;
  std::uint64_t next_walker_life_ = std::numeric_limits<std::uint64_t>::max();  // No island has it.
  bool out_of_time_ = false;
};

}  // namespace

SearchOutcome search(const Landscape& landscape, Population& population, const SearchSize& size,
                     const Options& options, Workers& workers, const Deadline& deadline,
                     const SearchLinks& links) {
  return Search(landscape, population, size, options, workers, deadline, links).run();
}

}  // namespace gavel
