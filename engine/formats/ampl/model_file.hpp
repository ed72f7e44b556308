#pragma once

#include <filesystem>
#include <memory>

#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel::ampl {

/// Reads an .nl file, in text or binary, with the names in any .col and .row files beside `path`.
/// The variables keep their order. Throws `InputError` and `OutOfTime`.
[[nodiscard]] Model read_model_file(const std::shared_ptr<const Source>& source,
                                    const std::filesystem::path& path, const Deadline& deadline);

}  // namespace gavel::ampl
