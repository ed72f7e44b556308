#include "formats/ampl/stream.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "gavel/error.hpp"
#include "support/text.hpp"

namespace gavel::ampl {
namespace {

constexpr long largest_count = 1L << 31;
constexpr std::string_view cut_short = "the file ends too early";

bool is_space(char c) { return c == ' ' || c == '\t'; }
bool ends_line(char c) { return c == '\n' || c == '\r' || c == '#'; }

}  // namespace

Stream::Stream(const Source& source)
    : source_(&source), text_(source.text()), offset_(source.start()) {
  read_header();
}

void Stream::fail(std::string_view cause, std::string_view hint) const {
  if (is_binary_) {
    throw InputError(
        fmt::format("{}: error: {}, at byte {}: {}", source_->name(), cause, last_, hint));
  }
  if (last_ < text_.size()) source_->require_utf8_at(last_);
  source_->fail({last_, offset_ - last_}, cause, hint);
}

std::vector<long> Stream::read_header_line(std::size_t fewest) {
  std::vector<long> numbers;
  while (true) {
    while (offset_ < text_.size() && is_space(text_[offset_])) ++offset_;
    if (numbers.size() >= fewest && (offset_ == text_.size() || ends_line(text_[offset_]))) break;
    numbers.push_back(index(largest_count, "a count"));
  }
  end_line();
  numbers.resize(8);
  return numbers;
}

void Stream::read_header() {
  const char form = letter();
  if (form != 'g' && form != 'b') {
    fail("this is not an .nl file", "one starts with g, or b if it is binary");
  }
  const long options =
      offset_ < text_.size() && is_digit(text_[offset_]) ? index(10, "a count") : 0;
  for (long k = 0; k < options; ++k) header_.options.push_back(integer());
  offset_ = std::min(text_.find_first_of("\r\n", offset_), text_.size());
  end_line();

  Header& h = header_;
  std::vector<long> line = read_header_line(3);
  std::tie(h.variables, h.constraints, h.objectives, h.logical_constraints) =
      std::tie(line[0], line[1], line[2], line[5]);
  read_header_line(2);
  read_header_line(2);
  line = read_header_line(3);
  std::tie(h.nlvc, h.nlvo, h.nlvb) = std::tie(line[0], line[1], line[2]);
  const long arithmetic = read_header_line(2)[2];
  if (form == 'b' && arithmetic > 2) {
    fail("the file's numbers are not IEEE doubles", "write it as text");
  }
  line = read_header_line(5);
  std::tie(h.nbv, h.niv, h.nlvbi, h.nlvci, h.nlvoi) =
      std::tie(line[0], line[1], line[2], line[3], line[4]);
  line = read_header_line(2);
  std::tie(h.jacobian_entries, h.gradient_entries) = std::tie(line[0], line[1]);
  read_header_line(2);
  line = read_header_line(5);
  h.defined_variables = std::accumulate(line.begin(), line.end(), 0L);
  is_binary_ = form == 'b';
  is_big_endian_ = arithmetic == 2;
}

bool Stream::at_end() {
  while (!is_binary_ && offset_ < text_.size() && is_ascii_space(text_[offset_])) ++offset_;
  return offset_ == text_.size();
}

char Stream::letter() {
  const bool is_over = at_end();
  last_ = offset_;
  if (is_over) fail(cut_short);
  return text_[offset_++];
}

std::string_view Stream::word() {
  while (offset_ < text_.size() && is_space(text_[offset_])) ++offset_;
  last_ = offset_;
  while (offset_ < text_.size() && !is_space(text_[offset_]) && !ends_line(text_[offset_])) {
    ++offset_;
  }
  if (last_ == text_.size()) fail(cut_short);
  return text_.substr(last_, offset_ - last_);
}

std::uint64_t Stream::bytes(std::size_t count) {
  last_ = offset_;
  if (text_.size() - offset_ < count) fail(cut_short);
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const auto byte = static_cast<unsigned char>(text_[offset_++]);
    value |= std::uint64_t{byte} << 8 * (is_big_endian_ ? count - 1 - k : k);
  }
  return value;
}

long Stream::integer(std::size_t bytes) {
  if (is_binary_) {
    const std::uint64_t bits = this->bytes(bytes);
    return bytes == 2 ? static_cast<std::int16_t>(bits) : static_cast<std::int32_t>(bits);
  }
  const std::string_view digits = word();
  long value = 0;
  const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), value);
  if (fault != std::errc{} || end != digits.end()) fail("expected a whole number");
  return value;
}

long Stream::index(long limit, std::string_view what) {
  const long value = integer();
  if (value < 0 || value >= limit) fail(fmt::format("{} is out of range for {}", value, what));
  return value;
}

long Stream::count() { return index(std::ssize(text_) - static_cast<long>(offset_), "a count"); }

NodeId Stream::real(foreign::Builder& builder, int infinite) {
  double value = undefined;
  if (is_binary_) {
    value = std::bit_cast<double>(bytes(sizeof value));
    if (std::isfinite(value)) return builder.graph().constant(value);
  } else {
    const std::string_view text = word();
    const std::string_view digits =
        text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    if (!digits.empty() && decimal_length(digits) == digits.size()) {
      return builder.decimal(text, {last_, text.size()});
    }
    if (digits == "inf" || digits == "Inf" || digits == "Infinity") {
      value = text.starts_with('-') ? -infinity : infinity;
    }
  }
  if (!(value * infinite > 0)) {
    fail("expected a finite number", "write decimals with a point, like 1.5");
  }
  return no_node;
}

void Stream::skip_real() {
  is_binary_ ? static_cast<void>(bytes(sizeof(double))) : static_cast<void>(word());
}

std::string_view Stream::name() {
  if (!is_binary_) return word();
  const auto length = static_cast<std::size_t>(count());
  if (text_.size() - offset_ < length) fail(cut_short);
  return text_.substr(std::exchange(offset_, offset_ + length), length);
}

void Stream::end_line() {
  if (is_binary_) return;
  if (offset_ < text_.size() && text_[offset_] == '\n') {
    ++offset_;
    return;
  }
  while (offset_ < text_.size() && is_space(text_[offset_])) ++offset_;
  if (offset_ < text_.size() && !ends_line(text_[offset_])) {
    word();
    fail("expected the end of the line");
  }
  while (offset_ < text_.size() && text_[offset_] != '\n' && text_[offset_] != '\r') ++offset_;
  if (text_.substr(offset_).starts_with("\r\n")) ++offset_;
  offset_ = std::min(offset_ + 1, text_.size());
}

}  // namespace gavel::ampl
