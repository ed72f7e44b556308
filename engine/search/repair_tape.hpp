#pragma once

#include <optional>

#include "search/landscape.hpp"
#include "search/walkers.hpp"

namespace gavel {

/// One whole step of repair, with its Jacobian and its linear algebra, as formulas. So whatever
/// can run a tape can run it, and its cost follows the problem's sparsity.
struct RepairTape {
  /// As many as fit in 256 MiB.
  [[nodiscard]] std::size_t most_teams(const Shape& island) const {
    return (std::size_t{256} << 20) /
           ((island.fields() + shape.rows()) * island.stride() * sizeof(double));
  }

  TeamShape shape;
  Tape tape;
};

/// Empty if no continuous variable moves any row, or the tape would be too long. Throws
/// `OutOfTime`.
[[nodiscard]] std::optional<RepairTape> compile_repair(const Landscape& landscape,
                                                       const Deadline& deadline);

}  // namespace gavel
