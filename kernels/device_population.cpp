#include "kernels/device_population.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "kernels/device_tape.hpp"

namespace gavel {
namespace {

/// Queued work cannot be called back, so no more than this is queued before a look at the clock.
constexpr double longest_queue_seconds = 0.02;

class DevicePopulation final : public Population {
 public:
  DevicePopulation(const PopulationPlan& plan, const Tape& tape, Device& device)
      : device_(device),
        shape_(plan.shape),
        seed_(plan.seed),
        most_islands_(plan.most_islands),
        tape_(device, tape, plan.most_islands * shape_.stride()),
        genes_(device, shape_.variables),
        parents_(device, plan.most_islands * shape_.island_values()),
        children_(device, plan.most_islands * shape_.island_values()),
        random_(device, plan.most_islands * shape_.island_words()),
        orders_(device, plan.most_islands),
        penalties_(device, plan.most_islands * shape_.outputs),
        tie_widths_(device, shape_.outputs),
        immigrants_(device, plan.most_islands * shape_.variables),
        reports_(device, plan.most_islands * shape_.report_values()) {
    upload(genes_, plan.genes);
  }

  Table evaluate(const Table& points) override {
    Table outputs(shape_.outputs, points.columns);
    const DeviceArray<double> from(device_, points.values.size());
    const DeviceArray<double> to(device_, outputs.values.size());
    upload(from, points.values);
    tape_.launch(from.get(), to.get(), points.stride(), 0, points.stride());
    times_.compute += device_.wait();
    download(outputs.values, to);
    return outputs;
  }

  void start(const Epoch& epoch) override {
    epoch_ = &epoch;
    queued_ = 0;
    upload(orders_, epoch.orders);
    upload(penalties_, epoch.penalties);
    upload(tie_widths_, epoch.tie_widths);
    upload(immigrants_, epoch.immigrants);
    queue_generations();
  }

  EpochResult finish(const Deadline& deadline) override {
    wait_for_generations();
    for (Pace pace(deadline, seconds_per_generation_);
         queued_ < epoch_->generations && pace.allows_step();) {
      queue_generations();
      wait_for_generations();
    }
    device_.launch(threads::Elect{islands(), reports_.get()}, epoch_->islands());
    times_.compute += device_.wait();
    std::vector<double> reports(epoch_->islands() * shape_.report_values());
    download(reports, reports_);
    return {std::move(reports), queued_ * epoch_->islands() * shape_.size};
  }

  EpochResult walk(const Walk& walk, const Deadline& deadline) override {
    if (!teams_) {
      const std::size_t count = std::min(most_islands_, walk.tape->most_teams(shape_));
      teams_.emplace(Teams{{device_, walk.tape->tape, count * shape_.stride()},
                           {device_, count * shape_.island_values()},
                           {device_, count * walk.tape->shape.rows() * shape_.stride()},
                           {device_, count * (shape_.variables + 1)}});
    }
    upload(penalties_, walk.penalties);
    launch_stage(Stage::begin, walk, *teams_, true);
    std::size_t step = 0;
    for (Pace pace(deadline, 0); step < walk.steps && pace.allows_step(); ++step) {
      queue_step(walk, *teams_, step);
      times_.compute += device_.wait();
    }
    launch_stage(Stage::elect, walk, *teams_);
    times_.compute += device_.wait();
    std::vector<double> reports(walk.teams * (shape_.variables + 1));
    download(reports, teams_->reports);
    return {std::move(reports), step * walk.teams * Walk::evaluations_in_a_step(shape_)};
  }

  std::vector<double> individuals_of(std::size_t island) override {
    std::vector<double> values(shape_.island_values());
    device_.download(values.data(), parents_.get() + island * values.size(),
                     values.size() * sizeof(double));
    return values;
  }

  void settle(std::size_t island, std::span<const double> individuals) override {
    device_.upload(parents_.get() + island * individuals.size(), individuals.data(),
                   individuals.size_bytes());
  }

  [[nodiscard]] std::string device() const override { return device_.name(); }
  [[nodiscard]] BackendTimes times() const override { return times_; }

 private:
  using Stage = threads::WalkStage::Stage;

  struct Teams {
    DeviceTape tape;
    DeviceArray<double> samples;
    DeviceArray<double> rows;
    DeviceArray<double> reports;
  };

