#pragma once

#include <string_view>

#include "gavel/result.hpp"

namespace gavel {

/// Reads back what `to_json` wrote. The constraints come without their excerpts.
[[nodiscard]] Result result_from_json(std::string_view text);

}  // namespace gavel
