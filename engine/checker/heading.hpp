#pragma once

// The lines of text that begin a certificate.

#include <cstdint>
#include <istream>
#include <optional>
#include <utility>
#include <vector>

#include "checker/statement.hpp"

namespace gavel::checker {

struct Claim {
  /// No solution's objective is better than `bound`, and the point's is within the gap of that.
  struct Optimum {
    double bound = 0;
    double gap = 0;
    std::vector<double> point;
  };

  std::optional<Optimum> optimum;  ///< Without one, the claim is that there is no solution.
  std::uint64_t tree_bytes = 0;
};

/// The formulas that the tree was grown on. Nodes are the statement's. Weights are positive.
struct Rewrites {
  struct Lemma {
    std::vector<std::pair<Rational, std::size_t>> outputs;
    std::vector<std::pair<Rational, NodeId>> squares;
  };

  /// One for each of the statement's outputs, and then one for each lemma.
  std::vector<NodeId> outputs;
  std::vector<Lemma> lemmas;
  /// Each is a variable, and the slope of the cost along it.
  std::vector<std::pair<std::size_t, NodeId>> slopes;
};

/// These throw `Rejection`.
[[nodiscard]] Claim read_claim(std::istream& file, const Model& model);
[[nodiscard]] Rewrites read_rewrites(std::istream& file, const Model& model, Statement& statement);

}  // namespace gavel::checker
