#include "support/backends.hpp"

#include <cstring>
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

class SimulatedDevice final : public Device {
 public:
  [[nodiscard]] std::string name() const override { return "simulated device"; }
  /// Fewer than most launches have points, so that threads take several each.
  [[nodiscard]] std::size_t resident_threads() const override { return 96; }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    const auto memory = std::make_shared<std::vector<unsigned char>>(bytes, 0xFF);
    return {memory, memory->data()};
  }
  void upload(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void fill_random(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                   std::size_t count) override {
    gavel::fill_random(seed, first, words, count);
  }
  void launch(const Kernel& kernel, std::size_t thread_count) override {
    const auto run = [&](const auto& body) {
      for (std::size_t thread = thread_count; thread-- > 0;) body(thread);
    };
    std::visit(run, kernel);
  }
  /// Slow enough that an epoch is queued in several parts.
  double wait() override { return 0.01; }
};

Workers& all_cores() {
  static Workers workers(0);
  return workers;
}

}  // namespace

std::shared_ptr<Device> simulated_device() { return std::make_shared<SimulatedDevice>(); }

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
