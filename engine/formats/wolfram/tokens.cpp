#include "formats/wolfram/tokens.hpp"

#include <fmt/format.h>

#include <array>

#include "formats/wolfram/characters.hpp"

namespace gavel::wolfram {
namespace {

using enum Mark;

/// `end` stands for an operator that is not supported, lest it be read as two that are.
// clang-format off
constexpr auto long_operators = std::to_array<std::pair<std::string_view, Mark>>({
    {"===", end}, {"=!=", end}, {"//.", end}, {"//@", end}, {"|->", end}, {"<->", end}, {"^:=", end},
    {"@@@", map_apply}, {"<=", less_equal}, {">=", greater_equal}, {"==", equal}, {"!=", unequal},
    {"&&", both}, {"||", either}, {"->", rule}, {":>", rule_delayed}, {":=", set_delayed},
    {"//", postfix}, {"/.", replace}, {"/@", map}, {"@@", apply}, {";;", span},
    {"/;", end}, {"/:", end}, {"/*", end}, {"/=", end}, {"*=", times_by}, {"+=", add_to},
    {"-=", subtract_from},
    {"^=", end}, {"^^", end}, {"++", end}, {"--", end}, {"**", end}, {"<<", end}, {">>", end},
    {"<>", end}, {"<|", end}, {"@*", end}, {"..", end}, {"::", end}, {"=<", end}, {"=>", end}});

constexpr auto wide_operators = std::to_array<std::pair<char32_t, Mark>>({
    {U'≤', less_equal}, {U'⩽', less_equal}, {U'≥', greater_equal}, {U'⩾', greater_equal},
    {U'≠', unequal}, {U'\uF431', equal}, {U'⩵', equal}, {U'∈', element}, {U'∧', both}, {U'∨', either},
    {U'¬', negation}, {U'\uF523', implies}, {U'\uF522', rule}, {U'→', rule}, {U'\uF51F', rule_delayed},
    {U'×', times}, {U'÷', divide}, {U'−', minus}, {U'–', minus}, {U'〚', open_part},
    {U'⟦', open_part}, {U'〛', close_part}, {U'⟧', close_part}});

constexpr auto short_operators = [] {
  std::array<Mark, 128> table{};
  for (const auto& [c, mark] : std::initializer_list<std::pair<char, Mark>>{
           {'(', open}, {')', close}, {'{', open_list}, {'}', close_list}, {'[', open_call},
           {']', close_call}, {',', comma}, {';', sequence}, {'=', set}, {'&', function},
           {'|', alternatives}, {'!', negation}, {'<', less}, {'>', greater}, {'+', plus},
           {'-', minus}, {'*', times}, {'/', divide}, {'.', dot}, {'^', power}, {'@', prefix},
           {'?', test}}) {
    table[c] = mark;
  }
  return table;
}();
// clang-format on

bool is_plain_letter(char c) { return is_ascii_letter(c) || c == '$'; }

/// A pasted superscript would pass for a part of a name.
bool is_raised(char32_t code) {
  return code == U'¹' || code == U'²' || code == U'³' || (code >= U'⁰' && code <= U'⁹');
}

Head constant_for(char32_t code) {
  switch (code) {
    case U'°': return Head::Degree;
    case U'∞': return Head::Infinity;
    case U'ⅇ':
    case U'\uF74D': return Head::E;
    case U'ⅈ':
    case U'\uF74E': return Head::I;
    default: return Head::other;
  }
}

bool is_space(Character character) {
  if (!character.valid) return false;
  return character.code < 0x80 ? is_ascii_space(static_cast<char>(character.code))
                               : is_blank(character.code);
}

}  // namespace

Place Tokens::since(std::size_t start) const {
  return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(offset_ - start)};
}

bool Tokens::take_bracket() {
  if (at(offset_) != '[') return false;
  ++offset_;
  return true;
}

