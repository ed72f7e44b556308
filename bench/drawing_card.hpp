#pragma once

#include <memory>

#include "kernels/device.hpp"

namespace gavel {

/// Where generations get their random words. The words are the same either way.
enum class WordSource : std::uint8_t { buffers, kernel };

/// A card for comparing those two. It runs only the interpreter, and cannot repair.
[[nodiscard]] std::unique_ptr<Device> open_drawing_card(WordSource source);

}  // namespace gavel
