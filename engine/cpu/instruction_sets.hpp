#pragma once

#include <vector>

#include "cpu/lane_kernels.hpp"

namespace gavel {

namespace avx512 {
extern const LaneKernels kernels;
}
namespace avx2 {
extern const LaneKernels kernels;
}
namespace baseline {
extern const LaneKernels kernels;
}

/// The kernels that this processor can run, the fastest first.
[[nodiscard]] std::vector<const LaneKernels*> supported_lane_kernels();

}  // namespace gavel