Token Tokens::next(bool is_bracketed) {
  while (offset_ < text_.size()) {
    const char c = text_[offset_];
    if (c == ' ') {
      ++offset_;
      continue;
    }
    if (is_plain_letter(c) || c == '_') return read_symbol_or_pattern();
    if (is_digit(c) || (c == '.' && is_digit(at(offset_ + 1)))) return read_number();
    if (c == '(' && at(offset_ + 1) == '*') {
      skip_comment();
      continue;
    }
    if (c > ' ' && is_ascii(c) && c != '\\') return read_operator();
    if (const std::size_t length = continuation_length(text_.substr(offset_)); length > 0) {
      offset_ += length;
      continue;
    }
    const Character character = first_written_character(text_.substr(offset_));
    if (!is_space(character)) return read_wide_operator(character);
    offset_ += character.bytes;
    if (!is_bracketed && (character.code == '\n' || character.code == '\r')) {
      return {new_line, since(offset_ - character.bytes)};
    }
  }
  return {end, since(offset_)};
}

void Tokens::skip_comment() {
  const std::size_t start = offset_;
  std::size_t depth = 0;
  do {
    if (offset_ >= text_.size()) {
      terms_->source().fail({start, 2}, "a comment that is never closed", "add its *)");
    }
    const std::string_view pair = text_.substr(offset_, 2);
    if (pair == "(*") ++depth;
    if (pair == "*)") --depth;
    offset_ += pair == "(*" || pair == "*)" ? 2 : 1;
  } while (depth > 0);
}

/// A long number may be broken across lines anywhere.
bool Tokens::take_digits(std::string& digits) {
  const std::size_t before = digits.size();
  while (true) {
    const std::size_t start = offset_;
    while (is_digit(at(offset_))) ++offset_;
    digits += text_.substr(start, offset_ - start);
    const std::size_t length = at(offset_) == '\\' ? continuation_length(text_.substr(offset_)) : 0;
    if (length == 0) return digits.size() > before;
    offset_ += length;
  }
}

Token Tokens::read_number() {
  const std::size_t start = offset_;
  std::string digits;
  const auto take = [&](char c, std::string& into) {
    if (at(offset_) != c) return false;
    into += text_[offset_++];
    return true;
  };
  take_digits(digits);
  if (take('.', digits)) take_digits(digits);
  if (std::string precision; take('`', precision)) {
    take('`', precision);
    take_digits(precision);
    if (take('.', precision)) take_digits(precision);
  }
  if (at(offset_) == '*' && at(offset_ + 1) == '^') {
    offset_ += 2;
    digits += 'e';
    if (!take('-', digits)) take('+', digits);
    if (!take_digits(digits)) {
      terms_->fail(since(start), "*^ needs a whole number", "write it like 1.5*^-4");
    }
  }
  const Place place = since(start);
  if ((at(offset_) | 0x20) == 'e' && decimal_length(text_.substr(start)) > place.length &&
      (at(offset_) == 'e' || is_digit(at(offset_ + 1)))) {
    terms_->fail(place, "Wolfram Language would read this e as a name",
                 "write it like 1.5*^-4, or put a space before the e");
  }
  return {atom, place, terms_->decimal(digits, place)};
}

/// `no_term` if there is none here.
TermId Tokens::read_symbol() {
  const std::size_t start = offset_;
  while (is_plain_letter(at(offset_)) || (offset_ > start && is_digit(at(offset_)))) ++offset_;
  if (is_ascii(at(offset_)) && at(offset_) != '\\') {
    return offset_ == start ? no_term
                            : terms_->symbol(text_.substr(start, offset_ - start), since(start));
  }
  std::string name(text_.substr(start, offset_ - start));
  while (offset_ < text_.size()) {
    if (const std::size_t length = continuation_length(text_.substr(offset_)); length > 0) {
      offset_ += length;
      continue;
    }
    const Character character = first_written_character(text_.substr(offset_));
    const bool suits = suits_name(character.code, name.empty()) || character.code == '$';
    if (!character.valid || !suits || is_raised(character.code) ||
        constant_for(character.code) != Head::other) {
      break;
    }
    name += to_utf8(character.code);
    offset_ += character.bytes;
  }
  return name.empty() ? no_term : terms_->symbol(name == "π" ? "Pi" : name, since(start));
}

