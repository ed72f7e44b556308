#pragma once

#include <memory>

#include "cpu/lane_kernels.hpp"
#include "proof/bounder.hpp"
#include "proof/relaxation.hpp"

namespace gavel {

/// Bounds one box to a lane, on each of `workers` threads. The relaxation must outlast it.
[[nodiscard]] std::unique_ptr<Bounder> make_host_bounder(const Relaxation& relaxation,
                                                         const LaneKernels& kernels,
                                                         std::size_t workers);

}  // namespace gavel
