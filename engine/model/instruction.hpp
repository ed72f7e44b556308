#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "numeric/operations.hpp"
#include "numeric/portable.hpp"

namespace gavel {

/// Where an operand is. The accumulator holds the last result, in registers.
enum class Place : std::uint8_t { accumulator, slot, constant };

/// What an instruction does with its operands `p`, `q` and `r`.
enum class Form : std::uint8_t {
  mul_add,      ///< p * q + r
  mul_sub,      ///< p * q - r
  neg_mul_add,  ///< r - p * q
  add,          ///< p + q
  sub,          ///< p - q
  mul,          ///< p * q
  neg,          ///< -p
  add_scaled,   ///< accumulator + constant r * slot p * slot q
  input,        ///< Variable p.
  output,       ///< Copies p to output q.
  sincos,       ///< Puts the sine of p in slot q and its cosine in slot r.
  call,         ///< Any other operation, `op`.
};

/// A form and the places of its operands, as one number to switch on.
GAVEL_INLINE constexpr unsigned opcode(Form form, Place p = {}, Place q = {}, Place r = {}) {
  const auto digit = [](auto value) { return static_cast<unsigned>(value); };
  return ((digit(form) * 3 + digit(p)) * 3 + digit(q)) * 3 + digit(r);
}

/// Whether `p` and `q` may be swapped. Then `p`'s place is never the later, to have fewer opcodes.
GAVEL_INLINE constexpr bool commutes(Form form) { return form <= Form::mul && form != Form::sub; }

inline constexpr std::uint32_t no_store = ~std::uint32_t{0};

struct Instruction {
  std::uint16_t code = 0;
  Op op = Op::Constant;
  std::uint8_t places = 0;  ///< For a call, two bits for each operand.
  std::uint32_t p = 0;
  std::uint32_t q = 0;
  std::uint32_t r = 0;
  std::uint32_t store = no_store;  ///< The slot to copy the accumulator to afterwards.
};

struct Decoded {
  Form form;
  std::array<Place, 3> places;
};

[[nodiscard]] inline Decoded decoded(const Instruction& i) {
  const auto form = static_cast<Form>(i.code / 27);
  const auto places = [](unsigned p, unsigned q, unsigned r) {
    return std::array{static_cast<Place>(p), static_cast<Place>(q), static_cast<Place>(r)};
  };
  return {form, form == Form::call ? places(i.places & 3, i.places >> 2 & 3, i.places >> 4)
                                   : places(i.code / 9 % 3, i.code / 3 % 3, i.code % 3)};
}

/// A tape in host or device memory.
struct TapeView {
  const Instruction* instructions = nullptr;
  std::size_t length = 0;
  const double* constants = nullptr;
};

}  // namespace gavel
