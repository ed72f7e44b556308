#include "native/registers.hpp"

#include <bit>
#include <utility>

namespace gavel::native {
namespace {

std::uint64_t bit(int reg) { return std::uint64_t{1} << reg; }

}  // namespace

Registers::Registers(const Trace& trace, std::span<const ValueId> order, int count, Spill spill)
    : trace_(trace),
      order_(order),
      spill_(std::move(spill)),
      places_(trace.values.size()),
      later_uses_(order.size()),
      tenants_(count, no_value),
      vacant_(bit(count) - 1) {
  for (auto position = static_cast<std::uint32_t>(order.size()); position-- > 0;) {
    const auto& operands = trace.values[order[position]].operands;
    for (std::size_t k = 0; k < 3 && operands[k] != no_value; ++k) {
      later_uses_[position][k] = next_use(operands[k]);
    }
    for (const ValueId id : operands) {
      if (id != no_value) places_[id].next_use = position;
    }
  }
}

void Registers::begin() {
  const auto& operands = trace_.values[order_[position_]].operands;
  for (std::size_t k = 0; k < 3 && operands[k] != no_value; ++k) {
    places_[operands[k]].next_use = later_uses_[position_][k];
    if (holding(operands[k]) != none) pinned_ |= bit(holding(operands[k]));
  }
}

void Registers::finish(int result) {
  const ValueId id = order_[position_++];
  for (const ValueId operand : trace_.values[id].operands) {
    if (operand == no_value || !dies(operand)) continue;
    if (holding(operand) != none) release(holding(operand));
    const std::uint32_t slot = std::exchange(places_[operand].slot, never);
    if (slot != never) vacant_slots_.push_back(slot);
  }
  pinned_ = 0;
  if (result == none) return;
  release(result);
  vacant_ &= ~bit(result);
  tenants_[result] = id;
  places_[id].reg = result;
}

bool Registers::is_in_memory(ValueId id) const {
  return slot_of(id) != never || trace_.values[id].primitive == Primitive::constant;
}

bool Registers::is_expendable(ValueId id) const { return holding(id) != none && dies(id); }

int Registers::vacate() {
  if (vacant_ == 0) {
    int victim = none;
    std::uint64_t furthest = 0;
    for (int reg = 0; std::cmp_less(reg, tenants_.size()); ++reg) {
      if ((pinned_ & bit(reg)) != 0) continue;
      // A value that memory already has costs no store.
      const ValueId id = tenants_[reg];
      const std::uint64_t distance = (next_use(id) - position_) * (is_in_memory(id) ? 3 : 1);
      if (distance > furthest) {
        furthest = distance;
        victim = reg;
      }
    }
    evict(victim);
  }
  const int reg = std::countr_zero(vacant_);
  vacant_ &= ~bit(reg);
  pinned_ |= bit(reg);
  return reg;
}

int Registers::vacate_for(ValueId id) {
  const int reg = vacate();
  tenants_[reg] = id;
  return places_[id].reg = reg;
}

void Registers::vacate_all() {
  for (int reg = 0; std::cmp_less(reg, tenants_.size()); ++reg) {
    if (tenants_[reg] != no_value) evict(reg);
  }
}

void Registers::evict(int reg) {
  const ValueId id = tenants_[reg];
  if (!dies(id) && !is_in_memory(id)) {
    if (vacant_slots_.empty()) vacant_slots_.push_back(slots_++);
    places_[id].slot = vacant_slots_.back();
    vacant_slots_.pop_back();
    spill_(reg, slot_of(id));
  }
  release(reg);
}

void Registers::release(int reg) {
  const ValueId id = std::exchange(tenants_[reg], no_value);
  if (id != no_value) places_[id].reg = none;
  vacant_ |= bit(reg);
}

}  // namespace gavel::native
