#pragma once

#include <string>

#include "gavel/point.hpp"
#include "model/model.hpp"

namespace gavel::wolfram {

/// A point of the model, in its order, as a list of rules with exact values.
[[nodiscard]] std::string write_rules(const Model& model, const Point& point);

}  // namespace gavel::wolfram
