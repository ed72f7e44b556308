#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/tape.hpp"

namespace gavel::native {

/// What one or two vector instructions do. A mask is a value with all of a lane's bits alike.
enum class Primitive : std::uint8_t {
  constant,  ///< Entry `index` of the constants.
  input,
  output,
  guard,  ///< Gives up if any lane of the mask is set.
  call,   ///< The operation `index`, by the lanes' own code.
  mul_add,
  mul_sub,
  neg_mul_add,
  blend,
  add,
  mul,
  bit_and,
  bit_or,
  bit_xor,
  sub,
  divide,
  compare,  ///< By the x86 predicate `index`.
  whole,    ///< By the x86 mode `index`.
  root,
};

using ValueId = std::uint32_t;
inline constexpr ValueId no_value = ~ValueId{0};

struct Value {
  Primitive primitive = Primitive::constant;
  std::uint32_t index = 0;
  std::array<ValueId, 3> operands{no_value, no_value, no_value};

  friend bool operator==(const Value&, const Value&) = default;
};

/// Straight-line code, with each value after its operands.
struct Trace {
  std::vector<Value> values;
  std::vector<double> constants;  ///< The tape's, and then more.
};

/// Runs the shared templates on a `Real` that records what they do, so the trace gives the same
/// bits as the interpreter.
[[nodiscard]] Trace trace(const Tape& tape);

/// The values that the outputs need, in an order that leaves the processor little to wait for. A
/// value moves up by at most `reach` cycles, since moving it up keeps a register busy.
[[nodiscard]] std::vector<ValueId> schedule(const Trace& trace, std::uint32_t reach);

}  // namespace gavel::native
