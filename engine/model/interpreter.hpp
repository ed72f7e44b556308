#pragma once

// Runs a tape on SIMD lanes or in a CUDA thread.

#include "model/instruction.hpp"
#include "numeric/fast_math.hpp"

namespace gavel {

/// Rows of values with one column for each point, seen from the first column to work on.
struct TapeMemory {
  const double* inputs = nullptr;
  double* outputs = nullptr;
  std::size_t stride = 0;  ///< Between the rows of the inputs, and those of the outputs.
  double* slots = nullptr;
  std::size_t slot_stride = 0;
};

namespace interpreter {

/// Kept out of the main loop, whose accumulator has to stay in registers.
template <class Real>
GAVEL_OUTLINED void call(Op op, Real* a, const Real* b, const Real* c, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) a[k] = math::apply(op, a[k], b[k], c[k]);
}

template <class Real>
GAVEL_OUTLINED void sincos(const Real* angles, double* sines, double* cosines, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    const math::SineAndCosine<Real> result = math::sincos(angles[k]);
    Lanes<Real>::store(sines + k * Lanes<Real>::count, result.sine);
    Lanes<Real>::store(cosines + k * Lanes<Real>::count, result.cosine);
  }
}

// std::array is no use here: CUDA threads cannot call it.
// NOLINTBEGIN(modernize-avoid-c-arrays)

/// Works on `Depth` values of `Real` at once, which spreads the cost of decoding an instruction
/// and hides the latency of the one before.
template <class Real, std::size_t Depth>
class Machine {
 public:
  GAVEL_INLINE Machine(const double* constants, const TapeMemory& memory)
      : constants_(constants), memory_(memory) {}

#define GAVEL_EACH GAVEL_UNROLL for (std::size_t k = 0; k < Depth; ++k)

  template <Form form, Place P, Place Q = Place::accumulator, Place R = Place::accumulator>
  GAVEL_INLINE void execute(const Instruction& i) {
    using math::fma, math::mul_sub, math::neg_mul_add;
    const Operand p = locate(P, i.p);
    const Operand q = locate(Q, i.q);
    const Operand r = locate(R, i.r);
    GAVEL_EACH {
      const Real a = read(p, k);
      const Real b = read(q, k);
      const Real c = read(r, k);
      Real& result = accumulator_[k];
      if constexpr (form == Form::mul_add) result = fma(a, b, c);
      if constexpr (form == Form::mul_sub) result = mul_sub(a, b, c);
      if constexpr (form == Form::neg_mul_add) result = neg_mul_add(a, b, c);
      if constexpr (form == Form::add) result = a + b;
      if constexpr (form == Form::sub) result = a - b;
      if constexpr (form == Form::mul) result = a * b;
      if constexpr (form == Form::neg) result = -a;
      if constexpr (form == Form::add_scaled) result = fma(a * c, b, result);
      if constexpr (form == Form::output) store(memory_.outputs + i.q * memory_.stride, k, a);
    }
  }

  template <Form form, Place P, Place Q, Place R = Place::accumulator>
  GAVEL_INLINE bool execute_if(const Instruction& i) {
    if (i.code != opcode(form, P, Q, R)) return false;
    execute<form, P, Q, R>(i);
    return true;
  }

  GAVEL_INLINE void input(const Instruction& i) {
    const double* row = memory_.inputs + i.p * memory_.stride;
    GAVEL_EACH accumulator_[k] = Lanes<Real>::load(row + k * Lanes<Real>::count);
  }

  GAVEL_INLINE void store(const Instruction& i) {
    double* row = slot(i.store);
    GAVEL_EACH store(row, k, accumulator_[k]);
  }

  GAVEL_INLINE void sincos(const Instruction& i, Place place) {
    Real angles[Depth];
    copy(place, i.p, angles);
    interpreter::sincos(angles, slot(i.q), slot(i.r), Depth);
    GAVEL_EACH accumulator_[k] = 0.0;  // Nothing reads it; this spares saving it across the call.
  }

  GAVEL_INLINE void call(const Instruction& i) {
    Real a[Depth];
    Real b[Depth];
    Real c[Depth];
    copy(static_cast<Place>(i.places & 3), i.p, a);
    copy(static_cast<Place>(i.places >> 2 & 3), i.q, b);
    copy(static_cast<Place>(i.places >> 4), i.r, c);
    interpreter::call(i.op, a, b, c, Depth);
    GAVEL_EACH accumulator_[k] = a[k];
  }

 private:
  struct Operand {
    Place place;
    const double* address;
  };

  [[nodiscard]] GAVEL_INLINE double* slot(std::uint32_t index) const {
    return memory_.slots + index * memory_.slot_stride;
  }

