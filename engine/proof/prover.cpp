#include "proof/prover.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gavel {
namespace {

using certificate::Fate;

// With the slack of growing vectors, these keep a proof under a gigabyte.
constexpr std::size_t most_pool_bytes = std::size_t{128} << 20;
constexpr std::size_t most_stack_bytes = std::size_t{128} << 20;  // Over all tasks.

/// Room for a dive of one box at a time, once a stack has had its share.
constexpr std::size_t spare_levels = 1024;

constexpr std::size_t fewest_batches_in_a_task = 2;
constexpr std::size_t most_batches_in_a_task = 256;
constexpr std::size_t dives_for_each_shallow_box = 16;

/// A loan has so many of the pool's first boxes, and so many of its others once it has plenty.
constexpr std::size_t first_boxes_in_a_loan = 64;
constexpr std::size_t plenty_of_boxes = 2048;

std::vector<double> middle_of(Box box) {
  std::vector<double> point(box.size() / 2 - 1);
  for (std::size_t k = 0; k < point.size(); ++k) {
    point[k] = split_point(box[k], box[point.size() + k]);
  }
  return point;
}

}  // namespace

Prover::Prover(Method method, Bounder& bounder, Workers& workers, Refutes refutes,
               Recorder recorder)
    : program_(method.relaxation->program()),
      rule_(method.rule),
      first_box_(method.relaxation->first_box),
      workers_(&workers),
      refutes_(std::move(refutes)),
      recorder_(std::move(recorder)),
      pool_(program_.box_fields()),
      seconds_for_a_box_(1e-9 * method.relaxation->work_per_box()) {
  use(bounder);
  for (std::size_t k = 0; k < program_.variables; ++k) {
    if (first_box_[k] > first_box_[program_.variables + k]) return;
  }
  pool_.push(first_box_, -infinity, 1);
}

void Prover::use(Bounder& bounder) {
  const bool has_refuted = has_refuted_points();
  for (Task& task : tasks_) move_to_pool(task.stack, task.stack.size());
  bounder_ = &bounder;
  tasks_ = std::vector<Task>(
      bounder.most_tasks(),
      {BoxStack(program_.box_fields()), BoxBatch(program_, bounder.granule(), bool(recorder_))});
  tasks_[0].has_refuted_points = has_refuted;
  most_stacked_ = most_stack_bytes / tasks_.size() / sizeof(double) / program_.box_fields();
}

std::uint64_t Prover::slice() const {
  const std::uint64_t batch = bounder_->batch_size();
  return std::clamp(boxes_ / 4, 2 * fewest_batches_in_a_task * batch,
                    tasks_.size() * most_batches_in_a_task * batch);
}

void Prover::advance(double cutoff, const Deadline& deadline) {
  cutoff_ = cutoff;
  const std::uint64_t budget = slice();
  const std::size_t count = std::clamp<std::uint64_t>(
      budget / (fewest_batches_in_a_task * bounder_->batch_size()), 1, tasks_.size());
  // Diving excludes boxes fastest, but only work on the lowest bounds moves the bound.
  const std::uint64_t end_of_breadth = boxes_ + budget / dives_for_each_shallow_box;
  while (is_best_first() && boxes_ < end_of_breadth && has_work() && !deadline.passed()) {
    run_tasks(count, 1, deadline);
  }
  run_tasks(count, budget / count, deadline);
}

bool Prover::is_best_first() const {
  return program_.has_objective && !is_smallest_first_ && pool_.bytes() < most_pool_bytes;
}

void Prover::run_tasks(std::size_t count, std::uint64_t budget, const Deadline& deadline) {
  deal(count);
  for (Task& task : std::span(tasks_).first(recorder_ ? count : 0)) {
    task.journal.open(next_number_);
    next_number_ += 2 * (budget + bounder_->batch_size());
  }
  workers_->for_each(
      count, [&](std::size_t k, std::size_t worker) { work(tasks_[k], budget, worker, deadline); });
  gather();
}

