#include "native/trace.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "numeric/fast_math.hpp"

namespace gavel::native {
namespace {

using enum Primitive;

class Recorder {
 public:
  explicit Recorder(const Tape& tape) : trace_{{}, tape.constants} {
    trace_.values.reserve(3 * tape.instructions.size());
  }

  /// One operation often asks for a value twice, as `tan` does for `sincos`.
  ValueId record(const Value& value) {
    std::vector<Value>& values = trace_.values;
    const auto same = std::find(values.begin() + first_of_operation_, values.end(), value);
    if (same != values.end()) return static_cast<ValueId>(same - values.begin());
    values.push_back(value);
    return static_cast<ValueId>(values.size() - 1);
  }

  ValueId literal(double number) {
    const auto [entry, added] = literals_.try_emplace(std::bit_cast<std::uint64_t>(number),
                                                      static_cast<ValueId>(trace_.values.size()));
    if (added) {
      trace_.values.push_back({constant, static_cast<std::uint32_t>(trace_.constants.size())});
      trace_.constants.push_back(number);
    }
    return entry->second;
  }

  void begin_operation() { first_of_operation_ = static_cast<ValueId>(trace_.values.size()); }
  Trace take() { return std::move(trace_); }

  bool needs_library = false;

 private:
  struct BitsHash {
    std::size_t operator()(std::uint64_t bits) const { return mix_hash(0, bits ^ bits >> 32); }
  };

  Trace trace_;
  tsl::robin_map<std::uint64_t, ValueId, BitsHash> literals_;
  ValueId first_of_operation_ = 0;
};

/// A value or a mask in a trace, or else a literal of the templates.
struct Traced {
  // NOLINTNEXTLINE(google-explicit-constructor): shared formulas mix it with plain numbers.
  Traced(double literal = 0) : number(literal) {}
  Traced(Recorder& owner, const Value& value) : recorder(&owner), id(owner.record(value)) {}

  Recorder* recorder = nullptr;
  ValueId id = no_value;
  double number = 0;
};

/// No template combines literals alone.
Traced made(Primitive primitive, std::initializer_list<Traced> operands, std::uint32_t index = 0) {
  Recorder& recorder = *std::ranges::find_if(operands, &Traced::recorder)->recorder;
  Value value{primitive, index};
  std::ranges::transform(operands, value.operands.begin(), [&](const Traced& operand) {
    return operand.recorder != nullptr ? operand.id : recorder.literal(operand.number);
  });
  return {recorder, value};
}

Traced operator-(Traced a) { return made(bit_xor, {a, -0.0}); }
Traced operator+(Traced a, Traced b) { return made(add, {a, b}); }
Traced operator-(Traced a, Traced b) { return made(sub, {a, b}); }
Traced operator*(Traced a, Traced b) { return made(mul, {a, b}); }
Traced operator/(Traced a, Traced b) { return made(Primitive::divide, {a, b}); }
Traced operator||(Traced a, Traced b) { return made(bit_or, {a, b}); }
Traced operator==(Traced a, Traced b) { return made(compare, {a, b}, 0x00); }
Traced operator!=(Traced a, Traced b) { return made(compare, {a, b}, 0x04); }
Traced operator<(Traced a, Traced b) { return made(compare, {a, b}, 0x11); }
Traced operator<=(Traced a, Traced b) { return made(compare, {a, b}, 0x12); }
Traced operator>=(Traced a, Traced b) { return made(compare, {a, b}, 0x1D); }
Traced operator>(Traced a, Traced b) { return made(compare, {a, b}, 0x1E); }
Traced fma(Traced a, Traced b, Traced c) { return made(mul_add, {a, b, c}); }
Traced select(Traced mask, Traced yes, Traced no) {
  return made(Primitive::blend, {mask, yes, no});
}
Traced fabs(Traced a) { return made(bit_and, {a, std::bit_cast<double>(~0ULL >> 1)}); }
Traced floor(Traced a) { return made(Primitive::whole, {a}, 0x09); }
Traced ceil(Traced a) { return made(Primitive::whole, {a}, 0x0A); }
Traced sqrt(Traced a) { return made(Primitive::root, {a}); }

/// The templates branch only for rare values, and the interpreter takes those.
bool any(Traced mask) {
  made(guard, {mask});
  return false;
}

#define GAVEL_LIBRARY(name)                  \
  Traced name(Traced a, Traced /*b*/ = {}) { \
    a.recorder->needs_library = true;        \
    return a;                                \
  }
// clang-format off
GAVEL_LIBRARY(sin) GAVEL_LIBRARY(cos) GAVEL_LIBRARY(asin) GAVEL_LIBRARY(acos) GAVEL_LIBRARY(atan)
GAVEL_LIBRARY(sinh) GAVEL_LIBRARY(cosh) GAVEL_LIBRARY(tanh)
GAVEL_LIBRARY(asinh) GAVEL_LIBRARY(acosh) GAVEL_LIBRARY(atanh)
GAVEL_LIBRARY(exp) GAVEL_LIBRARY(log) GAVEL_LIBRARY(log10) GAVEL_LIBRARY(log2)
GAVEL_LIBRARY(cbrt) GAVEL_LIBRARY(erf) GAVEL_LIBRARY(pow) GAVEL_LIBRARY(atan2) GAVEL_LIBRARY(hypot)
#undef GAVEL_LIBRARY

class Tracer {
  // clang-format on
 public:
  explicit Tracer(const Tape& tape) : recorder_(tape), slots_(tape.slots) {}

