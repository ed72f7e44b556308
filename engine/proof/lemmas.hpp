#pragma once

#include <utility>
#include <vector>

#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// A consequence of the constraints: `margin` is a sum of rows' margins and of squares, each with
/// a positive weight, so at a solution it is not negative. Terms cancel in that sum, and so it may
/// be far easier to bound than its parts.
struct Lemma {
  NodeId margin = no_node;  ///< Strict if one of the rows is.
  std::vector<std::pair<Rational, std::size_t>> rows;
  std::vector<std::pair<Rational, NodeId>> squares;
};

/// Margins which say that raising a variable would not lower the cost, and that lowering it would
/// not. Each is a MaxDefined, and the first's first operand is the cost's slope.
struct Slope {
  std::size_t variable = 0;
  NodeId upward = no_node;
  NodeId downward = no_node;
};

/// Margins that a proof may add to a model's.
struct Lemmas {
  Graph graph;  ///< The model's, with more nodes.
  std::vector<Lemma> list;
  std::vector<Slope> slopes;
};

/// Looks for sums of rows in which much cancels, and for distances that limit a length. Whether
/// they pay is for the caller to measure. Throws `OutOfTime`.
[[nodiscard]] Lemmas find_lemmas(const Model& model, const Deadline& deadline);

}  // namespace gavel
