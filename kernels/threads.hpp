#pragma once

// What each GPU thread does, as plain function objects. They only map a thread's number to the
// shared templates, so the tests can run them on the host.

#include "model/interpreter.hpp"
#include "proof/prune.hpp"
#include "search/walkers.hpp"

namespace gavel::threads {

/// All the islands, in device memory.
struct Islands {
  Shape shape;
  const Gene* genes = nullptr;
  double* parents = nullptr;
  double* children = nullptr;
  const double* penalties = nullptr;
  const double* tie_widths = nullptr;
  const IslandOrder* orders = nullptr;
  const std::uint32_t* random = nullptr;  ///< This generation's words.
  bool first_generation = false;

  [[nodiscard]] GAVEL_INLINE Island operator[](std::size_t k) const {
    return {shape,
            genes,
            parents + k * shape.island_values(),
            children + k * shape.island_values(),
            random + k * shape.island_words(),
            penalties + k * shape.outputs,
            tie_widths};
  }
  [[nodiscard]] GAVEL_INLINE bool restarts(std::size_t k) const {
    return first_generation && orders[k].restart;
  }
};

/// A thread for each column. A warp lies within one island, so it takes one branch.
struct Breed {
  Islands islands;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    const std::size_t k = thread / islands.shape.stride();
    const std::size_t column = thread % islands.shape.stride();
    if (islands.restarts(k)) {
      genetic::initialize<double>(islands[k], column);
    } else {
      genetic::vary<double>(islands[k], column);
    }
  }
};

/// A thread for each column.
struct Rescore {
  Islands islands;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    const std::size_t k = thread / islands.shape.stride();
    if (!islands.restarts(k)) genetic::rescore<double>(islands[k], thread % islands.shape.stride());
  }
};

/// A thread for each gene of each island.
struct Migrate {
  Islands islands;
  const double* immigrants;
  const double* reports;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    const std::size_t variables = islands.shape.variables;
    const std::size_t k = thread / variables;
    genetic::migrate(islands[k], islands.orders[k], immigrants + k * variables, reports,
                     thread % variables);
  }
};

/// Each of `thread_count` threads has its own column of slots, and takes every such-th point.
/// All threads of a warp read the same instruction, and neighbouring operands.
struct Evaluate {
  TapeView tape;
  const double* inputs;
  double* outputs;
  std::size_t stride;
  std::size_t block_values;  ///< From one block of `stride` columns to the next.
  std::size_t columns;
  double* slots;
  std::size_t thread_count;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    for (std::size_t column = thread; column < columns; column += thread_count) {
      const std::size_t at = column / stride * block_values + column % stride;
      run_tape<double, 1>(tape, {inputs + at, outputs + at, stride, slots + thread, thread_count});
    }
  }
};

/// A thread for each column.
struct Survive {
  Islands islands;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    const std::size_t k = thread / islands.shape.stride();
    genetic::survive<double>(islands[k], thread % islands.shape.stride(), islands.restarts(k));
  }
};

/// A thread for each island.
struct Elect {
  Islands islands;
  double* reports;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    genetic::elect(islands[thread], reports + thread * islands.shape.report_values());
  }
};

/// A thread for each column of each team, except that electing has one for each team.
struct WalkStage {
  enum Stage : std::uint8_t { begin, sample, keep_best, recruit, advance, elect };

  Stage stage;
  Islands islands;  ///< With one set of penalties for all.
  TeamShape shape;
  double* rows;
  std::size_t old_teams;  ///< The rest are at the very start of their first walk.
  double* reports;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    const std::size_t stride = islands.shape.stride();
    const std::size_t k = stage == elect ? thread : thread / stride;
    const std::size_t column = thread % stride;
    Team team{shape, islands[k], rows + k * shape.rows() * stride};
    team.island.penalties = islands.penalties;
    switch (stage) {
      case begin: walking::begin<double>(team, column, k >= old_teams); break;
      case sample: genetic::initialize<double>(team.island, column); break;
      case keep_best: genetic::survive<double>(team.island, column, k >= old_teams); break;
      case recruit: walking::recruit<double>(team, column); break;
      case advance: walking::advance<double>(team, column); break;
      case elect: walking::elect(team, reports + k * (shape.variables + 1)); break;
    }
  }
};

/// A thread for each box.
struct Prune {
  BoundProgram program;
  double* scratch;
  std::size_t scratch_stride;
  double* boxes;
  std::size_t count;
  Aim aim;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    ranges::prune_boxes<double, 1>(program, {scratch + thread, scratch_stride},
                                   {boxes + thread, count}, aim);
  }
};

}  // namespace gavel::threads
