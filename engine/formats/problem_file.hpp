#pragma once

#include <memory>

#include "model/model.hpp"
#include "support/deadline.hpp"
#include "support/source.hpp"

namespace gavel {

/// Reads a JSON problem file. Throws `InputError` and `OutOfTime`.
[[nodiscard]] Model read_problem_file(const std::shared_ptr<const Source>& source,
                                      const Structure& structure, const Deadline& deadline);

/// A problem file with the same meaning. Arrays are written out, and structural parameters go in
/// as their values.
[[nodiscard]] std::string write_problem_file(const Model& model);

}  // namespace gavel
