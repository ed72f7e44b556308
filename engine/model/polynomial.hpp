#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "model/graph.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// A node raised to a positive power.
struct Factor {
  NodeId atom = no_node;
  std::uint32_t power = 1;

  friend auto operator<=>(const Factor&, const Factor&) = default;
};

using Monomial = std::vector<Factor>;

struct Term {
  Rational coefficient;
  Monomial factors;
};

using Polynomial = std::vector<Term>;

/// Sorts the factors, and merges those with the same atom.
void normalize(Monomial& factors);

/// Sorts each term's factors, adds like terms, and shortens by sin^2 + cos^2 = 1.
/// Terms that cancel stay, with a zero coefficient, because their atoms may be undefined.
void collect(Polynomial& polynomial, Graph& graph, const Deadline& deadline);

/// Builds a collected polynomial in `graph`, taking out the most common factor again and again.
[[nodiscard]] NodeId build_factored(Polynomial polynomial, Graph& graph, const Deadline& deadline);

/// Builds `base ^ power` from products, for a positive power.
[[nodiscard]] NodeId build_power(NodeId base, std::uint32_t power, Graph& graph);

}  // namespace gavel
