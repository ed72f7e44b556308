#pragma once

#include <memory>

#include "kernels/device.hpp"
#include "model/tape.hpp"
#include "search/population.hpp"

namespace gavel {

/// The `gpu` back end. The islands stay on the device: each epoch sends penalties, orders and
/// refined points there, and brings one report for each island back.
[[nodiscard]] std::unique_ptr<Population> make_device_population(const PopulationPlan& plan,
                                                                 const Tape& tape, Device& device);

}  // namespace gavel
