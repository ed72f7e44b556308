#pragma once

#include <memory>

#include "kernels/device.hpp"
#include "proof/bounder.hpp"
#include "proof/relaxation.hpp"

namespace gavel {

/// Bounds one box to a GPU thread. The host keeps the tree, so each batch crosses twice.
[[nodiscard]] std::unique_ptr<Bounder> make_device_bounder(const Relaxation& relaxation,
                                                           Device& device);

}  // namespace gavel
