#pragma once

// The kernels that evaluate formulas. nvcc compiles them around the interpreter, and NVRTC around
// one problem's own code.

#include "search/genetic.hpp"

namespace gavel {

struct Instruction;

namespace threads {

/// All the islands, in device memory.
struct Islands {
  Shape shape;
  const Gene* genes = nullptr;
  double* parents = nullptr;
  double* children = nullptr;
  const double* penalties = nullptr;
  const double* tie_widths = nullptr;
  const std::uint32_t* random = nullptr;  ///< By generation, and then by island.
  std::size_t count = 0;

  [[nodiscard]] GAVEL_INLINE Island at(std::size_t k, std::size_t generation = 0) const {
    return {shape,
            genes,
            parents + k * shape.island_values(),
            children + k * shape.island_values(),
            random + (generation * count + k) * shape.island_words(),
            penalties + k * shape.outputs,
            tie_widths};
  }
};

/// A tape in device memory, with a column of slots for each thread.
struct Code {
  const Instruction* instructions;
  std::size_t length;
  const double* constants;
  double* slots;
  std::size_t threads;
};

/// Each thread takes every such-th point. A warp reads one instruction, and neighbouring operands.
struct Evaluate {
  Code code;
  const double* inputs;
  double* outputs;
  std::size_t stride;
  std::size_t block_values;  ///< From one block of `stride` columns to the next.
  std::size_t columns;

  template <class Formulas>
  GAVEL_INLINE void run(std::size_t thread) const {
    for (std::size_t column = thread; column < columns; column += code.threads) {
      const std::size_t at = column / stride * block_values + column % stride;
      Formulas::evaluate(code, thread, inputs + at, outputs + at, stride);
    }
  }
};

/// The threads of a block share out the indices, and then wait for one another. The host has no
/// barrier, so there a block's first thread does it all.
template <class Work>
GAVEL_INLINE void as_a_block(std::size_t thread, std::size_t count, const Work& work) {
#ifdef __CUDA_ARCH__
  for (std::size_t k = thread % tile_width; k < count; k += tile_width) work(k);
  __syncthreads();
#else
  for (std::size_t k = count; thread % tile_width == 0 && k-- > 0;) work(k);
#endif
}

/// A block takes an island through several whole generations, so its rows stay in the cache.
struct Evolve {
  Code code;
  Islands islands;
  const IslandOrder* orders;
  const double* immigrants;
  const double* reports;
  std::size_t generations;
  bool begins_epoch;

  template <class Formulas>
  GAVEL_INLINE void run(std::size_t thread) const {
    for (std::size_t k = thread / tile_width; k < islands.count; k += code.threads / tile_width) {
      for (std::size_t generation = 0; generation < generations; ++generation) {
        step<Formulas>(thread, islands.at(k, generation), k, generation);
      }
    }
  }

  template <class Formulas>
  GAVEL_INLINE void step(std::size_t thread, const Island& island, std::size_t k,
                         std::size_t generation) const {
    const std::size_t stride = island.shape.stride();
    const std::size_t variables = island.shape.variables;
    const bool is_first = begins_epoch && generation == 0;
    const bool restarts = is_first && orders[k].restart;
    if (is_first && !restarts) {
      as_a_block(thread, stride,
                 [&](std::size_t column) { genetic::rescore<double>(island, column); });
    }
    as_a_block(thread, stride, [&](std::size_t column) {
      restarts ? genetic::initialize<double>(island, column)
               : genetic::vary<double>(island, column);
    });
    if (is_first) {
      as_a_block(thread, variables, [&](std::size_t gene) {
        genetic::migrate(island, orders[k], immigrants + k * variables, reports, gene);
      });
    }
    as_a_block(thread, stride, [&](std::size_t column) {
      double* const child = island.children + column;
      Formulas::evaluate(code, thread, child, child + variables * stride, stride);
      genetic::survive<double>(island, column, restarts);
    });
  }
};

}  // namespace threads
}  // namespace gavel
