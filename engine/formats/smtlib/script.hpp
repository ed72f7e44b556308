#pragma once

#include <memory>

#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel::smtlib {

/// Reads an SMT-LIB 2 script. Throws `InputError` and `OutOfTime`.
[[nodiscard]] Model read_script(const std::shared_ptr<const Source>& source,
                                const Deadline& deadline);

}  // namespace gavel::smtlib
