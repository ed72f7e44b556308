#include "cpu/instruction_sets.hpp"

namespace gavel {

std::vector<const LaneKernels*> supported_lane_kernels() {
  std::vector<const LaneKernels*> supported;
#ifdef __x86_64__
  // Highway's own detection is in its shared library, which takes milliseconds to load.
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                          __builtin_cpu_supports("avx512cd") &&
                          __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (has_avx512) supported.push_back(&avx512::kernels);
  if (has_avx2) supported.push_back(&avx2::kernels);
#endif
  supported.push_back(&baseline::kernels);
  return supported;
}

}  // namespace gavel
