// Compiled once for each instruction set, with GAVEL_LANES as its name.

#include "cpu/instruction_sets.hpp"
#include "cpu/lane_philox.hpp"
#include "cpu/pack.hpp"

namespace gavel::GAVEL_LANES {

/// Eight packs keep two multiply-add units busy, and leave half of AVX2's registers free.
constexpr LaneKernels kernels = LaneLoops<Pack, 8, LanePhilox>::table(GAVEL_LANES_NAME);

}  // namespace gavel::GAVEL_LANES
