#pragma once

#include <memory>

#include "gavel/options.hpp"
#include "kernels/device.hpp"
#include "proof/bounder.hpp"
#include "proof/relaxation.hpp"
#include "search/population.hpp"
#include "search/sizing.hpp"
#include "support/workers.hpp"

namespace gavel {

/// The back end that a run has chosen, with its threads and its cards.
class Session {
 public:
  using Devices = std::vector<std::shared_ptr<Device>>;

  /// The GPU back end takes every visible card, unless it is given some. Throws `BackendError` if
  /// the back end cannot run here.
  explicit Session(const Options& options, Devices devices = {});
  [[nodiscard]] static Devices open_cards();

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] double startup_seconds() { return std::exchange(startup_seconds_, 0); }
  [[nodiscard]] Workers& workers() { return workers_; }
  [[nodiscard]] IslandCounts suitable_islands() const;

  /// The session and the landscape must outlast the population.
  [[nodiscard]] std::unique_ptr<Population> populate(const Landscape& landscape,
                                                     const SearchSize& size, std::uint64_t seed);

  /// Likewise the relaxation must outlast the bounder.
  [[nodiscard]] std::unique_ptr<Bounder> bounder_for(const Relaxation& relaxation);

 private:
  double startup_seconds_ = 0;  // Only the first to ask pays for it.
  Backend backend_;
  Workers workers_;
  Devices devices_;
};

}  // namespace gavel
