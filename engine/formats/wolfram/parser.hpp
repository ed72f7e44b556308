#pragma once

#include "formats/wolfram/tokens.hpp"

namespace gavel::wolfram {

/// Reads statements, with the language's own precedences. Throws `InputError` and `OutOfTime`.
class Parser {
 public:
  explicit Parser(Terms& terms) : terms_(&terms), tokens_(terms), token_(tokens_.next(false)) {}

  /// `no_term` at the end of the script.
  TermId next_statement();

 private:
  Token advance();
  [[nodiscard]] bool starts_operand() const;
  [[nodiscard]] int precedence() const;
  [[nodiscard]] Place since(std::uint32_t start) const { return {start, end_ - start}; }
  TermId read(int least_precedence);
  TermId read_operand();
  TermId read_rest(TermId left, std::uint32_t start);
  TermId read_series(Head head, TermId first, std::uint32_t start);
  TermId read_comparisons(TermId first, std::uint32_t start);
  TermId read_statements(TermId first, std::uint32_t start);
  TermId read_call(TermId head, std::uint32_t start);
  void read_items(Mark closing);
  void expect_closing(Mark closing, Place opening);
  TermId finish_call(TermId head, std::size_t first, std::uint32_t start);
  void rename_locals(std::span<TermId> arguments);
  [[noreturn]] void fail_on_token(std::string_view wanted) const;

  Terms* terms_;
  Tokens tokens_;
  Token token_;
  std::uint32_t end_ = 0;  // Of the token before.
  int brackets_ = 0;
  TermList stack_;  // The arguments of the calls that are open.
};

}  // namespace gavel::wolfram
