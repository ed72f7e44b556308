#include <algorithm>
#include <ranges>

#include "native/machine_code.hpp"
#include "native/registers.hpp"

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

namespace gavel::native {
namespace {

using Xbyak::Address;
using Xbyak::Operand;
using Xbyak::Ymm;

/// An eviction for each operand and for the result, their loads, and the work itself.
constexpr std::size_t most_bytes_for_a_value = 120;
constexpr std::size_t most_bytes_for_a_call = 512;
/// The first slots pass the operands of a call.
constexpr std::uint32_t call_slots = 3;
/// One-byte displacements reach this many vectors to each side.
constexpr int short_reach = 128;

class X86Code final : public MachineCode, Xbyak::CodeGenerator {
 public:
  X86Code(Trace trace, std::span<const ValueId> order, Target target, std::size_t most_bytes)
      : CodeGenerator(most_bytes, Xbyak::DontSetProtectRWE),
        trace_(std::move(trace)),
        target_(target),
        registers_(trace_, order, is_wide() ? 32 : 16,
                   [this](int reg, std::uint32_t slot) { vmovapd(spilled(slot), vector(reg)); }) {
    const std::array saved = {inputs_, outputs_, stride_, slots_, pool_, columns_, rax};
    for (const Xbyak::Reg64& reg : saved) push(reg);  // An odd number aligns the stack.
    mov(inputs_, rdi);
    mov(outputs_, rsi);
    mov(stride_, rdx);
    lea(slots_, ptr[rcx + offset_of(short_reach)]);
    mov(pool_, r8);
    locate_far_slots();
    mov(columns_, r9);

    Xbyak::Label next;
    L(next);
    for (const ValueId id : order) {
      registers_.begin();
      registers_.finish(write(trace_.values[id]));
    }
    add(inputs_, vector_bytes());
    add(outputs_, vector_bytes());
    sub(pool_, pool_position_);
    sub(columns_, target.lanes);
    jnz(next, T_NEAR);

    L(end_);
    mov(rdx, columns_);
    for (const Xbyak::Reg64& reg : std::views::reverse(saved)) pop(reg);
    mov(rax, rdx);
    vzeroupper();
    ret();
    setProtectModeRE();
  }

  [[nodiscard]] bool run(const TapeMemory& memory, std::size_t columns) const override {
    // It returns the columns that it has not done.
    using Function =
        std::size_t (*)(const double*, double*, std::size_t, double*, const double*, std::size_t);
    return getCode<Function>()(memory.inputs, memory.outputs, memory.stride * sizeof(double),
                               memory.slots, constants_.data(), columns) == 0;
  }

  [[nodiscard]] std::size_t scratch_values() const override {
    return (call_slots + registers_.slots()) * target_.lanes;
  }

 private:
  [[nodiscard]] bool is_wide() const { return target_.lanes == 8; }
  [[nodiscard]] int vector_bytes() const {
    return static_cast<int>(target_.lanes * sizeof(double));
  }
  [[nodiscard]] Ymm vector(int reg) const {
    return is_wide() ? Ymm(reg, Operand::ZMM, 512) : Ymm(reg);
  }
  [[nodiscard]] Address scratch(std::uint32_t slot) const {
    const bool is_far = slot >= 2 * short_reach;
    const int place = static_cast<int>(slot) - (is_far ? 3 : 1) * short_reach;
    return ptr[(is_far ? far_slots_ : slots_) + offset_of(place)];
  }
  [[nodiscard]] std::ptrdiff_t offset_of(int vectors) const {
    return std::ptrdiff_t{vectors} * vector_bytes();
  }
  void locate_far_slots() { lea(far_slots_, ptr[slots_ + offset_of(2 * short_reach)]); }
  [[nodiscard]] Address spilled(std::uint32_t slot) const { return scratch(call_slots + slot); }
  [[nodiscard]] bool is_broadcast(ValueId id) const {
    return is_wide() && trace_.values[id].primitive == Primitive::constant;
  }

  [[nodiscard]] Address address_of(ValueId id) {
    const Value& value = trace_.values[id];
    if (value.primitive != Primitive::constant) return spilled(registers_.slot_of(id));
    // Each use has an entry of its own, and the pointer moves along, to keep instructions short.
    constexpr std::uint32_t stretch = sizeof(double) * 2 * short_reach;
    const std::size_t at = constants_.size() * sizeof(double);
    if (at == pool_position_ + stretch / 2) {
      add(pool_, stretch);
      pool_position_ += stretch;
    }
    const auto offset = static_cast<int>(at - pool_position_);
    constants_.insert(constants_.end(), is_wide() ? 1 : target_.lanes,
                      trace_.constants[value.index]);
    return is_wide() ? ptr_b[pool_ + offset] : ptr[pool_ + offset];
  }

