#pragma once

#include <stop_token>
#include <string>

namespace gavel {

struct Tape;

/// From the user's cache or else from NVRTC, once the run has shown that it is not a brief one.
/// Throws `BackendError`, as it does at a stop request.
[[nodiscard]] std::string cubin_for(const Tape& tape, int architecture,
                                    const std::stop_token& stop);

}  // namespace gavel
