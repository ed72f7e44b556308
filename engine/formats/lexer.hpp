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
  end, number, name, open, close, open_index, close_index, comma, up_to,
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
  /// A name without its backticks, if it has any.
  [[nodiscard]] std::string_view word() const {
    return text.starts_with('`') ? text.substr(1, text.size() - 2) : text;
  }
};

/// The first token at or after `offset`. Throws `ExpressionError`.
[[nodiscard]] Token next_token(std::string_view text, std::size_t offset);

[[nodiscard]] bool is_reserved(std::string_view word);

/// How an expression refers to something called `name`: in backticks, unless it is a plain name or
/// an element such as `x[1,2]`.
[[nodiscard]] std::string spelling_of(std::string_view name);

}  // namespace gavel
