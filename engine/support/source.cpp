#include "support/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "gavel/error.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

constexpr std::size_t excerpt_before = 60;
constexpr std::size_t excerpt_after = 40;

void check_size(std::string_view name, std::uintmax_t bytes) {
  if (bytes <= max_file_bytes) return;
  throw InputError(fmt::format("{}: error: the file is larger than the limit of {} MiB", name,
                               max_file_bytes >> 20));
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::ptrdiff_t line_after(std::string_view head) {
  return 1 + std::max(std::ranges::count(head, '\n'), std::ranges::count(head, '\r'));
}

std::string_view last_line_of(std::string_view head) {
  const std::string_view line = head.substr(head.find_last_of("\r\n") + 1);
  return line.substr(line.starts_with("\uFEFF") ? 3 : 0);
}

std::string shown_name(std::string_view name) { return printable(name, 4096); }

}  // namespace

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {
  check_size(shown_name(name_), text_.size());
}

Source Source::read(const std::filesystem::path& path) {
  const bool piped = path == "-";
  const std::string name = piped ? "<stdin>" : shown_name(path.string());
  const auto unreadable = [&] {
    return InputError(fmt::format("{}: error: cannot read the file: {}", name,
                                  std::generic_category().message(errno)));
  };
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> opened(
      piped ? nullptr : std::fopen(path.c_str(), "rb"), close);
  std::FILE* const file = piped ? stdin : opened.get();
  if (file == nullptr) throw unreadable();

  std::string text;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) {
    check_size(name, size);
    text.reserve(size);
  }
  std::array<char, 1 << 14> block{};
  while (std::feof(file) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
    if (std::ferror(file) != 0) throw unreadable();
    check_size(name, text.size());
  }
  return {name, std::move(text)};
}

std::string Source::name() const { return shown_name(name_); }

std::string Source::place(std::size_t offset) const {
  const std::string_view head = text().substr(0, offset);
  return fmt::format("{}:{}:{}", name(), line_after(head),
                     1 + std::ranges::count_if(last_line_of(head), starts_character));
}

void Source::require_utf8_at(std::size_t offset) const {
  if (text_[offset] != '\0' && first_character(text().substr(offset)).valid) return;
  fail_on_encoding(offset);
}

void Source::fail_on_encoding(std::size_t offset) const {
  fail({offset, 1}, "the file is not UTF-8 text",
       "save it as UTF-8, not as UTF-16 or a Windows code page");
}

void Source::fail_on_character(std::size_t offset, std::string_view hint) const {
  require_utf8_at(offset);
  fail({offset, first_character(text().substr(offset)).bytes},
       unexpected_character(text().substr(offset)), hint);
}

void Source::fail(Span where, std::string_view cause, std::string_view hint) const {
  const std::string_view head = text().substr(0, where.offset);
  std::string_view after = text().substr(head.size());
  after = after.substr(0, after.find_first_of("\r\n"));
  std::string_view before = last_line_of(head);

  std::string lead;
  if (before.size() > excerpt_before) {
    lead = "...";
    before.remove_prefix(before.size() - excerpt_before);
    while (!before.empty() && !starts_character(before.front())) before.remove_prefix(1);
  }
  lead += printable(before, excerpt_before);
  const std::size_t marked = display_width(printable(after.substr(0, where.length), excerpt_after));
  const std::string number = std::to_string(line_after(head));
  throw InputError(fmt::format(
      "{}: error: {}\n {} | {}{}\n {:{}} | {}{:~<{}} {}", place(where.offset), cause, number, lead,
      printable(after, excerpt_after), "", number.size(), std::string(display_width(lead), ' '),
      "^", std::max<std::size_t>(marked, 1), hint));
}

}  // namespace gavel
