#include "cpu/host_population.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "cpu/aligned.hpp"
#include "cpu/tape_runner.hpp"

namespace gavel {
namespace {

class HostPopulation final : public Population {
 public:
  HostPopulation(const PopulationPlan& plan, const LaneKernels& kernels, HostEvaluator evaluator,
                 Workers& workers)
      : plan_(plan),
        kernels_(kernels),
        evaluator_(std::move(evaluator)),
        workers_(workers),
        scratches_(workers.count()) {}

  Table evaluate(const Table& points) override {
    Table outputs(plan_.shape.outputs, points.columns);
    const auto start = Clock::now();
    workers_.for_each(points.stride() / tile_width, [&](std::size_t tile, std::size_t worker) {
      const std::size_t column = tile * tile_width;
      evaluator_.evaluate({&points.values[column], &outputs.values[column], points.stride(),
                           scratch_of(worker).slots.get()},
                          std::min(tile_width, points.columns - column));
    });
    times_.compute += seconds_since(start);
    return outputs;
  }

  void start(const Epoch& epoch) override {
    epoch_ = &epoch;
    epoch_tie_widths_ = epoch.tie_widths;
  }

  EpochResult finish(const Deadline& deadline) override {
    const auto start = Clock::now();
    const Shape& shape = plan_.shape;
    make_room_for(epoch_->islands());
    std::vector<double> reports(epoch_->islands() * shape.report_values(), undefined);
    std::atomic<std::uint64_t> generations = 0;
    workers_.for_each(epoch_->islands(), [&](std::size_t island, std::size_t worker) {
      generations +=
          evolve(island, scratch_of(worker), &reports[island * shape.report_values()], deadline);
    });
    last_reports_ = reports;
    times_.compute += seconds_since(start);
    return {std::move(reports), generations * shape.size};
  }

  EpochResult walk(const Walk& walk, const Deadline& deadline) override {
    const auto start = Clock::now();
    const Shape& shape = plan_.shape;
    while (teams_.size() < walk.teams) {
      teams_.push_back(
          allocate<double>(shape.island_values() + walk.tape->shape.rows() * shape.stride()));
    }
    TapeRunner& runner = repair_ ? *repair_ : repair_.emplace(walk.tape->tape, kernels_);
    std::vector<double> reports(walk.teams * (shape.variables + 1));
    std::atomic<std::uint64_t> steps = 0;
    workers_.for_each(walk.teams, [&](std::size_t team, std::size_t worker) {
      steps += walk_team(walk, runner, team, scratch_of(worker),
                         &reports[team * (shape.variables + 1)], deadline);
    });
    times_.compute += seconds_since(start);
    return {std::move(reports), steps * Walk::evaluations_in_a_step(shape)};
  }

  std::vector<double> individuals_of(std::size_t island) override {
    return {parents_[island].get(), parents_[island].get() + plan_.shape.island_values()};
  }

  void settle(std::size_t island, std::span<const double> individuals) override {
    make_room_for(island + 1);
    std::ranges::copy(individuals, parents_[island].get());
  }

  [[nodiscard]] std::string device() const override { return kernels_.name; }
  [[nodiscard]] BackendTimes times() const override { return times_; }

 private:
  struct Scratch {
    Aligned<double> children;
    Aligned<std::uint32_t> random;
    Aligned<double> slots;
    Aligned<double> repair_slots;
    double seconds_per_generation = 0;
  };

  void make_room_for(std::size_t islands) {
    while (parents_.size() < islands) {
      parents_.push_back(allocate<double>(plan_.shape.island_values()));
    }
  }

  Scratch& scratch_of(std::size_t worker) {
    Scratch& scratch = scratches_[worker];
    if (!scratch.slots) {
      scratch.children = allocate<double>(plan_.shape.island_values());
      scratch.random = allocate<std::uint32_t>(plan_.shape.island_words());
      scratch.slots = allocate<double>(evaluator_.scratch_values);
    }
    return scratch;
  }

  void evaluate_children(Scratch& scratch) const {
    const std::size_t stride = plan_.shape.stride();
    double* const children = scratch.children.get();
    evaluator_.evaluate(
        {children, children + plan_.shape.variables * stride, stride, scratch.slots.get()},
        plan_.shape.size);
  }

