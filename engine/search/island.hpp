#pragma once

// The layout of an island, the same in host and device memory. Each field is a row with one
// column for each individual, so SIMD lanes and the threads of a warp read neighbouring addresses.

#include <cstddef>
#include <cstdint>

#include "numeric/portable.hpp"

namespace gavel {

/// Rows are padded to a multiple of this many columns.
inline constexpr std::size_t tile_width = 64;

[[nodiscard]] GAVEL_INLINE constexpr std::size_t padded(std::size_t columns) {
  return (columns + tile_width - 1) / tile_width * tile_width;
}

/// The values that one variable may take.
struct Gene {
  double lower = 0;
  double upper = 0;
  double anchor = 0;  ///< The value nearest to zero.
  bool integer = false;
  bool wide = false;    ///< Uniform samples would miss everything of ordinary size.
  bool bounded = true;  ///< On both sides.
  bool pinned = false;  ///< A whole island takes the value from its immigrant, and keeps it.
};

/// The random words that each individual uses in a generation. One for each gene follows them.
enum Draw : std::uint8_t {
  draw_partners,
  draw_step,
  draw_crossover,
  draw_forced_gene,
  draw_mutation,
  draw_first_gene,
};

struct Shape {
  std::size_t variables = 0;
  std::size_t outputs = 0;  ///< The cost, then each margin.
  std::size_t size = 0;     ///< Individuals on an island.

  // The fields: genes, outputs, then these three.
  [[nodiscard]] GAVEL_INLINE std::size_t step_field() const { return variables + outputs; }
  [[nodiscard]] GAVEL_INLINE std::size_t crossover_field() const { return step_field() + 1; }
  [[nodiscard]] GAVEL_INLINE std::size_t fitness_field() const { return step_field() + 2; }
  [[nodiscard]] GAVEL_INLINE std::size_t fields() const { return step_field() + 3; }

  [[nodiscard]] GAVEL_INLINE std::size_t stride() const { return padded(size); }
  [[nodiscard]] GAVEL_INLINE std::size_t island_values() const { return fields() * stride(); }
  [[nodiscard]] GAVEL_INLINE std::size_t island_words() const {
    return (draw_first_gene + variables) * stride();
  }
  /// An island's report: its elite's genes and outputs, then its best and worst fitness.
  [[nodiscard]] GAVEL_INLINE std::size_t report_values() const { return variables + outputs + 2; }
};

/// What an island does in the first generation of an epoch.
struct IslandOrder {
  static constexpr std::uint32_t no_island = ~std::uint32_t{0};

  std::uint32_t migrant_source = no_island;  ///< The island whose last elite moves here.
  bool has_immigrant = false;                ///< A refined point comes in from the host.
  bool restart = false;
};

struct Island {
  Shape shape;
  const Gene* genes = nullptr;
  double* parents = nullptr;
  double* children = nullptr;
  const std::uint32_t* random = nullptr;
  const double* penalties = nullptr;   ///< One for each output; the cost's is not used.
  const double* tie_widths = nullptr;  ///< Likewise. A margin from zero up to this is a violation.
};

}  // namespace gavel
