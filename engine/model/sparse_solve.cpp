#include "model/sparse_solve.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace gavel {

std::optional<std::vector<Symbol>> solve_sparse(SymbolMatrix matrix, std::vector<Symbol> right,
                                                std::size_t most_products) {
  std::vector<std::size_t> order(matrix.size());
  std::iota(order.begin(), order.end(), 0);
  std::size_t products = 0;
  for (auto next = order.begin(); next != order.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, order.end(), {},
                                                  [&](std::size_t k) { return matrix[k].size(); }));
    const std::size_t pivot = *next;
    std::map<std::size_t, Symbol>& row = matrix[pivot];
    products += row.size() * row.size() / 2;
    if (products > most_products) return std::nullopt;
    const Symbol inverse = 1 / row[pivot];
    row.erase(pivot);
    right[pivot] = right[pivot] * inverse;
    for (auto entry = row.begin(); entry != row.end(); ++entry) {
      const std::size_t i = entry->first;
      const Symbol ratio = entry->second * inverse;
      matrix[i].erase(pivot);
      right[i] += -(entry->second * right[pivot]);
      for (const auto& [j, other] : std::ranges::subrange(entry, row.end())) {
        matrix[j][i] = matrix[i][j] += -(ratio * other);
      }
      entry->second = ratio;
    }
  }
  for (const std::size_t pivot : std::views::reverse(order)) {
    for (const auto& [j, ratio] : matrix[pivot]) right[pivot] += -(ratio * right[j]);
  }
  return right;
}

}  // namespace gavel
