#include "support/backends.hpp"

#include <cstring>
#include <utility>

#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/reference.hpp"
#include "gavel/error.hpp"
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

TestBackend device_backend(std::shared_ptr<Device> device) {
  std::string name = device->name();
  return {std::move(name), true,
          [device = std::move(device)](const Landscape& landscape, const PopulationPlan& plan) {
            return make_device_population(plan, landscape.tape, *device);
          }};
}

std::vector<TestBackend> host_backends() {
  std::vector<TestBackend> backends;
  for (const LaneKernels* kernels : supported_lane_kernels()) {
    backends.push_back({kernels->name, kernels != &baseline::kernels,
                        [kernels](const Landscape& landscape, const PopulationPlan& plan) {
                          return make_lane_population(plan, *kernels, landscape.tape, all_cores());
                        }});
  }
  backends.push_back(device_backend(simulated_device()));
  backends.push_back(
      {"reference", false, [](const Landscape& landscape, const PopulationPlan& plan) {
         return make_reference_population(plan, landscape.model, all_cores());
       }});
  return backends;
}

Table outputs_on(const TestBackend& backend, const Landscape& landscape, const Table& points) {
  const Shape shape{landscape.variables(), landscape.outputs(), points.columns};
  return backend.populate(landscape, {shape, 1, landscape.genes, 1})->evaluate(points);
}

}  // namespace gavel::test
