#include "kernels/device_tape.hpp"

#include <algorithm>

#include "gavel/error.hpp"

namespace gavel {
namespace {

/// A longer one would take minutes to compile.
constexpr std::size_t longest_to_generate = 60'000;

std::size_t threads_for(const Device& device, const Tape& tape, std::size_t most_columns) {
  const std::size_t fitting = device.free_bytes() / 8 / sizeof(double) / (tape.slots + 1);
  return padded(std::min({device.resident_threads(), most_columns, 1 + fitting}));
}

}  // namespace

DeviceTape::DeviceTape(Device& device, const Tape& tape, std::size_t most_columns)
    : length_(tape.instructions.size()),
      threads_(threads_for(device, tape, most_columns)),
      instructions_(device, tape.instructions),
      constants_(device, tape.constants),
      slots_(device, tape.slots * threads_) {
  if (length_ > longest_to_generate) return;
  generating_ = std::async(std::launch::async, [&device, tape, stop = stop_.get_token()] {
    try {
      return device.generate(tape, stop);
    } catch (const BackendError&) {
      return Generated{};
    }
  });
}

threads::Code DeviceTape::code_for(std::size_t columns) {
  if (generating_.valid() && generating_.wait_for(Clock::duration()) == std::future_status::ready) {
    generated_ = generating_.get();
  }
  return {instructions_.get(), length_, constants_.get(), slots_.get(),
          std::min(threads_, columns)};
}

Launch DeviceTape::launch_of(threads::Evaluate kernel) {
  kernel.code = code_for(padded(kernel.columns));
  return {kernel, kernel.code.threads, generated_.evaluate};
}

Launch DeviceTape::launch_of(threads::Evolve kernel) {
  kernel.code = code_for(kernel.islands.count * tile_width);
  return {kernel, kernel.code.threads, generated_.evolve};
}

}  // namespace gavel
