#pragma once

#include <cstddef>
#include <cstdint>

#include "model/interpreter.hpp"
#include "native/machine_code.hpp"
#include "numeric/random.hpp"
#include "proof/prune.hpp"
#include "search/walkers.hpp"

namespace gavel {

/// Boxes are bounded this many at a time. More would push their rows out of the cache.
inline constexpr std::size_t box_tile_width = 16;

/// The stages of a generation and of a proof, compiled for one instruction set.
struct LaneKernels {
  const char* name;
  void (*fill_random)(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                      std::size_t count);
  void (*breed)(const Island& island, bool restart);
  /// `memory.slots` has room for `tile_width` values in each slot.
  void (*evaluate)(const TapeView& tape, const TapeMemory& memory, std::size_t columns);
  void (*rescore)(const Island& island);
  void (*survive)(const Island& island, bool restarted);
  void (*begin_walk)(const Team& team, bool is_new);
  void (*recruit)(const Team& team);
  void (*advance)(const Team& team);
  /// `scratch` has rows of `box_tile_width`, and `boxes` has rows of `count`.
  void (*prune)(const BoundProgram& program, double* scratch, double* boxes, std::size_t count,
                const Aim& aim);
  native::Target target;
};

/// Loops the shared templates over an island's columns. The tape runs `Depth` packs at a time.
template <class Real, std::size_t Depth, class Philox = PlainPhilox>
struct LaneLoops {
  static constexpr std::size_t width = Lanes<Real>::count;
  static_assert(tile_width % (width * Depth) == 0);

  static void fill(std::uint64_t seed, std::uint64_t first, std::uint32_t* words,
                   std::size_t count) {
    fill_random<Philox>(seed, first, words, count);
  }

  static void breed(const Island& island, bool restart) {
    for (std::size_t column = 0; column < island.shape.stride(); column += width) {
      restart ? genetic::initialize<Real>(island, column) : genetic::vary<Real>(island, column);
    }
  }

  static void evaluate(const TapeView& tape, const TapeMemory& memory, std::size_t columns) {
    for (std::size_t column = 0; column < columns; column += width * Depth) {
      run_tape<Real, Depth>(tape, {memory.inputs + column, memory.outputs + column, memory.stride,
                                   memory.slots, width * Depth});
    }
  }

  static void call(Op op, double* operands) {
    const auto operand = [&](std::size_t k) { return Lanes<Real>::load(operands + k * width); };
    Real result = operand(0);
    const Real b = operand(1);
    const Real c = operand(2);
    interpreter::call(op, &result, &b, &c, 1);
    Lanes<Real>::store(operands, result);
  }

  static void rescore(const Island& island) {
    for (std::size_t column = 0; column < island.shape.stride(); column += width) {
      genetic::rescore<Real>(island, column);
    }
  }

  static void survive(const Island& island, bool restarted) {
    for (std::size_t column = 0; column < island.shape.stride(); column += width) {
      genetic::survive<Real>(island, column, restarted);
    }
  }

  static void begin_walk(const Team& team, bool is_new) {
    for (std::size_t column = 0; column < team.island.shape.stride(); column += width) {
      walking::begin<Real>(team, column, is_new);
    }
  }

  static void recruit(const Team& team) {
    for (std::size_t column = 0; column < team.island.shape.stride(); column += width) {
      walking::recruit<Real>(team, column);
    }
  }

  static void advance(const Team& team) {
    for (std::size_t column = 0; column < team.island.shape.stride(); column += width) {
      walking::advance<Real>(team, column);
    }
  }

  static void prune(const BoundProgram& program, double* scratch, double* boxes, std::size_t count,
                    const Aim& aim) {
    for (std::size_t column = 0; column < count; column += box_tile_width) {
      ranges::prune_boxes<Real, box_tile_width / width>(program, {scratch, box_tile_width},
                                                        {boxes + column, count}, aim);
    }
  }

  static constexpr LaneKernels table(const char* name) {
    return {name,       fill,    breed,   evaluate, rescore,      survive,
            begin_walk, recruit, advance, prune,    {width, call}};
  }
};

}  // namespace gavel