  template <class T>
  void upload(const DeviceArray<T>& to, std::type_identity_t<std::span<const T>> from) {
    const auto start = Clock::now();
    if (!from.empty()) device_.upload(to.get(), from.data(), from.size_bytes());
    times_.transfer += seconds_since(start);
  }

  void download(std::span<double> to, const DeviceArray<double>& from) {
    const auto start = Clock::now();
    device_.download(to.data(), from.get(), to.size_bytes());
    times_.transfer += seconds_since(start);
  }

  [[nodiscard]] threads::Islands islands() const {
    return {shape_,          genes_.get(),     parents_.get(),
            children_.get(), penalties_.get(), tie_widths_.get(),
            orders_.get(),   random_.get(),    queued_ == 0};
  }

  void evaluate_children(std::size_t columns) const {
    tape_.launch(children_.get(), children_.get() + shape_.variables * shape_.stride(),
                 shape_.stride(), shape_.island_values(), columns);
  }

  void launch_stage(Stage stage, const Walk& walk, const Teams& teams, bool is_start = false) {
    threads::Islands samples = islands();
    samples.parents = teams.samples.get();
    device_.launch(threads::WalkStage{stage, samples, walk.tape->shape, teams.rows.get(),
                                      is_start ? walk.old_teams : walk.teams, teams.reports.get()},
                   walk.teams * (stage == Stage::elect ? 1 : shape_.stride()));
  }

  void queue_step(const Walk& walk, const Teams& teams, std::size_t step) {
    const std::size_t stride = shape_.stride();
    for (std::size_t k = step * samples_per_step; k < (step + 1) * samples_per_step; ++k) {
      device_.fill_random(seed_, walk.first_word_of(shape_, k, 0), random_.get(),
                          walk.teams * shape_.island_words());
      launch_stage(Stage::sample, walk, teams);
      evaluate_children(walk.teams * stride);
      launch_stage(Stage::keep_best, walk, teams, k == 0);
    }
    launch_stage(Stage::recruit, walk, teams);
    const TeamShape shape = walk.tape->shape;
    teams.tape.launch(teams.rows.get(), teams.rows.get() + shape.output_row() * stride, stride,
                      shape.rows() * stride, walk.teams * stride);
    launch_stage(Stage::advance, walk, teams);
  }

  void queue_generations() {
    const double fitting = longest_queue_seconds / std::max(seconds_per_generation_, 1e-6);
    batch_ = std::clamp<std::size_t>(static_cast<std::size_t>(fitting), 1,
                                     epoch_->generations - queued_);
    for (std::size_t k = 0; k < batch_; ++k, ++queued_) queue_generation();
  }

  void queue_generation() {
    const std::size_t count = epoch_->islands();
    const std::size_t columns = count * shape_.stride();
    device_.fill_random(seed_, epoch_->first_word_of(shape_, queued_, 0), random_.get(),
                        count * shape_.island_words());
    if (queued_ == 0) device_.launch(threads::Rescore{islands()}, columns);
    device_.launch(threads::Breed{islands()}, columns);
    if (queued_ == 0) {
      device_.launch(threads::Migrate{islands(), immigrants_.get(), reports_.get()},
                     count * shape_.variables);
    }
    evaluate_children(columns);
    device_.launch(threads::Survive{islands()}, columns);
  }

  void wait_for_generations() {
    const double seconds = device_.wait();
    times_.compute += seconds;
    seconds_per_generation_ = seconds / static_cast<double>(batch_);
  }

  Device& device_;
  Shape shape_;
  std::uint64_t seed_;
  std::size_t most_islands_;
  DeviceTape tape_;
  DeviceArray<Gene> genes_;
  DeviceArray<double> parents_;
  DeviceArray<double> children_;
  DeviceArray<std::uint32_t> random_;
  DeviceArray<IslandOrder> orders_;
  DeviceArray<double> penalties_;
  DeviceArray<double> tie_widths_;
  DeviceArray<double> immigrants_;
  DeviceArray<double> reports_;
  std::optional<Teams> teams_;
  const Epoch* epoch_ = nullptr;
  std::size_t queued_ = 0;  // Generations of this epoch.
  std::size_t batch_ = 0;   // Generations queued since the last wait.
  double seconds_per_generation_ = longest_queue_seconds;
  BackendTimes times_;
};

}  // namespace

std::unique_ptr<Population> make_device_population(const PopulationPlan& plan, const Tape& tape,
                                                   Device& device) {
  return std::make_unique<DevicePopulation>(plan, tape, device);
}

}  // namespace gavel