/// `x_` is Pattern[x, Null], and `x_Integer` is Pattern[x, Integer].
Token Tokens::read_symbol_or_pattern() {
  const std::size_t start = offset_;
  const TermId symbol = read_symbol();
  if (at(offset_) != '_' && symbol != no_term) return {atom, since(start), symbol};
  if (at(offset_) != '_' || at(offset_ + 1) == '_' || at(offset_ + 1) == '.' ||
      is_digit(at(offset_ + 1))) {
    terms_->source().fail_on_character(
        offset_, "write x[1] or Subscript[x, 1] for an index, and x_ for a pattern");
  }
  ++offset_;
  const TermId head = read_symbol();
  const auto or_null = [](TermId term) { return term == no_term ? term_of(Head::Null) : term; };
  return {blank, since(start),
          terms_->call(Head::Pattern, {or_null(symbol), or_null(head)}, since(start))};
}

Token Tokens::read_string() {
  const std::size_t start = offset_++;
  while (at(offset_) != '"') {
    if (offset_ >= text_.size()) {
      terms_->source().fail({start, 1}, "a string that is never closed", "add its \"");
    }
    offset_ += text_[offset_] == '\\' ? 2 : 1;
  }
  ++offset_;
  return {atom, since(start), terms_->atom(Kind::string, 0, since(start))};
}

Token Tokens::read_slot() {
  const std::size_t start = offset_++;
  std::string digits;
  if (!take_digits(digits)) digits = '1';
  if (at(offset_) == '#' || is_plain_letter(at(offset_))) {
    terms_->fail(since(start), "this kind of slot is not supported", "write #, #1, #2 and so on");
  }
  const Place place = since(start);
  const TermId number = terms_->decimal(digits, place);
  return {slot, place, terms_->call(Head::Slot, {number}, place)};
}

Token Tokens::read_operator() {
  const std::size_t start = offset_;
  const char c = text_[start];
  if (c == '"') return read_string();
  if (c == '#') return read_slot();
  Mark mark = short_operators.at(c);
  std::size_t length = 1;
  const char second = at(start + 1);
  const bool is_bracket = mark >= open && mark <= comma && mark != negation;
  if (!is_bracket && second > ' ' && !is_plain_letter(second) && !is_digit(second)) {
    for (const auto& [spelling, meaning] : long_operators) {
      if (spelling[0] != c || !text_.substr(start).starts_with(spelling)) continue;
      if (spelling == "/." && is_digit(at(start + 2))) break;  // As in x/.5
      std::tie(mark, length) = std::pair(meaning, spelling.size());
      break;
    }
  }
  offset_ += length;
  if (mark != end) return {mark, since(start)};
  terms_->fail(
      since(start),
      fmt::format("the operator '{}' is not supported", printable(text_.substr(start, length))),
      c == '\'' ? "work the derivative out first" : "write it another way");
}

Token Tokens::read_wide_operator(Character character) {
  const std::size_t start = offset_;
  if (text_[start] == '\\' && !character.valid) {
    const std::string_view rest = text_.substr(start, 32);
    const bool is_named = rest.starts_with("\\[");
    offset_ += is_named ? std::min(rest.find(']'), rest.size() - 1) + 1 : 1;
    terms_->fail(
        since(start),
        fmt::format("'{}' is not supported", printable(text_.substr(start, offset_ - start))),
        is_named ? "use another letter or operator"
                 : "convert the cell to InputForm, and copy it as plain text");
  }
  const Head constant = constant_for(character.code);
  if (constant == Head::other && suits_name(character.code, true)) return read_symbol_or_pattern();
  offset_ += character.bytes;
  if (constant != Head::other) {
    return {atom, since(start), terms_->symbol(name_of(constant), since(start))};
  }
  for (const auto& [code, mark] : wide_operators) {
    if (code == character.code) return {mark, since(start)};
  }
  terms_->source().fail_on_character(start, is_raised(character.code)
                                                ? "write ^ for a power"
                                                : "retype it as an operator, a number or a name");
}

}  // namespace gavel::wolfram
