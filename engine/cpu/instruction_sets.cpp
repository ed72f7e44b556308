#include "cpu/instruction_sets.hpp"

#include <hwy/targets.h>

namespace gavel {

std::vector<const LaneKernels*> supported_lane_kernels() {
  std::vector<const LaneKernels*> supported;
#if HWY_ARCH_X86_64
  const auto targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) supported.push_back(&avx512::kernels);
  if ((targets & HWY_AVX2) != 0) supported.push_back(&avx2::kernels);
#endif
  supported.push_back(&baseline::kernels);
  return supported;
}

}  // namespace gavel
