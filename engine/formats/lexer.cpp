#include "formats/lexer.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "support/text.hpp"

namespace gavel {
namespace {

using enum TokenKind;

/// Longer spellings come first. The others are what people paste from papers and notebooks.
constexpr auto symbols = std::to_array<std::pair<std::string_view, TokenKind>>({
    {"**", power},     {"*", times},       {"(", open},          {")", close},
    {"+", plus},       {"-", minus},       {"^", power},         {"/", divide},
    {",", comma},      {"<=", less_equal}, {"<", less},          {">=", greater_equal},
    {">", greater},    {"==", equal},      {"!=", not_equal},    {"−", minus},
    {"–", minus},      {"×", times},       {"·", times},         {"⋅", times},
    {"÷", divide},     {"≤", less_equal},  {"≥", greater_equal}, {"≠", not_equal},
    {"[", open_index}, {"]", close_index}, {"..", up_to},
});

std::size_t space_length(std::string_view text) {
  if (is_ascii(text[0])) return is_ascii_space(text[0]) ? 1 : 0;
  const Character character = first_character(text);
  return is_blank(character.code) ? character.bytes : 0;
}

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    if (const char c = text[length]; is_ascii(c)) {
      if (!is_ascii_letter(c) && c != '_' && !(length > 0 && is_digit(c))) break;
      ++length;
      continue;
    }
    const Character character = first_character(text.substr(length));
    if (!suits_name(character.code, length == 0)) break;
    length += character.bytes;
  }
  return length;
}

/// Whether it is like "[1,-2]", just as a reader would name an element.
bool is_plain_index(std::string_view text) {
  for (char mark = '['; text.starts_with(mark); mark = ',') {
    int index = 0;
    std::from_chars(text.data() + 1, text.data() + text.size(), index);
    const std::string digits = std::to_string(index);
    if (!text.substr(1).starts_with(digits)) return false;
    text.remove_prefix(1 + digits.size());
    if (text == "]") return true;
  }
  return false;
}

std::string advice_on(std::string_view text) {
  switch (text[0]) {
    case '=':
      return text.starts_with("=<") || text.starts_with("=>") ? "write <= or >="
                                                              : "write == to compare";
    case '&': return "write 'and'";
    case '|': return "write 'or', or abs(...) for a magnitude";
    case '%': return "write mod(a, b)";
    case '`': return "close the name with another `";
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
  if (const std::size_t length = decimal_length(rest); length > 0) {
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
  if (const std::size_t last = rest.find('`', 1);
      rest[0] == '`' && last != std::string_view::npos) {
    return {name, offset, rest.substr(0, last + 1)};
  }
  throw ExpressionError({offset, first_character(rest).bytes}, unexpected_character(rest),
                        advice_on(rest));
}

bool is_reserved(std::string_view word) {
  return word == "pi" || word == "inf" || word == "and" || word == "or";
}

std::string spelling_of(std::string_view name) {
  const std::size_t length = name_length(name);
  const bool is_plain = length > 0 && !is_reserved(name.substr(0, length)) &&
                        (length == name.size() || is_plain_index(name.substr(length)));
  return is_plain ? std::string(name) : fmt::format("`{}`", name);
}

}  // namespace gavel
