#include "formats/lexer.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>

#include "support/text.hpp"

namespace gavel {
namespace {

using enum TokenKind;

/// Longer spellings come first. The others are what people paste from papers and notebooks.
constexpr auto symbols = std::to_array<std::pair<std::string_view, TokenKind>>({
    {"**", power},  {"*", times},       {"(", open},          {")", close},
    {"+", plus},    {"-", minus},       {"^", power},         {"/", divide},
    {",", comma},   {"<=", less_equal}, {"<", less},          {">=", greater_equal},
    {">", greater}, {"==", equal},      {"!=", not_equal},    {"−", minus},
    {"–", minus},   {"×", times},       {"·", times},         {"⋅", times},
    {"÷", divide},  {"≤", less_equal},  {"≥", greater_equal}, {"≠", not_equal},
});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

utf8proc_category_t category_of(Character character) {
  return utf8proc_category(static_cast<int>(character.code));
}

std::size_t space_length(std::string_view text) {
  if (is_ascii(text[0])) return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r') ? 1 : 0;
  const Character character = first_character(text);
  return category_of(character) == UTF8PROC_CATEGORY_ZS ? character.bytes : 0;
}

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    if (const char c = text[length]; is_ascii(c)) {
      const bool letter = ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
      if (!letter && !(length > 0 && is_digit(c))) break;
      ++length;
      continue;
    }
    const Character character = first_character(text.substr(length));
    const auto last_allowed = length == 0 ? UTF8PROC_CATEGORY_LO : UTF8PROC_CATEGORY_NO;
    const auto category = category_of(character);
    if (category < UTF8PROC_CATEGORY_LU || category > last_allowed) break;
    length += character.bytes;
  }
  return length;
}

std::size_t number_length(std::string_view text) {
  const auto at = [&](std::size_t k) { return k < text.size() ? text[k] : '\0'; };
  const auto past_digits = [&](std::size_t k) {
    while (is_digit(at(k))) ++k;
    return k;
  };
  if (!is_digit(at(0)) && !(at(0) == '.' && is_digit(at(1)))) return 0;
  std::size_t length = past_digits(0);
  if (at(length) == '.') length = past_digits(length + 1);
  if (at(length) != 'e' && at(length) != 'E') return length;
  const std::size_t digits = length + (at(length + 1) == '+' || at(length + 1) == '-' ? 2 : 1);
  return is_digit(at(digits)) ? past_digits(digits) : length;
}

std::string advice_on(std::string_view text) {
  switch (text[0]) {
    case '=':
      return text.starts_with("=<") || text.starts_with("=>") ? "write <= or >="
                                                              : "write == to compare";
    case '&': return "write 'and'";
    case '|': return "write 'or', or abs(...) for a magnitude";
    case '%': return "write mod(a, b)";
    case '[':
    case ']':
    case '{':
    case '}': return "use round brackets, as in sin(x)";
    default: return "remove it, or retype it as an operator, a number or a name";
  }
}

}  // namespace

Token next_token(std::string_view text, std::size_t offset) {
  while (offset < text.size()) {
    const std::size_t space = space_length(text.substr(offset));
    if (space == 0) break;
    offset += space;
  }
  const std::string_view rest = text.substr(offset);
  if (rest.empty()) return {end, offset, rest};
  if (const std::size_t length = number_length(rest); length > 0) {
    return {number, offset, rest.substr(0, length)};
  }
  if (const std::string_view word = rest.substr(0, name_length(rest)); !word.empty()) {
    if (word == "and") return {both, offset, word};
    return {word == "or" ? either : name, offset, word};
  }
  for (const auto& [spelling, kind] : symbols) {
    if (rest[0] == spelling[0] && rest.starts_with(spelling)) {
      return {kind, offset, rest.substr(0, spelling.size())};
    }
  }
  const Character character = first_character(rest);
  throw ExpressionError({offset, character.bytes},
                        fmt::format("unexpected character '{}' (U+{:04X})",
                                    printable(rest.substr(0, character.bytes)),
                                    static_cast<unsigned>(character.code)),
                        advice_on(rest));
}

bool is_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

}  // namespace gavel
