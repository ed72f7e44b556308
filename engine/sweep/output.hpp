#pragma once

#include "gavel/sweep.hpp"

namespace gavel {

/// Throws `InputError` if a file of that name holds anything else.
void save_csv(const Sweep& sweep, const std::filesystem::path& path);

}  // namespace gavel
