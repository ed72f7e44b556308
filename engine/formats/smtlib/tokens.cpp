#include "formats/smtlib/tokens.hpp"

#include <fmt/format.h>

#include <array>

#include "support/text.hpp"

namespace gavel::smtlib {
namespace {

constexpr std::string_view pasted_minus = "−";

constexpr auto in_words = [] {
  std::array<bool, 256> table{};
  for (char c = '!'; c <= '~'; ++c) table[c] = true;
  for (const char c : std::string_view("()|\";[],\\`'{}")) table[c] = false;
  return table;
}();

}  // namespace

void Tokens::skip_blanks() {
  while (offset < text_.size()) {
    const char c = text_[offset];
    if (is_ascii_space(c)) {
      ++offset;
    } else if (c == ';') {
      offset = std::min(text_.find_first_of("\r\n", offset), text_.size());
    } else if (!is_ascii(c) && is_blank(first_character(text_.substr(offset)).code)) {
      offset += first_character(text_.substr(offset)).bytes;
    } else {
      return;
    }
  }
}

Token Tokens::next() {
  skip_blanks();
  if (offset == text_.size()) return {Kind::end, {}, {offset, 0}};
  const auto single = [&](Kind kind) {
    return Token{kind, text_.substr(offset, 1), {offset++, 1}};
  };
  switch (text_[offset]) {
    case '(': return single(Kind::open);
    case ')': return single(Kind::close);
    case '[':
    case ']':
    case ',': return single(Kind::mark);
    case '|':
    case '"': return read_quoted(text_[offset]);
    default: return read_word();
  }
}

Token Tokens::read_quoted(char quote) {
  const std::size_t start = offset;
  const std::size_t last = text_.find(quote, start + 1);
  if (last == std::string_view::npos) {
    source_->fail({start, 1}, fmt::format("a {} that is never closed", quote), "add the other one");
  }
  offset = last + 1;
  return {quote == '|' ? Kind::symbol : Kind::string,
          text_.substr(start + 1, last - start - 1),
          {start, offset - start}};
}

Token Tokens::read_word() {
  const std::size_t start = offset;
  while (offset < text_.size()) {
    if (in_words[static_cast<unsigned char>(text_[offset])]) {
      ++offset;
      continue;
    }
    if (is_ascii(text_[offset])) break;
    const Character character = first_character(text_.substr(offset));
    if (!character.valid || is_blank(character.code)) break;
    offset += character.bytes;
  }
  if (offset == start) {
    source_->fail_on_character(start, "remove it, or put the name between | bars");
  }
  const std::string_view word = text_.substr(start, offset - start);
  Token token{word[0] == ':' ? Kind::keyword : Kind::symbol, word, {start, word.size()}};
  // dReal's numbers may have a sign and an exponent.
  std::string_view digits = word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0);
  if (word.starts_with(pasted_minus)) digits = word.substr(pasted_minus.size());
  const std::size_t length = decimal_length(digits);
  if (length > 0 && length == digits.size()) token.kind = Kind::number;
  return token;
}

Token Tokens::expect(Kind kind, std::string_view what) {
  const Token token = next();
  if (token.kind != kind) fail_at(token, what);
  return token;
}

void Tokens::skip_to_close() {
  for (std::size_t depth = 1; depth > 0;) {
    const Token token = next();
    if (token.kind == Kind::end) fail_at(token, "a ')'");
    if (token.kind == Kind::open) ++depth;
    if (token.kind == Kind::close) --depth;
  }
}

void Tokens::fail_at(const Token& token, std::string_view wanted) const {
  if (token.kind == Kind::end) {
    source_->fail(token.where, fmt::format("expected {} but found the end", wanted),
                  "the file is cut off, or a bracket is missing");
  }
  source_->fail(token.where,
                fmt::format("expected {} but found '{}'", wanted, printable(token.text)),
                token.text == "," ? "write decimals with a point" : "check the brackets near here");
}

void Tokens::refuse(const Token& token, std::string_view hint) const {
  source_->fail(token.where, fmt::format("'{}' is not supported", printable(token.text)), hint);
}

}  // namespace gavel::smtlib
