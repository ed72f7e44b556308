#include "proof/planner.hpp"

#include <algorithm>
#include <random>

#include "proof/boxes.hpp"
#include "proof/slopes.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t first_look = 4096;
constexpr std::uint64_t first_look_at_rules = 65'536;
constexpr std::uint64_t growth_between_looks = 4;
constexpr std::size_t most_focuses = 24;
/// Estimates are rough, and beginning again loses work.
constexpr double least_gain = 2;
/// A tree this many times the work so far can wait for a later look.
constexpr double horizon = 4096;
/// Other cores and ranks wait while the present method is sampled.
constexpr std::size_t widest_lone_sample = 4096;
constexpr std::size_t levels_for_each_variable = 40;

struct Estimate {
  double work = infinity;
  std::uint64_t sampled_boxes = 0;
};

/// Knuth's estimate, with `width` boxes from each level standing for all of it. It gives up once
/// the work passes `most`.
Estimate estimate(Method method, Bounder& bounder, double cutoff, std::size_t width, double most,
                  const Deadline& deadline) {
  const BoundProgram program = method.relaxation->program();
  const double box_work = method.relaxation->work_per_box();
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a run has to repeat.
  BoxStack level(program.box_fields());
  level.push(method.relaxation->first_box);
  BoxBatch batch(program, bounder.granule());
  Estimate result;
  double work = 0;
  double weight = 1;
  for (std::size_t depth = 0; !level.empty(); ++depth) {
    const std::size_t size = level.size();
    work += weight * static_cast<double>(size) * box_work;
    if (work > most || depth > levels_for_each_variable * program.variables || deadline.passed()) {
      return result;
    }
    const std::size_t count = std::min(size, width);
    weight *= static_cast<double>(size) / static_cast<double>(count);
    BoxStack next(program.box_fields());
    for (std::size_t first = 0; first < count && !deadline.passed();
         first += bounder.batch_size()) {
      const std::size_t loaded = std::min(count - first, bounder.batch_size());
      batch.load(loaded, [&](std::size_t k) {
        return level[((first + k) * size + random() % size) / count];
      });
      bounder.prune(batch.values(), batch.columns(), {cutoff, method.rule}, 0);
      result.sampled_boxes += batch.columns();
      for (std::size_t k = 0; k < loaded; ++k) {
        if (batch.verdict(k) < 0) continue;
        push_halves(batch.box(k), static_cast<std::size_t>(batch.verdict(k)), program, next);
      }
    }
    level = std::move(next);
  }
  if (deadline.passed()) return result;
  result.work = work;
  return result;
}

}  // namespace

Planner::Planner(const Model& model, const Domain& domain, bool use_lemmas,
                 MakeBounder make_bounder, const Deadline& deadline)
    : model_(&model),
      domain_(&domain),
      lemmas_are_due_(use_lemmas),
      make_bounder_(std::move(make_bounder)),
      plain_(model, domain, deadline),
      method_{&plain_},
      next_look_(first_look) {}

void Planner::derive(double cutoff, const Deadline& deadline) {
  if (std::exchange(lemmas_are_due_, false)) {
    Lemmas lemmas = find_lemmas(*model_, deadline);
    if (!lemmas.list.empty()) with_lemmas_.emplace(*model_, *domain_, deadline, std::move(lemmas));
  }
  // Until there is a point, the open region has to hold every solution.
  if (cutoff < infinity && std::exchange(slopes_are_due_, false)) {
    std::optional<Lemmas> slopes = find_slopes(*model_, domain_->fixed);
    if (slopes) with_slopes_.emplace(*model_, *domain_, deadline, std::move(slopes));
  }
}

MethodChoice Planner::choice() const {
  using enum MethodChoice::Extra;
  const bool has_lemmas = with_lemmas_ && method_.relaxation == &*with_lemmas_;
  const MethodChoice::Extra other = method_.relaxation == &plain_ ? none : slopes;
  return {has_lemmas ? lemmas : other, method_.rule.focus, method_.rule.least_share, next_look_};
}

bool Planner::adopt(const MethodChoice& choice, double cutoff, const Deadline& deadline) {
  using enum MethodChoice::Extra;
  if (choice.extra != none) derive(cutoff, deadline);
  Method method{&plain_, {choice.focus, choice.least_share}};
  if (choice.extra == lemmas && with_lemmas_) method.relaxation = &*with_lemmas_;
  if (choice.extra == slopes && with_slopes_) method.relaxation = &*with_slopes_;
  if (method.rule.focus >= method.relaxation->program().output_count) method.rule.focus = 0;
  next_look_ = choice.next_look;
  return std::exchange(method_, method) != method;
}

std::vector<Method> Planner::rivals(bool lemmas_only) const {
  std::vector<Method> methods;
  const auto add_focuses = [&](const Relaxation& relaxation, std::size_t first) {
    const std::size_t end = std::min(relaxation.program().output_count, first + most_focuses);
    for (std::size_t k = first; k < end; ++k) methods.push_back({&relaxation, {.focus = k}});
  };
  if (with_lemmas_) {
    methods.push_back({&*with_lemmas_});
    add_focuses(*with_lemmas_, plain_.program().output_count);
  }
  if (with_slopes_) methods.push_back({&*with_slopes_});
  if (!lemmas_only) {
    for (const double least_share : {0.0, 0.3, 0.9}) {
      methods.push_back({&plain_, {.least_share = least_share}});
    }
    if (!plain_.has_objective) add_focuses(plain_, 1);
  }
  std::erase(methods, method_);
  return methods;
}

bool Planner::reconsider(std::uint64_t boxes, double cutoff, Workers& workers,
                         const Deadline& deadline) {
  if (boxes < next_look_) return false;
  next_look_ = boxes * growth_between_looks;
  derive(cutoff, deadline);
  const std::vector<Method> methods = rivals(boxes < first_look_at_rules);
  if (methods.empty()) return false;

  const auto sample = [&](Method method, std::size_t width, double most) {
    return estimate(method, *make_bounder_(*method.relaxation), cutoff, width, most, deadline);
  };
  const double spent = static_cast<double>(boxes) * method_.relaxation->work_per_box();
  const std::size_t width = std::max<std::size_t>(16, boxes / 16384 * 16);
  std::unique_ptr<Bounder> bounder = make_bounder_(*method_.relaxation);
  const std::size_t tasks = std::min(methods.size(), bounder->most_tasks());
  const Estimate present =
      estimate(method_, *bounder, cutoff, std::min(2 * width, widest_lone_sample),
               spent * horizon * least_gain, deadline);
  bounder.reset();  // On a card, each holds up to a gigabyte.
  sampled_boxes_ += present.sampled_boxes;
  const double most = std::min((present.work - spent) / least_gain, spent * horizon);
  if (most <= 0) return false;

  std::vector<Estimate> estimates(methods.size());
  workers.for_each(tasks, [&](std::size_t task, std::size_t /*worker*/) {
    for (std::size_t k = task; k < methods.size(); k += tasks) {
      estimates[k] = sample(methods[k], width, most);
    }
  });
  for (const Estimate& each : estimates) sampled_boxes_ += each.sampled_boxes;
  const auto best = std::ranges::min_element(estimates, {}, &Estimate::work);
  if (best->work == infinity) return false;

  // The least of many rough estimates is likely to be too low.
  const Method winner = methods[best - estimates.begin()];
  const Estimate again = sample(winner, 4 * width, most);
  sampled_boxes_ += again.sampled_boxes;
  if (again.work == infinity) return false;
  method_ = winner;
  return true;
}

}  // namespace gavel
