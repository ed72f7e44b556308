#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/symbol.hpp"

namespace gavel {

/// A symmetric matrix: for each row, its entries by column, on both sides of the diagonal.
using SymbolMatrix = std::vector<std::map<std::size_t, Symbol>>;

/// Formulas for the `x` with `matrix * x = right`, for a positive definite matrix. They follow
/// its zeros, by eliminating the shortest row first. Empty if they would pass `most_products`.
[[nodiscard]] std::optional<std::vector<Symbol>> solve_sparse(SymbolMatrix matrix,
                                                              std::vector<Symbol> right,
                                                              std::size_t most_products);

}  // namespace gavel
