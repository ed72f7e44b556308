#pragma once

// Polynomials multiplied out, in which cancellation and squares can be seen.

#include <map>
#include <optional>
#include <vector>

#include "model/polynomial.hpp"

namespace gavel {

/// The terms that are not zero. Atoms are nodes of one graph.
using Expansion = std::map<Monomial, Rational>;

/// Multiplies out products, but leaves a power of a sum as it is. Wherever `root` is defined, the
/// result has its value. Empty if that would take more than `most_steps`.
[[nodiscard]] std::optional<Expansion> expand(const Graph& graph, NodeId root,
                                              std::size_t most_steps);

void add_multiple(Expansion& sum, const Rational& factor, const Expansion& part);
void add_square(Expansion& sum, const Rational& factor, const Expansion& base);

/// Replaces each sin^2 by 1 - cos^2. That form is unique, so whatever can cancel does.
/// It gives up, and returns what it was given, if the result would be longer.
[[nodiscard]] Expansion without_squared_sines(const Expansion& given, Graph& graph,
                                              const Deadline& deadline);

/// Builds it in `graph`, factored.
[[nodiscard]] NodeId build_expansion(const Expansion& expansion, Graph& graph,
                                     const Deadline& deadline);

struct Square {
  Rational weight;  ///< Positive.
  Expansion base;
};

/// A polynomial as `rest` minus weighted squares.
struct CompletedSquares {
  Expansion rest;
  std::vector<Square> squares;
};

/// Finds squares that leave few terms over. It undoes the expansion of a sum of squares in common
/// cases, and is an identity in all.
[[nodiscard]] CompletedSquares complete_squares(const Expansion& expansion,
                                                const Deadline& deadline);

}  // namespace gavel
