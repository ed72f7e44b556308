#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/device.hpp"
#include "proof/bounder.hpp"
#include "proof/relaxation.hpp"
#include "search/landscape.hpp"
#include "search/population.hpp"
#include "support/simulated_device.hpp"

namespace gavel::test {

struct TestBackend {
  std::string name;
  /// Whether it runs the tape with fused multiply-adds, and so matches the others that do.
  bool fused = false;
  std::function<std::unique_ptr<Population>(const Landscape&, const PopulationPlan&)> populate;
  std::function<std::unique_ptr<Bounder>(const Relaxation&)> bounder_for;
};

/// Each instruction set that this processor has, the GPU's code on host threads, and the reference.
[[nodiscard]] std::vector<TestBackend> host_backends();

/// The GPU's code on `device`.
[[nodiscard]] TestBackend device_backend(const std::shared_ptr<Device>& device);

/// The real card; or null, with the test marked as skipped.
[[nodiscard]] std::shared_ptr<Device> card_or_skip();

/// Runs `check` on the card, or marks the test as skipped.
void on_card(void (*check)(const std::vector<TestBackend>&));

/// The landscape's outputs at `points`.
[[nodiscard]] Table outputs_on(const TestBackend& backend, const Landscape& landscape,
                               const Table& points);

}  // namespace gavel::test
