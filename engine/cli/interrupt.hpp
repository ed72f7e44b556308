#pragma once

#include <stop_token>

namespace gavel::cli {

/// A token that the first Ctrl-C or SIGTERM stops; a second one ends the process.
/// Call it before any other thread starts.
[[nodiscard]] std::stop_token stop_on_interrupt();

}  // namespace gavel::cli
