#include "kernels/device_population.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "kernels/device_tape.hpp"
#include "kernels/random_buffers.hpp"

namespace gavel {
namespace {

/// Queued work cannot be called back, so no more than this is queued before a look at the clock.
constexpr double longest_queue_seconds = 0.02;
/// Of random words: as many generations as this, if there is room.
constexpr std::size_t most_generations_at_once = 16;

class DevicePopulation final : public Population {
 public:
  DevicePopulation(const PopulationPlan& plan, const Tape& tape, Device& device)
      : device_(device),
        shape_(plan.shape),
        seed_(plan.seed),
        most_islands_(plan.most_islands),
        most_at_once_(std::clamp<std::size_t>(
            device.free_bytes() / 16 / sizeof(std::uint32_t) / words_for(most_islands_), 1,
            most_generations_at_once)),
        tape_(device, tape, plan.most_islands * shape_.stride()),
        genes_(device, shape_.variables),
        parents_(device, plan.most_islands * shape_.island_values()),
        children_(device, plan.most_islands * shape_.island_values()),
        random_(device, seed_, most_at_once_ * words_for(most_islands_)),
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
    device_.launch(std::array{tape_.launch_of(
        threads::Evaluate{{}, from.get(), to.get(), points.stride(), 0, points.stride()})});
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
    device_.launch(
        std::array{Launch{threads::Elect{islands(), reports_.get()}, epoch_->islands()}});
    times_.compute += device_.wait();
    std::vector<double> reports(epoch_->islands() * shape_.report_values());
    download(reports, reports_);
    return {std::move(reports), queued_ * epoch_->islands() * shape_.size};
  }

  EpochResult walk(const Walk& walk, const Deadline& deadline) override {
    Teams& teams = teams_ ? *teams_ : teams_.emplace(*this, *walk.tape);
    upload(penalties_, walk.penalties);
    device_.launch(std::array{stage(Stage::begin, walk, teams, nullptr, true)});
    std::size_t step = 0;
    for (Pace pace(deadline, 0); step < walk.steps && pace.allows_step(); ++step) {
      queue_step(walk, teams, step);
      times_.compute += device_.wait();
    }
    device_.launch(std::array{stage(Stage::elect, walk, teams)});
    times_.compute += device_.wait();
    std::vector<double> reports(walk.teams * (shape_.variables + 1));
    download(reports, teams.reports);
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

  [[nodiscard]] std::string device() const override {
    return device_.name() + (tape_.is_compiled() ? ", compiled" : "");
  }
  [[nodiscard]] BackendTimes times() const override { return times_; }

 private:
  using Stage = threads::WalkStage::Stage;

  struct Teams {
    Teams(const DevicePopulation& owner, const RepairTape& repair)
        : count(std::min(owner.most_islands_, repair.most_teams(owner.shape_))),
          tape(owner.device_, repair.tape, count * owner.shape_.stride()),
          random(owner.device_, owner.seed_, samples_per_step * owner.words_for(count)),
          samples(owner.device_, count * owner.shape_.island_values()),
          rows(owner.device_, count * repair.shape.rows() * owner.shape_.stride()),
          reports(owner.device_, count * (owner.shape_.variables + 1)) {}

    std::size_t count;
    DeviceTape tape;
    RandomBuffers random;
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

  [[nodiscard]] std::size_t words_for(std::size_t islands) const {
    return islands * shape_.island_words();
  }

  [[nodiscard]] threads::Islands islands(const std::uint32_t* random = nullptr) const {
    return {shape_,           genes_.get(),      parents_.get(), children_.get(),
            penalties_.get(), tie_widths_.get(), random};
  }

  [[nodiscard]] Launch stage(Stage which, const Walk& walk, const Teams& teams,
                             const std::uint32_t* random = nullptr, bool is_start = false) const {
    threads::Islands samples = islands(random);
    samples.parents = teams.samples.get();
    return {threads::WalkStage{which, samples, walk.tape->shape, teams.rows.get(),
                               is_start ? walk.old_teams : walk.teams, teams.reports.get()},
            walk.teams * (which == Stage::elect ? 1 : shape_.stride())};
  }

  void queue_step(const Walk& walk, Teams& teams, std::size_t step) {
    const std::size_t stride = shape_.stride();
    const std::size_t columns = walk.teams * stride;
    const std::uint32_t* const words =
        teams.random.words(walk.first_word_of(shape_, step * samples_per_step, 0),
                           samples_per_step * words_for(walk.teams));
    const std::uint32_t* random = nullptr;
    std::vector<Launch> launches;
    for (std::size_t k = 0; k < samples_per_step; ++k) {
      random = words + k * words_for(walk.teams);
      launches.push_back(stage(Stage::sample, walk, teams, random));
      launches.push_back(
          tape_.launch_of(threads::Evaluate{{},
                                            children_.get(),
                                            children_.get() + shape_.variables * stride,
                                            stride,
                                            shape_.island_values(),
                                            columns}));
      launches.push_back(stage(Stage::keep_best, walk, teams, random, step == 0 && k == 0));
    }
    const TeamShape shape = walk.tape->shape;
    launches.push_back(stage(Stage::recruit, walk, teams, random));
    launches.push_back(
        teams.tape.launch_of(threads::Evaluate{{},
                                               teams.rows.get(),
                                               teams.rows.get() + shape.output_row() * stride,
                                               stride,
                                               shape.rows() * stride,
                                               columns}));
    launches.push_back(stage(Stage::advance, walk, teams, random));
    device_.launch(launches);
    teams.random.fill_next();
  }

  void queue_generations() {
    const double fitting = longest_queue_seconds / std::max(seconds_per_generation_, 1e-6);
    batch_ = std::clamp<std::size_t>(static_cast<std::size_t>(fitting), 1,
                                     std::min(most_at_once_, epoch_->generations - queued_));
    threads::Islands all = islands(random_.words(epoch_->first_word_of(shape_, queued_, 0),
                                                 batch_ * words_for(epoch_->islands())));
    all.count = epoch_->islands();
    device_.launch(std::array{tape_.launch_of(threads::Evolve{
        {}, all, orders_.get(), immigrants_.get(), reports_.get(), batch_, queued_ == 0})});
    random_.fill_next();
    queued_ += batch_;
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
  std::size_t most_at_once_;  // Generations.
  DeviceTape tape_;
  DeviceArray<Gene> genes_;
  DeviceArray<double> parents_;
  DeviceArray<double> children_;
  RandomBuffers random_;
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
