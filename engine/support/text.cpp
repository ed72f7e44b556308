#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace gavel {
namespace {

std::u32string lowered(std::string_view text) {
  constexpr std::size_t longest_compared = 64;
  std::u32string result;
  while (!text.empty() && result.size() < longest_compared) {
    const Character character = first_character(text);
    result += static_cast<char32_t>(utf8proc_tolower(static_cast<int>(character.code)));
    text.remove_prefix(character.bytes);
  }
  return result;
}

/// Edits between two words, where swapping neighbours is one edit.
std::size_t edit_distance(const std::u32string& a, const std::u32string& b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (bytes <= 0) return {};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(bytes), true};
}

bool suits_name(char32_t code, bool is_first) {
  const auto category = utf8proc_category(static_cast<int>(code));
  return category >= UTF8PROC_CATEGORY_LU &&
         category <= (is_first ? UTF8PROC_CATEGORY_LO : UTF8PROC_CATEGORY_NO);
}

bool is_blank(char32_t code) {
  return utf8proc_category(static_cast<int>(code)) == UTF8PROC_CATEGORY_ZS;
}

std::size_t decimal_length(std::string_view text) {
  const auto at = [&](std::size_t k) { return k < text.size() ? text[k] : '\0'; };
  const auto past_digits = [&](std::size_t k) {
    while (is_digit(at(k))) ++k;
    return k;
  };
  if (!is_digit(at(0)) && !(at(0) == '.' && is_digit(at(1)))) return 0;
  std::size_t length = past_digits(0);
  if (at(length) == '.' && at(length + 1) != '.') length = past_digits(length + 1);
  if (at(length) != 'e' && at(length) != 'E') return length;
  const std::size_t digits = length + (at(length + 1) == '+' || at(length + 1) == '-' ? 2 : 1);
  return is_digit(at(digits)) ? past_digits(digits) : length;
}

std::string to_utf8(char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.data(), bytes.data() + utf8proc_encode_char(static_cast<int>(code), bytes.data())};
}

std::string unexpected_character(std::string_view text) {
  const Character character = first_character(text);
  return fmt::format("unexpected character '{}' (U+{:04X})",
                     printable(text.substr(0, character.bytes)),
                     static_cast<unsigned>(character.code));
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += utf8proc_charwidth(static_cast<int>(character.code));
    text.remove_prefix(character.bytes);
  }
  return width;
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string result;
  for (std::size_t count = 0; !text.empty(); ++count) {
    if (count == limit) return result + "...";
    if (text[0] >= ' ' && text[0] <= '~') {
      result += text[0];
      text.remove_prefix(1);
      continue;
    }
    const Character character = first_character(text);
    const auto category = utf8proc_category(static_cast<int>(character.code));
    if (character.code == '\t' || character.code == '\n' || character.code == '\r') {
      result += ' ';
    } else if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF) {
      result += "\uFFFD";
    } else {
      result += text.substr(0, character.bytes);
    }
    text.remove_prefix(character.bytes);
  }
  return result;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates,
                       bool always) {
  const std::u32string wanted = lowered(word);
  std::pair<std::size_t, std::string_view> best{std::numeric_limits<std::size_t>::max(), {}};
  for (const std::string_view candidate : candidates) {
    best = std::min(best, {edit_distance(wanted, lowered(candidate)), candidate});
  }
  const bool near = best.first <= (wanted.size() + 1) / 3;
  if (candidates.empty() || !(near || always)) return {};
  return fmt::format("did you mean '{}'?", printable(best.second));
}

}  // namespace gavel
