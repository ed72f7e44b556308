#include <algorithm>
#include <utility>

#include "model/expansion.hpp"

namespace gavel {
namespace {

/// The work grows with the square of this.
constexpr std::size_t most_roots = 400;
constexpr std::size_t most_weight_bits = 512;

/// The monomials whose squares are subtracted.
std::vector<Monomial> roots_in(const Expansion& expansion) {
  std::vector<Monomial> roots;
  for (const auto& [factors, coefficient] : expansion) {
    const auto even = [](const Factor& factor) { return factor.power % 2 == 0; };
    if (coefficient > 0 || factors.empty() || !std::ranges::all_of(factors, even)) continue;
    for (Factor& factor : roots.emplace_back(factors)) factor.power /= 2;
  }
  // A low power may be the product of two others, so it waits until theirs is taken out.
  const auto degree = [](const Monomial& factors) {
    std::uint32_t sum = 0;
    for (const Factor& factor : factors) sum += factor.power;
    return sum;
  };
  std::ranges::stable_sort(roots, std::greater{}, degree);
  return roots;
}

Rational coefficient_of(const Expansion& expansion, Monomial a, const Monomial& b) {
  a.insert(a.end(), b.begin(), b.end());
  normalize(a);
  const auto term = expansion.find(a);
  return term == expansion.end() ? Rational(0) : term->second;
}

/// How the square that holds `pivot` is told from the rest. Returns `other`'s coefficient in it.
using Partner = Rational (*)(const Expansion&, const Monomial& pivot, const Monomial& other);

/// As in a Cholesky factorization. It is misled where two pairs have the same product.
Rational by_cross_term(const Expansion& terms, const Monomial& pivot, const Monomial& other) {
  return coefficient_of(terms, pivot, other) / (2 * coefficient_of(terms, pivot, pivot));
}

/// The monomials of one square imply the same constant. It is misled where two squares share one.
Rational by_constant(const Expansion& terms, const Monomial& pivot, const Monomial& other) {
  const Rational linear = coefficient_of(terms, pivot, {});
  if (other.empty() || linear == 0) return by_cross_term(terms, pivot, other);
  const Rational ratio = coefficient_of(terms, other, {}) / linear;
  const bool alike =
      coefficient_of(terms, other, other) == ratio * ratio * coefficient_of(terms, pivot, pivot);
  return alike ? ratio : Rational(0);
}

CompletedSquares take_out(const Expansion& expansion, std::span<const Monomial> roots,
                          Partner partner, const Deadline& deadline) {
  CompletedSquares result{expansion, {}};
  for (std::size_t k = 0; k < roots.size() && result.rest.size() <= 2 * expansion.size(); ++k) {
    if (deadline.passed()) throw OutOfTime{};
    const Monomial& pivot = roots[k];
    Square square{-coefficient_of(result.rest, pivot, pivot), {{pivot, 1}}};
    if (square.weight <= 0 || bit_size(square.weight) > most_weight_bits) continue;
    const auto join = [&](const Monomial& other) {
      const Rational coefficient = partner(result.rest, pivot, other);
      if (coefficient != 0) square.base.emplace(other, coefficient);
    };
    std::ranges::for_each(roots.subspan(k + 1), join);
    join({});
    if (square.base.size() * square.base.size() > 4 * result.rest.size()) continue;
    add_square(result.rest, square.weight, square.base);
    result.squares.push_back(std::move(square));
  }
  return result;
}

}  // namespace

CompletedSquares complete_squares(const Expansion& expansion, const Deadline& deadline) {
  CompletedSquares best{expansion, {}};
  const std::vector<Monomial> roots = roots_in(expansion);
  if (roots.size() > most_roots) return best;
  for (const Partner partner : {by_constant, by_cross_term}) {
    if (best.rest.size() <= 1 && !best.squares.empty()) break;
    CompletedSquares found = take_out(expansion, roots, partner, deadline);
    if (found.rest.size() < best.rest.size()) best = std::move(found);
  }
  return best;
}

}  // namespace gavel
