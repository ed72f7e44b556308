#pragma once

#include "gavel/point.hpp"
#include "model/model.hpp"
#include "support/source.hpp"

namespace gavel {

/// Reads `{"x": 1}`, or the point of a whole result, as the nearest doubles. Throws `InputError`.
[[nodiscard]] Point read_point_file(const Source& source, const Model& model);

}  // namespace gavel
