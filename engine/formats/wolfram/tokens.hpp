#pragma once

#include "formats/wolfram/terms.hpp"
#include "support/text.hpp"

namespace gavel::wolfram {

// clang-format off
enum class Mark : std::uint8_t {
  end, new_line, atom, blank, slot, open, open_list, negation,
  close, close_list, open_call, close_call, open_part, close_part, comma,
  sequence, set, set_delayed, add_to, subtract_from, times_by,
  postfix, function, replace, rule, rule_delayed, alternatives,
  implies, either, both, element,
  less, less_equal, greater, greater_equal, equal, unequal,
  span, plus, minus, times, divide, dot, power, apply, map, map_apply, prefix, test,
};
// clang-format on

struct Token {
  Mark mark = Mark::end;
  Place place;
  TermId term = no_term;  ///< Of an atom, a pattern or a slot.
};

/// Everything here throws `InputError`.
class Tokens {
 public:
  explicit Tokens(Terms& terms)
      : terms_(&terms), text_(terms.source().text()), offset_(terms.source().start()) {
    if (text_.substr(offset_).starts_with("#!")) {
      offset_ = std::min(text_.find_first_of("\r\n"), text_.size());
    }
  }

  /// Inside brackets the end of a line is a mere blank.
  Token next(bool is_bracketed);
  /// Takes a `[` that comes at once.
  bool take_bracket();

 private:
  [[nodiscard]] char at(std::size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }
  [[nodiscard]] Place since(std::size_t start) const;
  void skip_comment();
  bool take_digits(std::string& digits);
  Token read_number();
  TermId read_symbol();
  Token read_symbol_or_pattern();
  Token read_string();
  Token read_slot();
  Token read_operator();
  Token read_wide_operator(Character character);

  Terms* terms_;
  std::string_view text_;
  std::size_t offset_;
};

}  // namespace gavel::wolfram