  void follow(const Instruction& i) {
    recorder_.begin_operation();
    const auto [form, places] = decoded(i);
    const auto p = [&, place = places[0]] { return read(place, i.p); };
    const auto q = [&, place = places[1]] { return read(place, i.q); };
    const auto r = [&, place = places[2]] { return read(place, i.r); };
    switch (form) {
      case Form::mul_add: accumulator_ = fma(p(), q(), r()); break;
      case Form::mul_sub: accumulator_ = made(mul_sub, {p(), q(), r()}); break;
      case Form::neg_mul_add: accumulator_ = made(neg_mul_add, {p(), q(), r()}); break;
      case Form::add: accumulator_ = p() + q(); break;
      case Form::sub: accumulator_ = p() - q(); break;
      case Form::mul: accumulator_ = p() * q(); break;
      case Form::neg: accumulator_ = -p(); break;
      case Form::add_scaled: accumulator_ = fma(p() * r(), q(), accumulator_); break;
      case Form::input: accumulator_ = {recorder_, {input, i.p}}; break;
      case Form::output: made(output, {p()}, i.q); break;
      case Form::sincos: {
        const auto [sine, cosine] = math::sincos(p());
        slots_[i.q] = sine;
        slots_[i.r] = cosine;
        break;
      }
      case Form::call: {
        const Traced a = p();
        accumulator_ = applied(i.op, a, arity(i.op) > 1 ? q() : a, arity(i.op) > 2 ? r() : a);
        break;
      }
    }
    if (i.store != no_store) slots_[i.store] = accumulator_;
  }

  Trace take() { return recorder_.take(); }

 private:
  Traced read(Place place, std::uint32_t index) {
    if (place == Place::constant) return {recorder_, {constant, index}};
    return place == Place::slot ? slots_[index] : accumulator_;
  }

  Traced applied(Op op, Traced a, Traced b, Traced c) {
    const Traced value = math::apply(op, a, b, c);
    if (!std::exchange(recorder_.needs_library, false)) return value;
    return made(call, {a, b, c}, static_cast<std::uint32_t>(op));
  }

  Recorder recorder_;
  std::vector<Traced> slots_;
  Traced accumulator_;
};

}  // namespace

Trace trace(const Tape& tape) {
  Tracer tracer(tape);
  for (const Instruction& instruction : tape.instructions) tracer.follow(instruction);
  return tracer.take();
}

}  // namespace gavel::native
