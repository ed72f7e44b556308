#pragma once

// Encloses the exact values of a model's expressions at one point.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/graph.hpp"
#include "numeric/interval.hpp"
#include "numeric/precise.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// What is still undecided at the last of these, in bits, stays undecided.
inline constexpr std::array<mpfr_prec_t, 3> precisions = {128, 1024, 8192};

/// The nodes that some roots need, in order, with registers that are reused once values are dead.
class Plan {
 public:
  /// A variable with a node in `fixed` takes that node's value, whatever the point says.
  Plan(const Graph& graph, std::span<const NodeId> roots, std::span<const NodeId> fixed = {});

  [[nodiscard]] std::size_t size() const { return steps_.size(); }

  /// One enclosure for each root. A condition's value is 1 or 0. Throws `OutOfTime`.
  template <class Arithmetic>
  [[nodiscard]] std::vector<Enclosure<typename Arithmetic::Range>> enclose(
      const Arithmetic& arithmetic, std::span<const double> point, const Deadline& deadline) const;

 private:
  struct Step {
    Op op;
    std::uint32_t result;
    std::array<std::uint32_t, 3> args;  // Registers; a variable's index; a constant's node.
  };

  const Graph* graph_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> root_registers_;
  std::uint32_t registers_ = 0;
};

/// Takes a root's index and value, and returns whether that is precise enough.
using Settle =
    std::function<bool(std::size_t, const Enclosure<PreciseRange>&, const PreciseArithmetic&)>;

/// Shows each root's value to `settle` at rising precisions, until it is content or they run out.
/// Throws `OutOfTime`.
void settle_precisely(const Graph& graph, std::span<const NodeId> roots,
                      std::span<const NodeId> fixed, std::span<const double> point,
                      const Deadline& deadline, const Settle& settle);

/// The doubles nearest to constant expressions, with NaN for the undefined. One that no precision
/// settles gets a guess, which may only guide a search.
[[nodiscard]] std::vector<double> constant_values(const Graph& graph, std::span<const NodeId> roots,
                                                  std::span<const NodeId> fixed,
                                                  const Deadline& deadline);
/// The same for one, but NaN in place of a guess, in time that does not grow with the rest of the
/// graph.
[[nodiscard]] double constant_value(const Graph& graph, NodeId root, const Deadline& deadline);

}  // namespace gavel
