#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "proof/program.hpp"

namespace gavel {

/// Runs proof/prune.hpp over batches of boxes. This is all that a proof asks of a back end.
class Bounder {
 public:
  Bounder() = default;
  Bounder(const Bounder&) = delete;
  Bounder& operator=(const Bounder&) = delete;
  virtual ~Bounder() = default;

  /// The most boxes in a batch; a multiple of `granule()`.
  [[nodiscard]] virtual std::size_t batch_size() const = 0;
  [[nodiscard]] virtual std::size_t granule() const = 0;
  /// How many batches may be in hand at once. It does not depend on the number of threads.
  [[nodiscard]] virtual std::size_t most_tasks() const = 0;

  /// `boxes` has a row of `count` columns for each field, and for each hint if those are wanted.
  /// `count` is a multiple of `granule()`.
  virtual void prune(std::span<double> boxes, std::size_t count, const Aim& aim,
                     std::size_t worker) = 0;

  /// For each output, whether it has helped to exclude anything.
  [[nodiscard]] virtual std::vector<bool> used_outputs() = 0;
};

}  // namespace gavel
