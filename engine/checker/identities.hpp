#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "checker/plain.hpp"

namespace gavel::checker {

/// Plain formulas in which two that are shown to be the same function become one node.
///
/// Sums and products are compared as polynomials with exact coefficients, using only
/// sin^2 + cos^2 = 1. Values at one point, modulo a prime, choose what to compare and how far to
/// multiply out. No conclusion rests on those.
class Identities {
 public:
  Identities();
  Identities(const Identities&) = delete;
  Identities& operator=(const Identities&) = delete;
  ~Identities() = default;

  [[nodiscard]] Plain& formulas() { return plain_; }

  /// Whether `b` is shown to be defined, and to have `a`'s value, wherever `a` is defined.
  [[nodiscard]] bool extends(NodeId a, NodeId b);

 private:
  struct Facts {
    std::uint64_t residue = 0;
    bool total = false;  ///< Defined everywhere.
    NodeId merged = no_node;
    NodeId sine = no_node;
  };
  class Difference;

  NodeId merge(NodeId id);
  [[nodiscard]] std::uint64_t residue_of(NodeId id) const;
  [[nodiscard]] bool is_defined_wherever(NodeId a, NodeId b);

  Plain plain_;
  std::vector<Facts> facts_;
  std::unordered_multimap<std::uint64_t, NodeId> by_residue_;
  /// It grows with the formulas, so that no certificate can take much longer than its length.
  std::int64_t steps_left_;
};

}  // namespace gavel::checker