void Prover::deal(std::size_t tasks) {
  const std::size_t wanted = bounder_->batch_size();
  for (std::size_t round = 0; round < wanted; ++round) {
    for (Task& task : std::span(tasks_).first(tasks)) {
      while (pool_.size() > 0 && pool_.least_bound() > cutoff_) pool_.pop();
      if (pool_.size() == 0) return;
      if (task.stack.size() >= wanted) continue;
      task.stack.push(pool_[0]);
      pool_.pop();
    }
  }
}

/// With an objective, tasks hand everything back, so that the lowest bounds are worked on and the
/// bound moves. Otherwise, or once the pool is full, they go on depth first, and only share.
void Prover::gather() {
  const bool best_first = is_best_first();
  const bool pool_is_low =
      pool_.size() < tasks_.size() * 2 * bounder_->batch_size() && pool_.bytes() < most_pool_bytes;
  for (Task& task : tasks_) {
    boxes_ += std::exchange(task.boxes, 0);
    if (recorder_ && !recorder_(task.journal.close())) recorder_ = nullptr;
    aside_.add(std::exchange(task.aside, {}));
    if (best_first || pool_is_low) {
      move_to_pool(task.stack, task.stack.size() / (best_first ? 1 : 2));
    }
  }
}

void Prover::move_to_pool(BoxStack& stack, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) add_to_pool(stack[k]);
  stack.drop_bottom(count);
}

void Prover::add_to_pool(Box box) {
  const bool has_bound = program_.has_objective && !is_smallest_first_;
  pool_.push(box, has_bound ? box[program_.bound_field()] : -infinity,
             is_smallest_first_ ? -share_of(box) : share_of(box));
}

void Prover::work(Task& task, std::uint64_t budget, std::size_t worker,
                  const Deadline& deadline) const {
  BoxBatch& batch = task.batch;
  BoxStack given(program_.box_fields());
  for (Pace pace(deadline, seconds_for_a_box_ * static_cast<double>(bounder_->granule()));
       task.boxes < budget && !task.stack.empty() && pace.allows_step();) {
    // A stack grows by a batch for each level, so one that is running out of room takes less.
    const std::size_t room = most_stacked_ - std::min(most_stacked_, task.stack.size());
    const std::size_t count = std::min({task.stack.size(), bounder_->batch_size(), 1 + room / 8});
    const std::size_t first = task.stack.size() - count;
    batch.load(count, [&](std::size_t k) { return task.stack[first + k]; });
    bounder_->prune(batch.values(), batch.columns(), {cutoff_, rule_, bool(recorder_)}, worker);
    given.pop(given.size());
    for (std::size_t k = 0; recorder_ && k < count; ++k) given.push(task.stack[first + k]);
    task.stack.pop(count);
    task.boxes += count;
    for (std::size_t column = 0; column < count; ++column) {
      const Fate fate = batch.verdict(column) == box_excluded
                            ? Fate::excluded
                            : file(batch.box(column), task, deadline);
      if (recorder_) task.journal.record(program_, given[column], batch, column, fate, task.stack);
    }
  }
}

Fate Prover::file(Box box, Task& task, const Deadline& deadline) const {
  const double verdict = box[program_.verdict_field()];
  if (verdict >= 0 && task.stack.size() < most_stacked_ + spare_levels) {
    push_halves(box, static_cast<std::size_t>(verdict), program_, task.stack);
    return Fate::split;
  }
  // Intervals cannot settle a tie, but on a single point exact arithmetic can.
  bool is_point = true;
  for (std::size_t k = 0; k < program_.variables; ++k) {
    is_point = is_point && (box[k] == box[program_.variables + k] || !program_.axes[k].matters);
  }
  if (is_point && !deadline.passed() && refutes_(middle_of(box), cutoff_)) {
    task.has_refuted_points = true;
  } else {
    task.aside.add(box, share_of(box));
  }
  return Fate::kept;
}

double Prover::share_of(Box box) const { return volume_share(box, first_box_, program_); }

