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

/// The columns that `text` takes on a terminal.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// At most `limit` characters of a user's text, with nothing in them that a terminal would obey.
[[nodiscard]] std::string printable(std::string_view text, std::size_t limit = 40);

/// "did you mean 'x'?" for the candidate nearest to `word`; empty if none is near, unless `always`.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> candidates,
                                     bool always = false);

}  // namespace gavel
