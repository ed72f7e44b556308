#pragma once

// What a certificate's writer and its checker agree on. docs/certificates.md gives the format.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/model.hpp"

namespace gavel::certificate {

/// The first line is this and the version.
inline constexpr std::string_view signature = "gavel certificate ";
inline constexpr int version = 1;
inline constexpr std::size_t most_line_bytes = std::size_t{64} << 20;

/// What became of a box.
enum class Fate : std::uint8_t {
  excluded,
  kept,  ///< Shrunk, and not split.
  split,
};

// A record starts with one number: the step from the last box's number, this flag, and the fate.
inline constexpr std::uint64_t fate_mask = 3;
inline constexpr std::uint64_t has_bound_flag = 4;
inline constexpr unsigned step_shift = 3;

/// The name of an operation that has operands.
[[nodiscard]] std::string_view name_of(Op op);
[[nodiscard]] std::optional<Op> operation_named(std::string_view name);

/// A hash of the problem's formulas and parameter values, but not of its layout or its labels.
/// It only tells a mismatch early: no verdict rests on it.
[[nodiscard]] std::string fingerprint_of(const Model& model);

}  // namespace gavel::certificate
