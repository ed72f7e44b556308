#pragma once

// What each GPU thread does, as plain function objects. They only map a thread's number to the
// shared templates, so the tests can run them on the host.

#include "kernels/evolution.hpp"
#include "model/interpreter.hpp"
#include "proof/prune.hpp"
#include "search/walkers.hpp"

namespace gavel::threads {

struct Interpreted {
  // NOLINTBEGIN(readability-non-const-parameter): the tape writes to `outputs`.
  GAVEL_INLINE static void evaluate(const Code& code, std::size_t thread, const double* inputs,
                                    double* outputs, std::size_t stride) {
    run_tape<double, 1>({code.instructions, code.length, code.constants},
                        {inputs, outputs, stride, code.slots + thread, code.threads});
  }
  // NOLINTEND(readability-non-const-parameter)
};

template <class Body>
GAVEL_INLINE void run_thread(const Body& body, std::size_t thread) {
  body(thread);
}
GAVEL_INLINE void run_thread(const Evaluate& body, std::size_t thread) {
  body.run<Interpreted>(thread);
}
GAVEL_INLINE void run_thread(const Evolve& body, std::size_t thread) {
  body.run<Interpreted>(thread);
}

/// A thread for each island.
struct Elect {
  Islands islands;
  double* reports;

  GAVEL_INLINE void operator()(std::size_t thread) const {
    genetic::elect(islands.at(thread), reports + thread * islands.shape.report_values());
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
    Team team{shape, islands.at(k), rows + k * shape.rows() * stride};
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
