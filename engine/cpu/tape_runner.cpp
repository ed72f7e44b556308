#include "cpu/tape_runner.hpp"

#include <algorithm>

namespace gavel {
namespace {

/// Compiling takes about as long as interpreting this many points.
constexpr std::size_t columns_before_compiling = 100 * tile_width;
/// Longer code than this falls out of the processor's caches.
constexpr std::size_t longest_to_compile = 50'000;
/// For the values that scheduling keeps alive for longer.
constexpr std::size_t spare_slots = 64;

double least_seconds(const auto& work) {
  double least = infinity;
  for (int round = 0; round < 4; ++round) {
    const auto start = Clock::now();
    work();
    least = std::min(least, seconds_since(start));
  }
  return least;
}

}  // namespace

std::size_t TapeRunner::scratch_values() const { return (tape_.slots + spare_slots) * tile_width; }

void TapeRunner::run(const TapeMemory& memory, std::size_t columns) {
  if (has_code_.load(std::memory_order_acquire)) {
    if (code_->run(memory, columns)) return;
  } else if (columns_run_ < columns_before_compiling) {
    const std::size_t before = columns_run_.fetch_add(columns);
    if (before < columns_before_compiling && before + columns >= columns_before_compiling) {
      try_machine_code(memory);
    }
  }
  kernels_.evaluate(tape_.view(), memory, columns);
}

/// The interpreter wins where most of the time goes on library functions.
void TapeRunner::try_machine_code(const TapeMemory& memory) {
  if (tape_.instructions.size() > longest_to_compile) return;
  code_ = native::MachineCode::compile(tape_, kernels_.target);
  if (!code_ || code_->scratch_values() > scratch_values()) return;
  const double compiled = least_seconds([&] { static_cast<void>(code_->run(memory, tile_width)); });
  const double interpreted =
      least_seconds([&] { kernels_.evaluate(tape_.view(), memory, tile_width); });
  has_code_.store(compiled < interpreted, std::memory_order_release);
}

}  // namespace gavel
