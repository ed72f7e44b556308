#include <tsl/robin_set.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/polynomial.hpp"

namespace gavel {

void normalize(Monomial& factors) {
  std::ranges::sort(factors);
  std::size_t kept = 0;
  for (const Factor& factor : factors) {
    if (kept > 0 && factors[kept - 1].atom == factor.atom) {
      factors[kept - 1].power += factor.power;
    } else {
      factors[kept++] = factor;
    }
  }
  factors.resize(kept);
  std::erase_if(factors, [](const Factor& factor) { return factor.power == 0; });
}

namespace {

/// Finds the terms of a polynomial by their monomials.
class TermIndex {
 public:
  explicit TermIndex(const Polynomial& terms, std::size_t expected)
      : set_(2 * expected, Hash{&terms}, Equal{&terms}) {}

  [[nodiscard]] const std::size_t* find(const Monomial& factors) const {
    const auto entry = set_.find(factors);
    return entry == set_.end() ? nullptr : &*entry;
  }
  /// The first term with the same monomial, which may be `term` itself.
  std::size_t insert(std::size_t term) { return *set_.insert(term).first; }

 private:
  static std::span<const Factor> key(const Polynomial* terms, std::size_t k) {
    return (*terms)[k].factors;
  }
  static std::span<const Factor> key(const Polynomial* /*terms*/, const Monomial& factors) {
    return factors;
  }

  struct Hash {
    const Polynomial* terms;

    std::size_t operator()(const auto& term) const {
      std::size_t hash = 0;
      for (const auto [atom, power] : key(terms, term)) {
        hash = mix_hash(hash, std::size_t{power} << 32 | atom);
      }
      return hash;
    }
  };
  struct Equal {
    using is_transparent = void;
    const Polynomial* terms;

    bool operator()(const auto& a, const auto& b) const {
      return std::ranges::equal(key(terms, a), key(terms, b));
    }
  };

  tsl::robin_set<std::size_t, Hash, Equal> set_;
};

class Collector {
 public:
  Collector(Polynomial& terms, std::size_t expected) : terms_(terms), index_(terms, expected) {}

  /// Returns the index of the term that now holds it.
  std::size_t add(Term&& term) {
    terms_.push_back(std::move(term));
    const std::size_t first = index_.insert(terms_.size() - 1);
    if (first != terms_.size() - 1) {
      terms_[first].coefficient += terms_.back().coefficient;
      terms_.pop_back();
    }
    return first;
  }

  /// Rewrites `c m sin^2 + d m cos^2` as `c m + (d - c) m cos^2`, which is never longer.
  bool merge_squared_sine(std::size_t term, Graph& graph) {
    for (std::size_t k = 0; k < terms_[term].factors.size(); ++k) {
      const Factor sine = terms_[term].factors[k];
      if (sine.power < 2 || graph[sine.atom].op != Op::Sin) continue;
      Monomial rest = terms_[term].factors;
      rest[k].power -= 2;
      Monomial with_cosine = rest;
      with_cosine.push_back({graph.apply(Op::Cos, graph[sine.atom].args[0]), 2});
      normalize(with_cosine);
      const std::size_t* partner = index_.find(with_cosine);
      if (partner == nullptr || terms_[*partner].coefficient == 0) continue;

      Rational coefficient = std::exchange(terms_[term].coefficient, 0);
      terms_[*partner].coefficient -= coefficient;
      normalize(rest);
      add({std::move(coefficient), std::move(rest)});
      return true;
    }
    return false;
  }

 private:
  Polynomial& terms_;
  TermIndex index_;
};

}  // namespace

void collect(Polynomial& polynomial, Graph& graph, const Deadline& deadline) {
  for (Term& term : polynomial) normalize(term.factors);
  if (polynomial.size() < 2) return;

  Polynomial terms = std::exchange(polynomial, {});
  polynomial.reserve(terms.size());
  Collector collector(polynomial, terms.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    deadline.poll(k);
    collector.add(std::move(terms[k]));
  }

  constexpr int most_passes = 16;
  bool merged = true;
  for (int pass = 0; merged && pass < most_passes; ++pass) {
    merged = false;
    for (std::size_t k = 0; k < polynomial.size(); ++k) {
      deadline.poll(k);
      if (polynomial[k].coefficient != 0 && collector.merge_squared_sine(k, graph)) merged = true;
    }
  }
}

}  // namespace gavel
