#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/device.hpp"

namespace gavel {

template <class T>
class DeviceArray {
 public:
  DeviceArray(Device& device, std::size_t count)
      : memory_(device.allocate(std::max<std::size_t>(count, 1) * sizeof(T))) {}
  DeviceArray(Device& device, const std::vector<T>& values) : DeviceArray(device, values.size()) {
    if (!values.empty()) device.upload(get(), values.data(), values.size() * sizeof(T));
  }

  [[nodiscard]] T* get() const { return static_cast<T*>(memory_.get()); }

 private:
  std::shared_ptr<void> memory_;
};

}  // namespace gavel
