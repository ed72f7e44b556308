#include "proof/journal.hpp"

#include <bit>
#include <utility>

namespace gavel {
namespace {

using certificate::Fate;

void put_whole(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
}

std::uint64_t changed_bits(double value, double reference) {
  return std::bit_cast<std::uint64_t>(value) ^ std::bit_cast<std::uint64_t>(reference);
}

void put_real(std::string& bytes, double value, double reference) {
  const std::uint64_t bits = changed_bits(value, reference);
  put_whole(bytes, std::countr_zero(bits));
  if (bits != 0) put_whole(bytes, bits >> std::countr_zero(bits) >> 1);
}

}  // namespace

void Journal::open(std::uint64_t first_number) {
  first_number_ = next_number_ = last_recorded_ = first_number;
}

void Journal::put_hints(const BoundProgram& program, const BoxBatch& batch, std::size_t column) {
  for (std::size_t output = 0, next = 0; output < program.output_count; ++output) {
    const double hint = batch.at(program.hint_field(output), column);
    if (hint == 0) continue;
    put_whole(records_, 2 * (output - next) + (hint > 0 ? 2 : 1));
    if (hint > 0) put_real(records_, hint, 1);
    next = output + 1;
  }
  put_whole(records_, 0);
}

void Journal::record(const BoundProgram& program, Box given, const BoxBatch& batch,
                     std::size_t column, Fate fate, BoxStack& stack) {
  ++count_;
  const auto number = static_cast<std::uint64_t>(given[program.number_field()]);
  const std::uint64_t last = std::exchange(last_recorded_, number);
  const std::uint64_t step = number >= last ? 2 * (number - last) : 2 * (last - number) - 1;
  const double bound = batch.at(program.bound_field(), column);
  const bool has_bound =
      program.has_objective && fate != Fate::excluded && bound > given[program.bound_field()];
  put_whole(records_, step << certificate::step_shift |
                          (has_bound ? certificate::has_bound_flag : 0) |
                          static_cast<std::uint64_t>(fate));
  put_hints(program, batch, column);
  if (fate == Fate::excluded) return;
  if (has_bound) put_real(records_, bound, 0);

  for (std::size_t end = 0, next = 0; end < 2 * program.variables; ++end) {
    if (changed_bits(batch.at(end, column), given[end]) == 0) continue;
    put_whole(records_, 1 + end - next);
    put_real(records_, batch.at(end, column), given[end]);
    next = end + 1;
  }
  put_whole(records_, 0);
  if (fate == Fate::kept) return;

  const auto variable = static_cast<std::size_t>(batch.verdict(column));
  const std::size_t lower_half = stack.size() - 2;
  put_whole(records_, variable);
  put_real(records_, stack[lower_half][program.variables + variable], stack[lower_half][variable]);
  for (const std::size_t half : {lower_half, lower_half + 1}) {
    stack.set(half, program.number_field(), static_cast<double>(next_number_++));
  }
}

std::string Journal::close() {
  std::string chunk;
  if (count_ == 0) return chunk;
  put_whole(chunk, std::exchange(count_, 0));
  put_whole(chunk, first_number_);
  chunk += records_;
  records_.clear();
  return chunk;
}

std::string first_box_record(const BoundProgram& program, Box box) {
  std::string bytes;
  for (const double end : box.first(2 * program.variables)) put_real(bytes, end, 0);
  return bytes;
}

}  // namespace gavel
