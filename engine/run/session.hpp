#pragma once

#include <memory>
#include <optional>

#include "gavel/options.hpp"
#include "proof/bounder.hpp"
#include "proof/relaxation.hpp"
#include "run/reserve.hpp"
#include "search/population.hpp"
#include "search/sizing.hpp"
#include "support/workers.hpp"

namespace gavel {

/// The back end that a run has chosen, with its threads and its cards.
class Session {
 public:
  /// The GPU back end takes every visible card, unless it is given some. Throws `BackendError` if
  /// the back end cannot run here.
  explicit Session(const Options& options, Devices devices = {}, Reserve::Policy policy = {});

  /// For `auto`, `gpu` once a card has done any work.
  [[nodiscard]] Backend backend() const {
    return reserve_ && reserve_->has_served ? Backend::gpu : backend_;
  }
  /// Null unless the back end is `auto`.
  [[nodiscard]] Reserve* reserve() { return reserve_ ? &*reserve_ : nullptr; }
  [[nodiscard]] double startup_seconds() { return std::exchange(startup_seconds_, 0); }
  [[nodiscard]] Workers& workers() { return workers_; }
  [[nodiscard]] IslandCounts suitable_islands() const;

  /// The session and the landscape must outlast the population.
  [[nodiscard]] std::unique_ptr<Population> populate(const Landscape& landscape,
                                                     const SearchSize& size, std::uint64_t seed);

  /// Likewise the relaxation must outlast the bounder.
  [[nodiscard]] std::unique_ptr<Bounder> bounder_for(const Relaxation& relaxation);
  /// One on the reserve's cards, which are open; or null if they fail.
  [[nodiscard]] std::unique_ptr<Bounder> bounder_in_reserve(const Relaxation& relaxation,
                                                            Reserve& reserve);

 private:
  double startup_seconds_ = 0;  // Only the first to ask pays for it.
  Backend backend_;
  Workers workers_;
  Devices devices_;
  std::optional<Reserve> reserve_;
  bool may_add_islands_;
};

}  // namespace gavel
