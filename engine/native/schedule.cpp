#include <algorithm>

#include "native/trace.hpp"

namespace gavel::native {
namespace {

constexpr std::uint8_t values_in_a_cycle = 2;

std::uint32_t latency_of(Primitive primitive) {
  switch (primitive) {
    case Primitive::constant: return 0;
    case Primitive::mul: return 3;
    case Primitive::mul_add:
    case Primitive::mul_sub:
    case Primitive::neg_mul_add: return 4;
    case Primitive::compare: return 6;
    case Primitive::divide:
    case Primitive::root: return 16;
    default: return 2;
  }
}

std::vector<ValueId> needed_values(const Trace& trace) {
  std::vector<bool> needed(trace.values.size());
  std::vector<ValueId> order;
  for (auto id = static_cast<ValueId>(needed.size()); id-- > 0;) {
    const auto& [primitive, index, operands] = trace.values[id];
    if (!needed[id] && primitive != Primitive::output && primitive != Primitive::guard) continue;
    if (primitive != Primitive::constant) order.push_back(id);
    for (const ValueId operand : operands) {
      if (operand != no_value) needed[operand] = true;
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

std::vector<ValueId> schedule(const Trace& trace, std::uint32_t reach) {
  std::vector<ValueId> order = needed_values(trace);
  std::vector<std::uint32_t> starts(trace.values.size());
  std::vector<std::uint8_t> started;  // By cycle.
  std::uint32_t last = reach;
  for (const ValueId id : order) {
    std::uint32_t cycle = last - reach;
    for (const ValueId operand : trace.values[id].operands) {
      if (operand == no_value) break;
      cycle = std::max(cycle, starts[operand] + latency_of(trace.values[operand].primitive));
    }
    while (cycle < started.size() && started[cycle] == values_in_a_cycle) ++cycle;
    if (cycle >= started.size()) started.resize(cycle + 1);
    ++started[cycle];
    starts[id] = cycle;
    last = std::max(last, cycle);
  }
  std::ranges::stable_sort(order, {}, [&](ValueId id) { return starts[id]; });
  return order;
}

}  // namespace gavel::native
