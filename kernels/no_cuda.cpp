#include "gavel/error.hpp"
#include "kernels/device.hpp"

namespace gavel {

int count_cuda_devices() { return open_cuda_device() ? 1 : 0; }

std::unique_ptr<Device> open_cuda_device(int /*number*/) {
  throw BackendError("this build has no GPU support: install the CUDA Toolkit and build again");
}

}  // namespace gavel
