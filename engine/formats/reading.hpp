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

struct Setting {
  std::string name;
  std::string value;  ///< A constant expression.
};

/// Gives parameters new values, in order. A structural one has the model read again. Throws
/// `InputError`.
void set_parameters(Model& model, std::span<const Setting> settings);

}  // namespace gavel