  void copy(int to, ValueId id) {
    if (registers_.holding(id) != Registers::none) {
      vmovapd(vector(to), vector(registers_.holding(id)));
    } else if (is_broadcast(id)) {
      vbroadcastsd(vector(to), ptr[address_of(id).getRegExp()]);
    } else {
      vmovupd(vector(to), address_of(id));
    }
  }

  Ymm in_register(ValueId id) {
    if (registers_.holding(id) == Registers::none) {
      const Address from = address_of(id);
      const Ymm to = vector(registers_.vacate_for(id));
      is_broadcast(id) ? vbroadcastsd(to, ptr[from.getRegExp()]) : vmovupd(to, from);
    }
    return vector(registers_.holding(id));
  }

  /// Calls `emit` with the value, wherever it is.
  void with(ValueId id, const auto& emit) {
    const int reg = registers_.holding(id);
    reg == Registers::none ? emit(address_of(id)) : emit(vector(reg));
  }

  /// Only one operand may come from memory. It had best be the one that is wanted last.
  [[nodiscard]] bool suits_memory_better(ValueId a, ValueId b) const {
    return registers_.holding(a) == Registers::none &&
           (registers_.holding(b) != Registers::none ||
            registers_.next_use(a) > registers_.next_use(b));
  }

  int register_for_result(const Value& value) {
    for (const ValueId id : value.operands) {
      if (id != no_value && registers_.is_expendable(id)) return registers_.holding(id);
    }
    return registers_.vacate();
  }

  /// Returns the register of the result, if there is one.
  int write(const Value& value) {
    using enum Primitive;
    const ValueId first = value.operands[0];
    switch (value.primitive) {
      case input: {
        const int reg = registers_.vacate();
        imul(rax, stride_, static_cast<int>(value.index));
        vmovupd(vector(reg), ptr[inputs_ + rax]);
        return reg;
      }
      case output:
        imul(rax, stride_, static_cast<int>(value.index));
        vmovupd(ptr[outputs_ + rax], in_register(first));
        return Registers::none;
      case guard: write_guard(in_register(first)); return Registers::none;
      case call: return write_call(value);
      case blend: return write_select(value);
      case mul_add:
      case mul_sub:
      case neg_mul_add: return write_fused(value);
      case whole:
      case root: return write_unary(value);
      default: return write_binary(value);
    }
  }

  void write_guard(const Ymm& mask) {
    if (is_wide()) {
      vpmovq2m(k1, mask);
      kortestb(k1, k1);
    } else {
      vtestpd(mask, mask);
    }
    jnz(end_, T_NEAR);
  }

  int write_call(const Value& value) {
    const std::size_t count = arity(static_cast<Op>(value.index));
    for (std::uint32_t k = 0; k < count; ++k) vmovapd(scratch(k), in_register(value.operands[k]));
    registers_.vacate_all();
    mov(edi, value.index);
    lea(rsi, scratch(0));
    mov(rax, reinterpret_cast<std::uintptr_t>(target_.call));
    call(rax);
    locate_far_slots();
    const int reg = registers_.vacate();
    vmovapd(vector(reg), scratch(0));
    return reg;
  }

  int write_unary(const Value& value) {
    const Ymm from = in_register(value.operands[0]);
    const int reg = register_for_result(value);
    const auto mode = static_cast<std::uint8_t>(value.index);
    if (value.primitive == Primitive::root) {
      vsqrtpd(vector(reg), from);
    } else {
      is_wide() ? vrndscalepd(vector(reg), from, mode) : vroundpd(vector(reg), from, mode);
    }
    return reg;
  }

  int write_binary(const Value& value) {
    using enum Primitive;
    auto [a, b, unused] = value.operands;
    if (value.primitive < sub && suits_memory_better(a, b)) std::swap(a, b);
    const Ymm left = in_register(a);
    const int reg = register_for_result(value);
    const Ymm to = vector(reg);
    with(b, [&](const Operand& right) {
      switch (value.primitive) {
        case add: vaddpd(to, left, right); break;
        case sub: vsubpd(to, left, right); break;
        case mul: vmulpd(to, left, right); break;
        case divide: vdivpd(to, left, right); break;
        case bit_and: vandpd(to, left, right); break;
        case bit_or: vorpd(to, left, right); break;
        case bit_xor: vxorpd(to, left, right); break;
        default: write_compare(to, left, right, static_cast<std::uint8_t>(value.index));
      }
    });
    return reg;
  }

