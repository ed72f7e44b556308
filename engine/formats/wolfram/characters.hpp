#pragma once

#include <string_view>

#include "support/text.hpp"

namespace gavel::wolfram {

/// The character that starts `text`, which is not empty. It may be written as `\[Theta]` or
/// `\:03b8`. An escape that is not known is not valid.
[[nodiscard]] Character first_written_character(std::string_view text);

/// The length of a backslash that ends its line, with the blanks after it; or zero.
[[nodiscard]] std::size_t continuation_length(std::string_view text);

}  // namespace gavel::wolfram
