#pragma once

#include <cstdint>
#include <string_view>

#include "support/source.hpp"

namespace gavel::smtlib {

enum class Kind : std::uint8_t { end, open, close, number, symbol, keyword, string, mark };

struct Token {
  [[nodiscard]] bool is(std::string_view word) const {
    return kind == Kind::symbol && text == word;
  }

  Kind kind = Kind::end;
  std::string_view text;  ///< A quoted symbol has lost its bars.
  Span where;
};

/// Everything here throws `InputError`.
class Tokens {
 public:
  explicit Tokens(const Source& source)
      : offset(source.start()), source_(&source), text_(source.text()) {}

  Token next();
  [[nodiscard]] Token peek() const { return Tokens(*this).next(); }
  /// `what` names it for the message.
  Token expect(Kind kind, std::string_view what);
  /// Passes the bracket that closes the one that is open.
  void skip_to_close();

  [[noreturn]] void fail_at(const Token& token, std::string_view wanted) const;
  [[noreturn]] void refuse(const Token& token, std::string_view hint) const;

  std::size_t offset;

 private:
  void skip_blanks();
  Token read_word();
  Token read_quoted(char quote);

  const Source* source_;
  std::string_view text_;
};

}  // namespace gavel::smtlib
