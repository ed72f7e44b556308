#include "checker/tree.hpp"

#include <bit>
#include <cmath>

#include "checker/statement.hpp"
#include "formats/certificate.hpp"

namespace gavel::checker {
namespace {

using certificate::Fate;

constexpr std::size_t most_open_bytes = std::size_t{2} << 30;
constexpr std::size_t bytes_to_list_a_box = 64;

void require_sound(bool holds) {
  if (!holds) throw Rejection("the certificate's tree is damaged");
}

/// A lower end of +inf would stand for no real number, and yet not cross the upper end.
bool has_proper_ends(const Box& box) {
  const std::size_t count = box.size() / 2;
  for (std::size_t k = 0; k < count; ++k) {
    if (!(box[k] < infinity && box[count + k] > -infinity)) return false;
  }
  return true;
}

}  // namespace

std::pair<Box, Box> halves_of(const Box& box, std::size_t variable, double at, bool integer) {
  const std::size_t upper = box.size() / 2 + variable;
  std::pair halves{box, box};
  if (integer) at = std::floor(at);
  halves.first[upper] = at;
  halves.second[variable] = integer && std::abs(at) < 0x1p53 && at < box[upper] ? at + 1 : at;
  return halves;
}

Tree::Tree(std::streambuf& file, std::uint64_t bytes, std::span<const Variable> variables,
           std::size_t outputs, double bound)
    : file_(&file), bytes_left_(bytes), variables_(variables), outputs_(outputs), bound_(bound) {}

std::uint64_t Tree::read_whole() {
  std::uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    require_sound(shift < 64 && bytes_left_-- > 0);
    const int byte = file_->sbumpc();
    if (byte < 0) throw Rejection("the certificate is cut short");
    value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

double Tree::read_real(double reference) {
  const std::uint64_t zeros = read_whole();
  if (zeros >= 64) return reference;
  const std::uint64_t changed = (2 * read_whole() + 1) << zeros;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(reference) ^ changed);
}

Box Tree::read_first_box() {
  Box box(2 * variables_.size());
  for (double& end : box) end = read_real(0);
  require_sound(has_proper_ends(box));
  for (std::size_t k = 0; k < variables_.size(); ++k) {
    if (box[k] > box[variables_.size() + k]) return {};
  }
  open_.emplace(0, box);
  unsettled_ = 1;
  return box;
}

std::vector<Hint> Tree::read_hints() {
  std::vector<Hint> hints;
  for (std::uint64_t code = read_whole(), next = 0; code != 0; code = read_whole()) {
    require_sound((code - 1) / 2 < outputs_ - next);
    next += (code + 1) / 2;
    hints.push_back({next - 1, code % 2 == 0 ? read_real(1) : 0});
  }
  return hints;
}

Box Tree::read_kept(Box box) {
  const std::size_t ends = 2 * variables_.size();
  for (std::uint64_t step = read_whole(), next = 0; step != 0; step = read_whole()) {
    require_sound(step <= ends - next);
    next += step;
    const double end = read_real(box.empty() ? 0 : box[next - 1]);
    if (!box.empty()) box[next - 1] = end;
  }
  require_sound(has_proper_ends(box));
  return box;
}

void Tree::read_split(const Box& box, bool is_settled) {
  const std::uint64_t variable = read_whole();
  require_sound(variable < variables_.size());
  const double at = read_real(is_settled ? 0 : box[variable]);
  std::pair<Box, Box> halves;
  if (!is_settled) {
    require_sound(std::isfinite(at) && box[variable] <= at &&
                  at <= box[variables_.size() + variable]);
    halves = halves_of(box, variable, at, variables_[variable].integer);
    unsettled_ += 2;
  }
  require_sound(open_.emplace(next_number_++, std::move(halves.first)).second);
  require_sound(open_.emplace(next_number_++, std::move(halves.second)).second);
  if (open_.size() * bytes_to_list_a_box + unsettled_ * 2 * variables_.size() * sizeof(double) >
      most_open_bytes) {
    throw Rejection("the certificate has too many boxes open at once");
  }
}

std::optional<Duty> Tree::read_record() {
  const std::uint64_t head = read_whole();
  const std::uint64_t step = head >> certificate::step_shift;
  last_number_ += step % 2 == 0 ? step / 2 : ~(step / 2);
  const auto fate = static_cast<Fate>(head & certificate::fate_mask);
  auto entry = open_.extract(last_number_);
  require_sound(!entry.empty() && fate <= Fate::split);
  ++boxes_;
  Duty duty{std::move(entry.mapped()), {}, read_hints()};
  if (!duty.box.empty()) --unsettled_;
  if (fate != Fate::excluded) {
    const bool is_leaf = (head & certificate::has_bound_flag) != 0 && read_real(0) >= bound_;
    const Box kept = read_kept(duty.box);
    if (fate == Fate::split) read_split(kept, is_leaf || duty.box.empty());
    if (fate == Fate::split && !is_leaf) duty.kept = kept;
    if (is_leaf) duty.hints.insert(duty.hints.begin(), Hint{});  // The cost alone may give it.
  }
  return duty.box == duty.kept ? std::nullopt : std::optional(std::move(duty));
}

std::optional<Duty> Tree::next() {
  while (records_left_ > 0 || bytes_left_ > 0) {
    if (records_left_ == 0) {
      records_left_ = read_whole();
      next_number_ = last_number_ = read_whole();
      require_sound(records_left_ > 0);
    }
    --records_left_;
    if (std::optional<Duty> duty = read_record()) return duty;
  }
  if (unsettled_ > 0) throw Rejection("the certificate leaves part of the bounds unaccounted for");
  return std::nullopt;
}

}  // namespace gavel::checker
