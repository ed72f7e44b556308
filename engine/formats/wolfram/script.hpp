#pragma once

#include <memory>

#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel::wolfram {

/// Runs a Wolfram Language script as far as its call of a solver. Throws `InputError` and
/// `OutOfTime`.
[[nodiscard]] Model read_script(const std::shared_ptr<const Source>& source,
                                const Structure& structure, const Deadline& deadline);

}  // namespace gavel::wolfram