  /// Returns the steps that it had time for.
  std::size_t walk_team(const Walk& walk, TapeRunner& runner, std::size_t index, Scratch& scratch,
                        double* report, const Deadline& deadline) {
    const Shape& shape = plan_.shape;
    if (!scratch.repair_slots) scratch.repair_slots = allocate<double>(runner.scratch_values());
    const Team team{walk.tape->shape,
                    {shape, plan_.genes.data(), teams_[index].get(), scratch.children.get(),
                     scratch.random.get(), walk.penalties.data(), epoch_tie_widths_.data()},
                    teams_[index].get() + shape.island_values()};
    const bool is_new = index >= walk.old_teams;
    kernels_.begin_walk(team, is_new);
    std::size_t step = 0;
    for (Pace pace(deadline, 0); step < walk.steps && pace.allows_step(); ++step) {
      for (std::size_t k = step * samples_per_step; k < (step + 1) * samples_per_step; ++k) {
        kernels_.fill_random(plan_.seed, walk.first_word_of(shape, k, index), scratch.random.get(),
                             shape.island_words());
        kernels_.breed(team.island, true);
        evaluate_children(scratch);
        kernels_.survive(team.island, is_new && k == 0);
      }
      kernels_.recruit(team);
      runner.run({team.rows, team.rows + team.shape.output_row() * shape.stride(), shape.stride(),
                  scratch.repair_slots.get()},
                 shape.stride());
      kernels_.advance(team);
    }
    walking::elect(team, report);
    return step;
  }

  /// Returns the generations that it had time for.
  std::size_t evolve(std::size_t index, Scratch& scratch, double* report,
                     const Deadline& deadline) {
    const Shape& shape = plan_.shape;
    const IslandOrder& order = epoch_->orders[index];
    const Island island{shape,
                        plan_.genes.data(),
                        parents_[index].get(),
                        scratch.children.get(),
                        scratch.random.get(),
                        &epoch_->penalties[index * shape.outputs],
                        epoch_->tie_widths.data()};
    if (!order.restart) kernels_.rescore(island);

    const auto start = Clock::now();
    Pace pace(deadline, scratch.seconds_per_generation);
    std::size_t generation = 0;
    for (; generation < epoch_->generations && pace.allows_step(); ++generation) {
      const bool restart = generation == 0 && order.restart;
      kernels_.fill_random(plan_.seed, epoch_->first_word_of(shape, generation, index),
                           scratch.random.get(), shape.island_words());
      kernels_.breed(island, restart);
      for (std::size_t gene = 0; generation == 0 && gene < shape.variables; ++gene) {
        genetic::migrate(island, order, &epoch_->immigrants[index * shape.variables],
                         last_reports_.data(), gene);
      }
      evaluate_children(scratch);
      kernels_.survive(island, restart);
    }
    if (generation == 0) return 0;
    scratch.seconds_per_generation = seconds_since(start) / static_cast<double>(generation);
    genetic::elect(island, report);
    return generation;
  }

  PopulationPlan plan_;
  const LaneKernels& kernels_;
  HostEvaluator evaluator_;
  Workers& workers_;
  std::vector<Scratch> scratches_;
  std::vector<Aligned<double>> parents_;
  std::vector<Aligned<double>> teams_;  // Each is an island's parents, and then the walkers.
  std::optional<TapeRunner> repair_;
  std::vector<double> epoch_tie_widths_;
  std::vector<double> last_reports_;
  const Epoch* epoch_ = nullptr;
  BackendTimes times_;
};

}  // namespace

std::unique_ptr<Population> make_host_population(const PopulationPlan& plan,
                                                 const LaneKernels& kernels,
                                                 HostEvaluator evaluator, Workers& workers) {
  return std::make_unique<HostPopulation>(plan, kernels, std::move(evaluator), workers);
}

HostEvaluator lane_evaluator(const Tape& tape, const LaneKernels& kernels) {
  const auto runner = std::make_shared<TapeRunner>(tape, kernels);
  return {runner->scratch_values(), [runner](const TapeMemory& memory, std::size_t columns) {
            runner->run(memory, padded(columns));
          }};
}

std::unique_ptr<Population> make_lane_population(const PopulationPlan& plan,
                                                 const LaneKernels& kernels, const Tape& tape,
                                                 Workers& workers) {
  return make_host_population(plan, kernels, lane_evaluator(tape, kernels), workers);
}

}  // namespace gavel
