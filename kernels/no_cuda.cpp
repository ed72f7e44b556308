#include "gavel/error.hpp"
#include "kernels/device.hpp"

namespace gavel {

std::unique_ptr<Device> open_cuda_device() {
  throw BackendError("this build has no GPU support: install the CUDA Toolkit and build again");
}

}  // namespace gavel
