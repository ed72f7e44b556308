#pragma once

#include <span>
#include <string>

#include "model/model.hpp"
#include "numeric/interval.hpp"

namespace gavel {

/// The model with some parameters as further variables, and no objective. No bound may use them.
/// Each ranges over a little more than its interval, which may be of rounded values. One whose
/// interval is empty stays as it is.
[[nodiscard]] Model lifted(const Model& model, std::span<const std::string> parameters,
                           std::span<const Interval> ranges);

}  // namespace gavel
