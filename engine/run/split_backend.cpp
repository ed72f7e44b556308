#include "run/split_backend.hpp"

#include <algorithm>
#include <future>
#include <mutex>

namespace gavel {
namespace {

class SplitPopulation final : public Population {
 public:
  SplitPopulation(const Shape& shape, std::vector<std::unique_ptr<Population>> parts)
      : shape_(shape), parts_(std::move(parts)) {}

  Table evaluate(const Table& points) override { return parts_[0]->evaluate(points); }

  void start(const Epoch& epoch) override {
    islands_ = epoch.islands();
    epochs_.assign(std::min(parts_.size(), islands_), {.generations = epoch.generations,
                                                       .orders = {},
                                                       .penalties = {},
                                                       .tie_widths = epoch.tie_widths,
                                                       .immigrants = {}});
    for (std::size_t k = 0; k < islands_; ++k) {
      Epoch& part = epochs_[k % parts_.size()];
      IslandOrder& order = part.orders.emplace_back(epoch.orders[k]);
      // The part's own island at the source's position stands in for it.
      const bool has_source = order.migrant_source != IslandOrder::no_island &&
                              order.migrant_source / parts_.size() < k / parts_.size();
      order.migrant_source =
          has_source ? order.migrant_source / parts_.size() : IslandOrder::no_island;
      std::copy_n(&epoch.penalties[k * shape_.outputs], shape_.outputs,
                  std::back_inserter(part.penalties));
      std::copy_n(&epoch.immigrants[k * shape_.variables], shape_.variables,
                  std::back_inserter(part.immigrants));
    }
    std::uint64_t word = epoch.first_word;
    for (std::size_t part = 0; part < epochs_.size(); ++part) {
      epochs_[part].first_word = word;
      word = epochs_[part].first_word_of(shape_, epoch.generations, 0);
      parts_[part]->start(epochs_[part]);
    }
  }

  EpochResult finish(const Deadline& deadline) override {
    return gathered(islands_, shape_.report_values(),
                    [&](std::size_t part) { return parts_[part]->finish(deadline); });
  }

  EpochResult walk(const Walk& walk, const Deadline& deadline) override {
    std::vector<Walk> walks;
    for (std::uint64_t word = walk.first_word; walks.size() < parts_.size();) {
      const std::size_t part = walks.size();
      Walk& own = walks.emplace_back(walk);
      own.teams = share(walk.teams, part);
      own.old_teams = share(walk.old_teams, part);
      own.first_word = word;
      word = own.first_word_of(shape_, walk.steps * samples_per_step, 0);
    }
    return gathered(walk.teams, shape_.variables + 1,
                    [&](std::size_t part) { return parts_[part]->walk(walks[part], deadline); });
  }

  std::vector<double> individuals_of(std::size_t island) override {
    return parts_[island % parts_.size()]->individuals_of(island / parts_.size());
  }
  void settle(std::size_t island, std::span<const double> individuals) override {
    parts_[island % parts_.size()]->settle(island / parts_.size(), individuals);
  }

  [[nodiscard]] std::string device() const override {
    return std::to_string(parts_.size()) + " x " + parts_[0]->device();
  }
  [[nodiscard]] BackendTimes times() const override { return parts_[0]->times(); }

 private:
  [[nodiscard]] std::size_t share(std::size_t count, std::size_t part) const {
    return (count + parts_.size() - 1 - part) / parts_.size();
  }

  /// Runs the parts at once, and puts their `count` reports back in order.
  EpochResult gathered(std::size_t count, std::size_t length,
                       const std::function<EpochResult(std::size_t)>& run) {
    std::vector<std::future<EpochResult>> runs;
    while (runs.size() < std::min(parts_.size(), count)) {
      runs.push_back(std::async(std::launch::async, run, runs.size()));
    }
    EpochResult whole{std::vector<double>(count * length)};
    for (std::size_t part = 0; part < runs.size(); ++part) {
      const EpochResult result = runs[part].get();
      whole.evaluations += result.evaluations;
      for (std::size_t k = part; k < count; k += parts_.size()) {
        std::copy_n(&result.reports[k / parts_.size() * length], length,
                    &whole.reports[k * length]);
      }
    }
    return whole;
  }

  Shape shape_;
  std::vector<std::unique_ptr<Population>> parts_;
  std::vector<Epoch> epochs_;
  std::size_t islands_ = 0;
};

class SplitBounder final : public Bounder {
 public:
  explicit SplitBounder(std::vector<std::unique_ptr<Bounder>> parts)
      : parts_(std::move(parts)), locks_(parts_.size()) {}

  [[nodiscard]] std::size_t batch_size() const override {
    std::size_t least = SIZE_MAX;
    for (const auto& part : parts_) least = std::min(least, part->batch_size());
    return least;
  }
  [[nodiscard]] std::size_t granule() const override { return parts_[0]->granule(); }
  [[nodiscard]] std::size_t most_tasks() const override { return parts_.size(); }

  void prune(std::span<double> boxes, std::size_t count, const Aim& aim,
             std::size_t worker) override {
    const std::size_t part = worker % parts_.size();
    const std::scoped_lock lock(locks_[part]);
    parts_[part]->prune(boxes, count, aim, 0);
  }

  std::vector<bool> used_outputs() override {
    std::vector<bool> used = parts_[0]->used_outputs();
    for (const auto& part : std::span(parts_).subspan(1)) {
      const std::vector<bool> own = part->used_outputs();
      for (std::size_t k = 0; k < used.size(); ++k) used[k] = used[k] || own[k];
    }
    return used;
  }

 private:
  std::vector<std::unique_ptr<Bounder>> parts_;
  std::vector<std::mutex> locks_;
};

}  // namespace

std::unique_ptr<Population> split_population(
    const PopulationPlan& plan, std::size_t parts,
    const std::function<std::unique_ptr<Population>(const PopulationPlan&, std::size_t part)>&
        make) {
  if (parts == 1) return make(plan, 0);
  PopulationPlan own = plan;
  own.most_islands = (plan.most_islands + parts - 1) / parts;
  std::vector<std::unique_ptr<Population>> made;
  while (made.size() < parts) made.push_back(make(own, made.size()));
  return std::make_unique<SplitPopulation>(plan.shape, std::move(made));
}

std::unique_ptr<Bounder> split_bounder(std::vector<std::unique_ptr<Bounder>> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : std::make_unique<SplitBounder>(std::move(parts));
}

}  // namespace gavel