  void write_compare(const Ymm& to, const Ymm& left, const Operand& right, std::uint8_t predicate) {
    if (is_wide()) {
      vcmppd(k1, left, right, predicate);
      vpmovm2q(to, k1);
    } else {
      vcmppd(to, left, right, predicate);
    }
  }

  /// The three operands of an instruction that overwrites its first, and which of the value's
  /// operands each one is.
  struct Overwriting {
    int reg;
    std::array<std::size_t, 3> roles;
  };

  Overwriting arrange(const Value& value) {
    const auto& ids = value.operands;
    const auto cost = [&](std::size_t k) {
      if (registers_.is_expendable(ids[k])) return std::int64_t{-1} << 40;
      const bool is_loaded = registers_.holding(ids[k]) != Registers::none;
      return is_loaded ? 0 : -static_cast<std::int64_t>(registers_.next_use(ids[k]));
    };
    std::array<std::size_t, 3> roles{2, 0, 1};
    std::iter_swap(roles.begin(), std::ranges::min_element(roles, {}, cost));
    if (suits_memory_better(ids[roles[1]], ids[roles[2]])) std::swap(roles[1], roles[2]);
    in_register(ids[roles[1]]);
    if (registers_.is_expendable(ids[roles[0]])) return {registers_.holding(ids[roles[0]]), roles};
    const int reg = registers_.vacate();
    copy(reg, ids[roles[0]]);
    return {reg, roles};
  }

  int write_fused(const Value& value) {
    using Emit = void (CodeGenerator::*)(const Xbyak::Xmm&, const Xbyak::Xmm&, const Operand&);
    // By primitive, and then by where the addend stands.
    static constexpr std::array<std::array<Emit, 3>, 3> forms{
        {{&X86Code::vfmadd231pd, &X86Code::vfmadd132pd, &X86Code::vfmadd213pd},
         {&X86Code::vfmsub231pd, &X86Code::vfmsub132pd, &X86Code::vfmsub213pd},
         {&X86Code::vfnmadd231pd, &X86Code::vfnmadd132pd, &X86Code::vfnmadd213pd}}};
    const Overwriting at = arrange(value);
    const Emit emit =
        forms[static_cast<int>(value.primitive) - static_cast<int>(Primitive::mul_add)]
             [std::ranges::find(at.roles, 2) - at.roles.begin()];
    with(value.operands[at.roles[2]], [&](const Operand& last) {
      (this->*emit)(vector(at.reg), in_register(value.operands[at.roles[1]]), last);
    });
    return at.reg;
  }

  int write_select(const Value& value) {
    if (!is_wide()) {
      const Ymm mask = in_register(value.operands[0]);
      const Ymm no = in_register(value.operands[2]);
      const int reg = register_for_result(value);
      with(value.operands[1], [&](const Operand& yes) { vblendvpd(vector(reg), no, yes, mask); });
      return reg;
    }
    const Overwriting at = arrange(value);
    std::array<unsigned, 3> table{};  // Each operand's column of the truth table.
    table[at.roles[0]] = 0xF0;
    table[at.roles[1]] = 0xCC;
    table[at.roles[2]] = 0xAA;
    with(value.operands[at.roles[2]], [&](const Operand& last) {
      vpternlogq(vector(at.reg), in_register(value.operands[at.roles[1]]), last,
                 (table[0] & table[1]) | (~table[0] & table[2]));
    });
    return at.reg;
  }

  const Xbyak::Reg64 far_slots_ = r10;
  // Calls keep the rest.
  const Xbyak::Reg64 inputs_ = r12;
  const Xbyak::Reg64 outputs_ = r13;
  const Xbyak::Reg64 stride_ = r14;
  const Xbyak::Reg64 columns_ = r15;
  const Xbyak::Reg64 slots_ = rbx;
  const Xbyak::Reg64 pool_ = rbp;
  Xbyak::Label end_;
  Trace trace_;
  Target target_;
  Registers registers_;
  std::vector<double> constants_;
  std::uint32_t pool_position_ = 0;  // In bytes.
};

}  // namespace

std::unique_ptr<MachineCode> MachineCode::compile(const Tape& tape, Target target) try {
  if (target.lanes < 4) return nullptr;
  Trace traced = trace(tape);
  const std::vector<ValueId> order = schedule(traced, target.lanes == 8 ? 64 : 16);
  const auto calls = std::ranges::count(traced.values, Primitive::call, &Value::primitive);
  return std::make_unique<X86Code>(
      std::move(traced), order, target,
      order.size() * most_bytes_for_a_value + (calls + 1) * most_bytes_for_a_call);
} catch (const Xbyak::Error& error) {
  if (error != Xbyak::ERR_CANT_PROTECT && error != Xbyak::ERR_CANT_ALLOC) throw;
  return nullptr;
}

}  // namespace gavel::native
