#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gavel {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
  bool valid = false;
};

/// The UTF-8 character that starts `text`, which is not empty.
[[nodiscard]] Character first_character(std::string_view text);

[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
[[nodiscard]] inline bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
[[nodiscard]] inline bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
/// A letter of any script or, unless it is to come first, a digit or a mark.
[[nodiscard]] bool suits_name(char32_t code, bool is_first);
/// A blank of any width, such as a no-break space.
[[nodiscard]] bool is_blank(char32_t code);
/// The length of the unsigned decimal, such as "1.5e-3", that starts `text`; or zero.
[[nodiscard]] std::size_t decimal_length(std::string_view text);
[[nodiscard]] std::string to_utf8(char32_t code);

/// The cause of an error at the character that starts `text`.
[[nodiscard]] std::string unexpected_character(std::string_view text);

/// The columns that `text` takes on a terminal.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// At most `limit` characters of a user's text, with nothing in them that a terminal would obey.
[[nodiscard]] std::string printable(std::string_view text, std::size_t limit = 40);

/// "did you mean 'x'?" for the candidate nearest to `word`; empty if none is near, unless `always`.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> candidates,
                                     bool always = false);

}  // namespace gavel
