#include <algorithm>

#include "run/agreement.hpp"
#include "run/relay.hpp"
#include "search/penalties.hpp"

namespace gavel {
namespace {

constexpr std::size_t points_to_compare = 256;

class RelayPopulation final : public Population {
 public:
  RelayPopulation(const Landscape& landscape, std::unique_ptr<Population> cpu, Reserve& reserve,
                  std::function<OnCards(const Devices&)> move)
      : landscape_(landscape), cpu_(std::move(cpu)), reserve_(reserve), move_(std::move(move)) {}

  Table evaluate(const Table& points) override { return cpu_->evaluate(points); }

  void start(const Epoch& epoch) override {
    if (cards_.population && (reserve_.cards().empty() || trial_.cards_lose(reserve_))) {
      attempt([&] {
        copy_islands(*cards_.population, *cpu_);
        islands_on_cpu_ = islands_;
      });
      return_to_cpu();
    }
    epoch_ = epoch;
    if (move_ && islands_ > 0 && !reserve_.cards().empty()) attempt([&] { move_to_cards(); });
    attempt([&] { begin_epoch(); });
  }

  EpochResult finish(const Deadline& deadline) override {
    const double before = times().compute + times().transfer;
    EpochResult result;
    const auto run = [&] {
      if (is_new_here_) begin_epoch();
      result = current().finish(deadline);
    };
    if (!attempt(run)) run();
    islands_ = std::max(islands_, epoch_.islands());
    if (!cards_.population) islands_on_cpu_ = islands_;
    trial_.note(cards_.population != nullptr, static_cast<double>(result.evaluations),
                times().compute + times().transfer - before);
    return result;
  }

  EpochResult walk(const Walk& walk, const Deadline& deadline) override {
    EpochResult result;
    const auto run = [&] {
      Walk own = walk;
      own.old_teams = std::min(walk.old_teams, teams_);
      result = current().walk(own, deadline);
    };
    if (!attempt(run)) run();
    teams_ = std::max(teams_, walk.teams);
    return result;
  }

  std::vector<double> individuals_of(std::size_t island) override {
    std::vector<double> values;
    return attempt([&] { values = current().individuals_of(island); })
               ? values
               : cpu_->individuals_of(island);
  }

  /// Only a search that is being resumed calls it, before any epoch.
  void settle(std::size_t island, std::span<const double> individuals) override {
    cpu_->settle(island, individuals);
  }

  [[nodiscard]] std::size_t islands_wanted() const override { return cards_.islands; }
  [[nodiscard]] std::string device() const override { return current().device(); }
  [[nodiscard]] BackendTimes times() const override {
    const BackendTimes on_cards = cards_.population ? cards_.population->times() : left_times_;
    return {0, on_cards.transfer, on_cards.compute + cpu_->times().compute};
  }

 private:
  [[nodiscard]] Population& current() const {
    return cards_.population ? *cards_.population : *cpu_;
  }

  /// Returns false if the cards failed.
  bool attempt(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const BackendError& error) {
      reserve_.retire(error.what());
      return_to_cpu();
      return false;
    }
  }

  void copy_islands(Population& from, Population& to) const {
    for (std::size_t k = 0; k < islands_; ++k) to.settle(k, from.individuals_of(k));
  }

  void move_to_cards() {
    OnCards moved = std::exchange(move_, {})(reserve_.cards());
    const Table points = sample_points(landscape_.genes, points_to_compare, 1);
    const Table expected = cpu_->evaluate(points);
    if (!measure_agreement(landscape_, points, expected, moved.population->evaluate(points))
             .within_rounding) {
      throw BackendError("the card's values differ from the CPU's");
    }
    copy_islands(*cpu_, *moved.population);
    cards_ = std::move(moved);
    reserve_.has_served = is_new_here_ = true;
    teams_ = 0;
  }

  /// Islands that were founded on the cards begin as copies of older ones.
  void return_to_cpu() {
    if (!cards_.population) return;
    left_times_ = std::exchange(cards_, {}).population->times();
    for (std::size_t k = islands_on_cpu_; k < islands_; ++k) {
      cpu_->settle(k, cpu_->individuals_of(k % islands_on_cpu_));
    }
    is_new_here_ = true;
    teams_ = 0;
  }

  /// Migrants come from the last epoch's reports, which stay behind in a move.
  void begin_epoch() {
    if (std::exchange(is_new_here_, false)) {
      for (IslandOrder& order : epoch_.orders) order.migrant_source = IslandOrder::no_island;
    }
    current().start(epoch_);
  }

  const Landscape& landscape_;
  std::unique_ptr<Population> cpu_;
  Reserve& reserve_;
  std::function<OnCards(const Devices&)> move_;  // Empty once it has been tried.
  OnCards cards_;
  Trial trial_;
  BackendTimes left_times_;
  Epoch epoch_;
  std::size_t islands_ = 0;  // That have run.
  std::size_t islands_on_cpu_ = 0;
  std::size_t teams_ = 0;
  bool is_new_here_ = false;
};

}  // namespace

std::unique_ptr<Population> relay_population(const Landscape& landscape,
                                             std::unique_ptr<Population> cpu, Reserve& reserve,
                                             std::function<OnCards(const Devices&)> move) {
  return std::make_unique<RelayPopulation>(landscape, std::move(cpu), reserve, std::move(move));
}

}  // namespace gavel