  [[nodiscard]] GAVEL_INLINE Operand locate(Place place, std::uint32_t index) const {
    if (place == Place::accumulator) return {place, nullptr};
    return {place, place == Place::slot ? slot(index) : constants_ + index};
  }

  [[nodiscard]] GAVEL_INLINE Real read(Operand operand, std::size_t k) const {
    if (operand.place == Place::accumulator) return accumulator_[k];
    if (operand.place == Place::constant) return *operand.address;
    return Lanes<Real>::load(operand.address + k * Lanes<Real>::count);
  }

  GAVEL_INLINE void copy(Place place, std::uint32_t index, Real* to) const {
    const Operand operand = locate(place, index);
    GAVEL_EACH to[k] = read(operand, k);
  }

  GAVEL_INLINE static void store(double* row, std::size_t k, Real value) {
    Lanes<Real>::store(row + k * Lanes<Real>::count, value);
  }

#undef GAVEL_EACH

  const double* constants_;
  TapeMemory memory_;
  Real accumulator_[Depth] = {};
};

// NOLINTEND(modernize-avoid-c-arrays)

template <class Real, std::size_t Depth>
GAVEL_INLINE void execute_any(Machine<Real, Depth>& machine, const Instruction& i) {
  using enum Place;
  switch (i.code) {
    // One case for each form and each choice of places.
    // clang-format off
#define GAVEL_CASE(...) case opcode(__VA_ARGS__): machine.template execute<__VA_ARGS__>(i); break;
#define GAVEL_ONE(...) GAVEL_CASE(__VA_ARGS__, accumulator) GAVEL_CASE(__VA_ARGS__, slot) GAVEL_CASE(__VA_ARGS__, constant)
#define GAVEL_ORDERED(THEN, form) \
  THEN(form, accumulator, accumulator) THEN(form, accumulator, slot) THEN(form, accumulator, constant) \
  THEN(form, slot, slot) THEN(form, slot, constant) THEN(form, constant, constant)
    GAVEL_ORDERED(GAVEL_ONE, Form::mul_add)
    GAVEL_ORDERED(GAVEL_ONE, Form::mul_sub)
    GAVEL_ORDERED(GAVEL_ONE, Form::neg_mul_add)
    GAVEL_ORDERED(GAVEL_CASE, Form::add)
    GAVEL_ORDERED(GAVEL_CASE, Form::mul)
    GAVEL_ONE(Form::sub, accumulator) GAVEL_ONE(Form::sub, slot) GAVEL_ONE(Form::sub, constant)
    GAVEL_ONE(Form::neg)
    GAVEL_ONE(Form::output)
#undef GAVEL_ORDERED
#undef GAVEL_ONE
#undef GAVEL_CASE
      // clang-format on
      case opcode(Form::input):
    machine.input(i);
    break;
    case opcode(Form::sincos, accumulator): machine.sincos(i, accumulator); break;
    case opcode(Form::sincos, slot): machine.sincos(i, slot); break;
    case opcode(Form::sincos, constant): machine.sincos(i, constant); break;
    default: machine.call(i); break;
  }
}

}  // namespace interpreter

/// Evaluates the tape at `Depth * Lanes<Real>::count` neighbouring points.
template <class Real, std::size_t Depth>
GAVEL_INLINE void run_tape(const TapeView& tape, const TapeMemory& memory) {
  using enum Place;
  interpreter::Machine<Real, Depth> machine(tape.constants, memory);
  const Instruction* const end = tape.instructions + tape.length;
  for (const Instruction* next = tape.instructions; next != end; ++next) {
    const Instruction& i = *next;
    // Processors learn a far longer run of branches than of jumps through a table. So the commonest
    // instructions are tested for one by one.
#define GAVEL_TRY(...) machine.template execute_if<Form::__VA_ARGS__>(i)
    const bool was_common =
        GAVEL_TRY(mul_add, slot, constant) || GAVEL_TRY(mul, slot, slot) ||
        GAVEL_TRY(mul, accumulator, slot) || GAVEL_TRY(mul_add, accumulator, slot, slot) ||
        GAVEL_TRY(mul_add, slot, slot) || GAVEL_TRY(mul, accumulator, constant) ||
        GAVEL_TRY(add_scaled, slot, slot, constant) ||
        GAVEL_TRY(neg_mul_add, accumulator, slot, slot) || GAVEL_TRY(neg_mul_add, slot, slot) ||
        GAVEL_TRY(mul, slot, constant) || GAVEL_TRY(mul_add, accumulator, constant, slot) ||
        GAVEL_TRY(add, accumulator, slot);
#undef GAVEL_TRY
    if (!was_common) interpreter::execute_any(machine, i);
    if (i.store != no_store) machine.store(i);
  }
}

}  // namespace gavel
