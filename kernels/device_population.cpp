#include "kernels/device_population.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/device_array.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_slot_bytes = std::size_t{1} << 30;
/// Queued work cannot be called back, so no more than this is queued before a look at the clock.
constexpr double longest_queue_seconds = 0.02;

class DevicePopulation final : public Population {
 public:
  DevicePopulation(const PopulationPlan& plan, const Tape& tape, Device& device)
      : device_(device),
        shape_(plan.shape),
        seed_(plan.seed),
        tape_length_(tape.instructions.size()),
        tape_threads_(std::min({device.resident_threads(), plan.most_islands * shape_.stride(),
                                padded(1 + most_slot_bytes / sizeof(double) / (tape.slots + 1))})),
        instructions_(device, tape_length_),
        constants_(device, tape.constants.size()),
        slots_(device, tape.slots * tape_threads_),
        genes_(device, shape_.variables),
        parents_(device, plan.most_islands * shape_.island_values()),
        children_(device, plan.most_islands * shape_.island_values()),
        random_(device, plan.most_islands * shape_.island_words()),
        orders_(device, plan.most_islands),
        penalties_(device, plan.most_islands * shape_.outputs),
        tie_widths_(device, shape_.outputs),
        immigrants_(device, plan.most_islands * shape_.variables),
        reports_(device, plan.most_islands * shape_.report_values()) {
    upload(instructions_, tape.instructions);
    upload(constants_, tape.constants);
    upload(genes_, plan.genes);
  }

  Table evaluate(const Table& points) override {
    Table outputs(shape_.outputs, points.columns);
    const DeviceArray<double> from(device_, points.values.size());
    const DeviceArray<double> to(device_, outputs.values.size());
    upload(from, points.values);
    launch_tape(from.get(), to.get(), points.stride(), points.stride());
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

  [[nodiscard]] std::string device() const override { return device_.name(); }
  [[nodiscard]] BackendTimes times() const override { return times_; }

 private:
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

  void launch_tape(const double* inputs, double* outputs, std::size_t stride, std::size_t columns) {
    const std::size_t count = std::min(tape_threads_, columns);
    const TapeView tape{instructions_.get(), tape_length_, constants_.get()};
    device_.launch(threads::Evaluate{tape, inputs, outputs, stride, shape_.island_values(), columns,
                                     slots_.get(), count},
                   count);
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
    launch_tape(children_.get(), children_.get() + shape_.variables * shape_.stride(),
                shape_.stride(), columns);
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
  std::size_t tape_length_;
  std::size_t tape_threads_;
  DeviceArray<Instruction> instructions_;
  DeviceArray<double> constants_;
  DeviceArray<double> slots_;
  DeviceArray<Gene> genes_;
  DeviceArray<double> parents_;
  DeviceArray<double> children_;
  DeviceArray<std::uint32_t> random_;
  DeviceArray<IslandOrder> orders_;
  DeviceArray<double> penalties_;
  DeviceArray<double> tie_widths_;
  DeviceArray<double> immigrants_;
  DeviceArray<double> reports_;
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
