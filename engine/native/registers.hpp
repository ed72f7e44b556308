#pragma once

#include <functional>
#include <span>
#include <vector>

#include "native/trace.hpp"

namespace gavel::native {

/// Tracks where each value of a scheduled trace is. When the registers are full, the value that
/// is wanted last gives way.
class Registers {
 public:
  static constexpr int none = -1;
  using Spill = std::function<void(int reg, std::uint32_t slot)>;

  Registers(const Trace& trace, std::span<const ValueId> order, int count, Spill spill);

  /// Starts on the next value of the order. Its operands keep their registers until `finish`.
  void begin();
  /// Releases the operands that have no further use, and says where the value is.
  void finish(int result);

  [[nodiscard]] int holding(ValueId id) const { return places_[id].reg; }
  [[nodiscard]] std::uint32_t slot_of(ValueId id) const { return places_[id].slot; }
  /// The position in the order at which an operand is next wanted, after this one.
  [[nodiscard]] std::uint32_t next_use(ValueId id) const { return places_[id].next_use; }
  [[nodiscard]] bool dies(ValueId id) const { return next_use(id) == never; }
  /// Whether the operand's register may be overwritten at no loss.
  [[nodiscard]] bool is_expendable(ValueId id) const;
  [[nodiscard]] std::size_t slots() const { return slots_; }

  /// A register that holds nothing.
  [[nodiscard]] int vacate();
  /// The same, for an operand that is about to be loaded.
  [[nodiscard]] int vacate_for(ValueId id);
  void vacate_all();

 private:
  static constexpr std::uint32_t never = ~std::uint32_t{0};

  struct Whereabouts {
    int reg = none;
    std::uint32_t slot = never;
    std::uint32_t next_use = never;
  };

  [[nodiscard]] bool is_in_memory(ValueId id) const;
  void evict(int reg);
  void release(int reg);

  const Trace& trace_;
  std::span<const ValueId> order_;
  Spill spill_;
  std::vector<Whereabouts> places_;
  std::vector<std::array<std::uint32_t, 3>> later_uses_;  // By position, then by operand.
  std::vector<ValueId> tenants_;
  std::uint64_t vacant_;
  std::uint64_t pinned_ = 0;
  std::vector<std::uint32_t> vacant_slots_;
  std::size_t slots_ = 0;
  std::size_t position_ = 0;
};

}  // namespace gavel::native
