#include "support/backends.hpp"

#include <utility>

#include "cpu/host_bounder.hpp"
#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/reference.hpp"
#include "gavel/error.hpp"
#include "kernels/device_bounder.hpp"
#include "kernels/device_population.hpp"
#include "support/catch.hpp"

namespace gavel::test {
namespace {

Workers& all_cores() {
  static Workers workers(0);
  return workers;
}

}  // namespace

std::shared_ptr<Device> card_or_skip() {
  try {
    return open_cuda_device();
  } catch (const BackendError& error) {
    skip(error.what());
    return nullptr;
  }
}

TestBackend device_backend(const std::shared_ptr<Device>& device) {
  return {
      device->name(), true,
      [device](const Landscape& landscape, const PopulationPlan& plan) {
        return make_device_population(plan, landscape.tape, *device);
      },
      [device](const Relaxation& relaxation) { return make_device_bounder(relaxation, *device); }};
}

std::vector<TestBackend> host_backends() {
  std::vector<TestBackend> backends;
  for (const LaneKernels* kernels : supported_lane_kernels()) {
    backends.push_back({kernels->name, kernels != &baseline::kernels,
                        [kernels](const Landscape& landscape, const PopulationPlan& plan) {
                          return make_lane_population(plan, *kernels, landscape.tape, all_cores());
                        },
                        [kernels](const Relaxation& relaxation) {
                          return make_host_bounder(relaxation, *kernels, 1);
                        }});
  }
  backends.push_back(device_backend(simulated_device()));
  backends.push_back({"reference", false,
                      [](const Landscape& landscape, const PopulationPlan& plan) {
                        return make_reference_population(plan, landscape.model, all_cores());
                      },
                      [](const Relaxation& relaxation) {
                        return make_host_bounder(relaxation, scalar_kernels(), 1);
                      }});
  return backends;
}

void on_card(void (*check)(const std::vector<TestBackend>&)) {
  if (const auto card = card_or_skip()) check({device_backend(card)});
}

Table outputs_on(const TestBackend& backend, const Landscape& landscape, const Table& points) {
  const Shape shape{landscape.variables(), landscape.outputs(), points.columns};
  return backend.populate(landscape, {shape, 1, landscape.genes, 1})->evaluate(points);
}

}  // namespace gavel::test
