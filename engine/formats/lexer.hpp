#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "support/source.hpp"

namespace gavel {

/// A fault at a place in an expression's own text. The reader of the file turns it into an error.
struct ExpressionError : std::exception {
  ExpressionError(Span at, std::string why, std::string advice)
      : where(at), cause(std::move(why)), hint(std::move(advice)) {}

  Span where;
  std::string cause;
  std::string hint;
};

// clang-format off
enum class TokenKind : std::uint8_t {
  end, number, name, open, close, comma,
  either, both,
  less, less_equal, greater, greater_equal, equal, not_equal,
  plus, minus, times, divide, power,
};
// clang-format on

struct Token {
  TokenKind kind = TokenKind::end;
  std::size_t offset = 0;
  std::string_view text;

  [[nodiscard]] Span span() const { return {offset, text.size()}; }
};

/// The first token at or after `offset`. Throws `ExpressionError`.
[[nodiscard]] Token next_token(std::string_view text, std::size_t offset);

/// Whether `text` is a letter or underscore of any script, followed by those, digits and marks.
[[nodiscard]] bool is_name(std::string_view text);

}  // namespace gavel
