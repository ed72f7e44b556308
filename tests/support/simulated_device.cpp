#include "support/simulated_device.hpp"

#include <cstring>

#include "kernels/kernel_source.hpp"
#include "kernels/shared_library.hpp"
#include "numeric/random.hpp"
#include "support/samples.hpp"

namespace gavel::test {

void SimulatedDevice::count_call() {
  if (++calls >= fatal_call) throw BackendError("the card fell off the bus");
}

std::shared_ptr<void> SimulatedDevice::allocate(std::size_t bytes) {
  count_call();
  const auto block = std::make_shared<std::vector<unsigned char>>(bytes, 0xFF);
  return {block, block->data()};
}

void SimulatedDevice::upload(void* to, const void* from, std::size_t bytes) {
  count_call();
  std::memcpy(to, from, bytes);
}

void SimulatedDevice::download(void* to, const void* from, std::size_t bytes) {
  std::memset(to, 0xFF, bytes);  // A copy that fails may leave anything.
  count_call();
  std::memcpy(to, from, bytes);
  if (bias == 0) return;
  for (double& value : std::span(static_cast<double*>(to), bytes / sizeof(double))) value += bias;
}

void SimulatedDevice::fill_random(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                                  std::size_t count) {
  count_call();
  gavel::fill_random(seed, first, words, count);
}

void SimulatedDevice::launch(std::span<const Launch> launches) {
  count_call();
  for (const Launch& launch : launches) {
    if (std::holds_alternative<threads::Prune>(launch.kernel)) boxes += launch.thread_count;
    const auto run = [&]<class Body>(const Body& body) {
      const auto own = reinterpret_cast<void (*)(const Body&, std::size_t)>(launch.generated);
      for (std::size_t thread = launch.thread_count; thread-- > 0;) {
        own != nullptr ? own(body, thread) : threads::run_thread(body, thread);
      }
    };
    std::visit(run, launch.kernel);
  }
}

Generated SimulatedDevice::generate(const Tape& tape, const std::stop_token& /*stop*/) const {
  if (!generates) return {};
  const TemporaryFolder folder;
  std::ofstream(folder.path() / "kernel.cpp") << KernelSource(tape).text;
  const std::string command = fmt::format(
      "cd '{}' && c++ -std=c++20 -ffp-contract=off -shared -fPIC kernel.cpp -o kernel.so",
      folder.path().string());
  // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe)
  if (std::system(command.c_str()) != 0) throw std::runtime_error("a kernel did not compile");
  const auto library = std::make_shared<SharedLibrary>(folder.path() / "kernel.so");
  return {library->find<void>("evolve"), library->find<void>("evaluate"), library};
}

}  // namespace gavel::test
