#pragma once

#include "gavel/problem.hpp"
#include "model/model.hpp"
#include "support/deadline.hpp"
#include "support/source.hpp"

namespace gavel {

/// These throw `InputError` and `OutOfTime`.
[[nodiscard]] Model read_model(const std::filesystem::path& path, Format format,
                               const Deadline& deadline);
[[nodiscard]] Model read_model(Source source, Format format, const Deadline& deadline = {});

/// Gives a parameter the value of a constant expression. A structural one has the model read again.
/// Throws `InputError`.
void set_parameter(Model& model, std::string_view name, std::string_view value);

}  // namespace gavel
