#pragma once

#include "model/model.hpp"
#include "report/page.hpp"

namespace gavel::report {

/// Draws the plane through `point` along the two variables that hem it in most. It draws nothing
/// if no variable can move.
void add_slice(Page& page, const Model& model, const Point& point, bool is_solution);

}  // namespace gavel::report
