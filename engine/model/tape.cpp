#include "model/tape.hpp"

#include <utility>

#include "model/steps.hpp"

namespace gavel {
namespace {

/// Gives each operand of each step a place.
class TapeWriter {
 public:
  TapeWriter(const Formulas& formulas, std::span<const Step> steps)
      : graph_(formulas.graph), reads_left_(graph_.size() + 1), slots_(graph_.size(), no_node) {
    tape_.uniforms = formulas.uniforms.size();
    tape_.constants.resize(tape_.uniforms, undefined);
    for (const Step& step : steps) {
      for (const NodeId id : step.operands) {
        if (id != no_node && place_of(id) == Place::slot) ++reads_left_[id];
      }
      advance(step);
    }
    accumulator_ = no_node;
  }

  void write(const Step& step) {
    std::array<Place, 3> places{};
    std::array<std::uint32_t, 3> at{};
    for (std::size_t k = 0; k < 3 && step.operands[k] != no_node; ++k) {
      places[k] = place_of(step.operands[k]);
      at[k] = index_of(step.operands[k], places[k]);
    }
    for (const NodeId id : step.operands) {
      if (id != no_node && place_of(id) == Place::slot && --reads_left_[id] == 0) {
        vacant_.push_back(slots_[id]);
      }
    }

    Instruction instruction{.op = step.op, .p = at[0], .q = at[1], .r = at[2]};
    if (step.form == Form::input) instruction.p = step.index;
    if (step.form == Form::output) instruction.q = step.index;
    if (step.form == Form::sincos) place_sine_and_cosine(step, instruction);
    if (step.form == Form::call) {
      for (std::size_t k = 0; k < 3; ++k) {
        instruction.places |= static_cast<unsigned>(std::exchange(places[k], {})) << (2 * k);
      }
    }
    if (step.negates) {
      double& factor = tape_.constants[step.form == Form::add_scaled ? at[2] : at[0]];
      factor = -factor;
    }
    if (commutes(step.form) && places[0] > places[1]) {
      std::swap(places[0], places[1]);
      std::swap(instruction.p, instruction.q);
    }
    instruction.code = opcode(step.form, places[0], places[1], places[2]);

    advance(step);
    if (step.result != no_node && reads_left_[step.result] > 0) {
      slots_[step.result] = take_slot();
      instruction.store = slots_[step.result];
    }
    tape_.instructions.push_back(instruction);
  }

  Tape take() { return std::move(tape_); }

 private:
  void advance(const Step& step) {
    if (step.form != Form::output) accumulator_ = step.result;
  }

  [[nodiscard]] Place place_of(NodeId id) const {
    if (id == accumulator_) return Place::accumulator;
    return is_constant(graph_[id]) ? Place::constant : Place::slot;
  }

  std::uint32_t index_of(NodeId id, Place place) {
    if (place == Place::accumulator) return 0;
    if (graph_[id].op == Op::Uniform) return graph_[id].index();
    if (place == Place::slot) return slots_[id];
    // Each use gets its own entry, so the tape reads its constants in order.
    tape_.constants.push_back(nearest_double(*graph_.literal(id)));
    return static_cast<std::uint32_t>(tape_.constants.size() - 1);
  }

  /// The slot freed last is the likeliest to be in the cache.
  std::uint32_t take_slot() {
    if (vacant_.empty()) return static_cast<std::uint32_t>(tape_.slots++);
    const std::uint32_t slot = vacant_.back();
    vacant_.pop_back();
    return slot;
  }

  void place_sine_and_cosine(const Step& step, Instruction& instruction) {
    const std::array slots = {take_slot(), take_slot()};
    instruction.q = slots[0];
    instruction.r = slots[1];
    for (std::size_t k = 0; k < 2; ++k) {
      if (step.sine_and_cosine[k] == no_node) {
        vacant_.push_back(slots[k]);
      } else {
        slots_[step.sine_and_cosine[k]] = slots[k];
      }
    }
  }

  const Graph& graph_;
  std::vector<std::uint32_t> reads_left_;  // From its slot, by node.
  std::vector<std::uint32_t> slots_;       // The slot, by node.
  std::vector<std::uint32_t> vacant_;
  NodeId accumulator_ = no_node;
  Tape tape_;
};

}  // namespace

Tape compile_tape(const Formulas& formulas, const Deadline& deadline) {
  const std::vector<Step> steps = schedule_steps(formulas, deadline);
  TapeWriter writer(formulas, steps);
  for (std::size_t k = 0; k < steps.size(); ++k) {
    deadline.poll(k);
    writer.write(steps[k]);
  }
  return writer.take();
}

}  // namespace gavel
