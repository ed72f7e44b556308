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

/// The back end that a run has chosen, with its threads and its device.
class Session {
 public:
  /// Throws `BackendError` if the back end cannot run here.
  explicit Session(const Options& options);

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] Workers& workers() { return workers_; }
  [[nodiscard]] IslandCounts suitable_islands() const;

  /// The session and the landscape must outlast the population.
  [[nodiscard]] std::unique_ptr<Population> populate(const Landscape& landscape,
                                                     const SearchSize& size, std::uint64_t seed);

  /// Likewise the relaxation must outlast the bounder.
  [[nodiscard]] std::unique_ptr<Bounder> bounder_for(const Relaxation& relaxation);

 private:
  Backend backend_;
  Workers workers_;
  std::unique_ptr<Device> device_;
};

}  // namespace gavel