bool Prover::has_work() const {
  return pool_.size() > 0 ||
         std::ranges::any_of(tasks_, [](const Task& task) { return !task.stack.empty(); });
}

bool Prover::has_refuted_points() const {
  return std::ranges::any_of(tasks_, &Task::has_refuted_points);
}

void Prover::for_each_outside_pool(const auto& visit) const {
  const auto visit_all = [&](const BoxStack& stack) {
    for (std::size_t k = 0; k < stack.size(); ++k) visit(stack[k]);
  };
  for (const Task& task : tasks_) visit_all(task.stack);
  for (const auto& [number, stack] : loans_) visit_all(stack);
}

double Prover::bound() const {
  double least = std::min({cutoff_, aside_.least_bound, pool_.least_bound()});
  for_each_outside_pool([&](Box box) { least = std::min(least, box[program_.bound_field()]); });
  return least;
}

double Prover::excluded_share() const {
  double open = pool_.volume() + aside_.volume;
  for_each_outside_pool([&](Box box) { open += share_of(box); });
  // Only a finished proof may show the whole.
  const double most = has_open_boxes() || has_set_aside() ? std::nextafter(1.0, 0.0) : 1;
  return std::clamp(1 - open, 0.0, most);
}

std::vector<Interval> Prover::open_region() const {
  std::vector<Interval> hull = aside_.hull;
  for (std::size_t k = 0; k < pool_.size(); ++k) widen(hull, pool_[k]);
  for_each_outside_pool([&](Box box) { widen(hull, box); });
  return hull;
}

OpenWork Prover::snapshot() const {
  OpenWork work{{}, aside_, boxes_, has_refuted_points()};
  const auto add = [&](Box box) { work.boxes.insert(work.boxes.end(), box.begin(), box.end()); };
  for (std::size_t k = 0; k < pool_.size(); ++k) add(pool_[k]);
  for_each_outside_pool(add);
  return work;
}

OpenWork Prover::give_up() {
  OpenWork work = snapshot();
  pool_ = BoxPool(program_.box_fields());
  for (Task& task : tasks_) task.stack.pop(task.stack.size());
  aside_ = {};
  boxes_ = 0;
  return work;
}

void Prover::take_on(const OpenWork& work) {
  for (Box boxes = work.boxes; !boxes.empty(); boxes = boxes.subspan(program_.box_fields())) {
    add_to_pool(boxes.first(program_.box_fields()));
  }
  aside_.add(work.aside);
  boxes_ += work.boxes_done;
  if (work.has_refuted_points) tasks_[0].has_refuted_points = true;
}

/// What comes back is many small boxes. Unless as many went out, the pool would grow without end.
std::vector<double> Prover::lend(std::uint64_t loan) {
  const std::size_t first = std::min(first_boxes_in_a_loan, pool_.size() / 3);
  if (first == 0) return {};
  BoxStack& stack = loans_.try_emplace(loan, program_.box_fields()).first->second;
  for (; stack.size() < first; pool_.pop()) stack.push(pool_[0]);
  const std::size_t others = is_best_first() ? 0 : 2 * last_return_;
  for (; stack.size() < first + others && pool_.size() > plenty_of_boxes; pool_.pop_last()) {
    stack.push(pool_[pool_.size() - 1]);
  }
  return stack.values();
}

bool Prover::take_back(std::uint64_t loan, const OpenWork& work) {
  if (loans_.erase(loan) == 0) return false;
  take_on(work);
  last_return_ = std::min(work.boxes.size() / program_.box_fields(), 8 * plenty_of_boxes);
  return true;
}

std::vector<double> Prover::suspect_point() {
  const std::vector<double> aside = std::exchange(aside_.suspect, {});
  const BoxStack& stack = tasks_[suspects_++ % tasks_.size()].stack;
  Box box = aside;
  if (box.empty() && !stack.empty()) box = stack[stack.size() - 1];
  if (box.empty() && pool_.size() > 0) box = pool_[0];
  return box.empty() ? std::vector<double>() : middle_of(box);
}

}  // namespace gavel
