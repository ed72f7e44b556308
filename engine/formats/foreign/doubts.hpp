#pragma once

#include <cstdint>

#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel::foreign {

/// What a language makes of `1/0` and `sqrt(-1)`.
enum class Outside : std::uint8_t {
  error,        ///< The point is no solution, as in a problem file.
  unspecified,  ///< They have values, which may be any.
  complex,      ///< They are not real, but what is made from them may be.
};

/// Gives each constraint, and the objective, a doubt that holds at least where it is undefined for
/// us and may have a real value in the source. A doubt that is there already stays.
void add_doubts(Model& model, Outside outside, const Deadline& deadline);

}  // namespace gavel::foreign
