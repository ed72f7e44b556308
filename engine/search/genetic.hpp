#pragma once

// One generation of the genetic algorithm, for the individuals that start at `column`.
//
// Every parent has one child: it is made by `initialize` or `vary`, perhaps replaced by `migrate`,
// evaluated, and kept by `survive` if it is no worse than the parent. So the best is never lost.
// Only exactly rounded operations are used, and every back end gets the same bits.

#include "numeric/portable.hpp"
#include "search/island.hpp"

namespace gavel::genetic {

using math::any, math::clamp, math::fabs, math::floor, math::fma, math::is_undefined, math::select;

inline constexpr double rate_change_chance = 0.1;
inline constexpr double mutation_chance = 1.0 / 16;
inline constexpr double on_bound_chance = 1.0 / 64;
/// Defined points score within this of zero, so each ranks above every undefined one.
inline constexpr double worst_score = 1e300;

enum Role : std::uint8_t { role_contender, role_rival, role_plus, role_minus };

/// The rows of an island, seen from some neighbouring individuals.
template <class Real>
class Individuals {
 public:
  GAVEL_INLINE Individuals(const Island& island, std::size_t column)
      : parents_(island.parents),
        children_(island.children),
        random_(island.random),
        size_(island.shape.size),
        stride_(island.shape.stride()),
        column_(column) {}

  using Arc = typename Lanes<Real>::Arc;

  [[nodiscard]] GAVEL_INLINE Real parent(std::size_t field) const {
    return Lanes<Real>::load(parents_ + at(field));
  }
  [[nodiscard]] GAVEL_INLINE Real child(std::size_t field) const {
    return Lanes<Real>::load(children_ + at(field));
  }
  /// The individuals that are a random way round the island from these. All go the same way, so
  /// each is a `role` partner just once, and neighbours read neighbouring addresses.
  [[nodiscard]] GAVEL_INLINE Arc partners(Role role) const {
    if (column_ >= size_) return Lanes<Real>::arc(0, size_);  // Padding.
    const std::size_t first = column_ + (random_[draw_partners * stride_ + role] * size_ >> 32);
    return Lanes<Real>::arc(first < size_ ? first : first - size_, size_);
  }
  [[nodiscard]] GAVEL_INLINE Real other_parent(std::size_t field, const Arc& who) const {
    return Lanes<Real>::load(parents_ + field * stride_, who);
  }
  GAVEL_INLINE void set_parent(std::size_t field, Real value) const {
    Lanes<Real>::store(parents_ + at(field), value);
  }
  GAVEL_INLINE void set_child(std::size_t field, Real value) const {
    Lanes<Real>::store(children_ + at(field), value);
  }
  /// Strictly between 0 and 1.
  [[nodiscard]] GAVEL_INLINE Real uniform(std::size_t draw) const {
    return fma(Lanes<Real>::load_words(random_ + at(draw)), Real(0x1p-32), Real(0.5 + 0x1p-33));
  }

 private:
  [[nodiscard]] GAVEL_INLINE std::size_t at(std::size_t row) const {
    return row * stride_ + column_;
  }

  double* parents_;
  double* children_;
  const std::uint32_t* random_;
  std::size_t size_;
  std::size_t stride_;
  std::size_t column_;
};

/// A second uniform number, from the low bits of `u`.
template <class Real>
GAVEL_INLINE Real leftover(Real u) {
  return u * 0x1p16 - floor(u * 0x1p16);
}

/// Spreads over all magnitudes, from a uniform `u`. `wild` stretches both tails.
template <class Real, class Mask>
GAVEL_INLINE Real any_magnitude(Real u, Mask wild) {
  const Real odds = u / (Real(1.0) - u);
  const Real square = odds * odds;
  return select(wild, square * square * odds, odds) * 4.0;
}

template <class Real>
GAVEL_INLINE void initialize(const Island& island, std::size_t column) {
  const Individuals<Real> self(island, column);
  const Shape shape = island.shape;
  self.set_child(shape.step_field(), self.uniform(draw_step) * 0.6 + 0.3);
  self.set_child(shape.crossover_field(), self.uniform(draw_crossover));
  const Real magnitude =
      any_magnitude(self.uniform(draw_partners), leftover(self.uniform(draw_step)) < 0.25);
  const auto stays_near = leftover(self.uniform(draw_crossover)) < 0.25;

  for (std::size_t k = 0; k < shape.variables; ++k) {
    const Gene gene = island.genes[k];
    const Real u = self.uniform(draw_first_gene + k);
    const double half_step = gene.integer ? 0.5 : 0;
    Real value = (Real(1.0) - u) * (gene.lower - half_step) + u * (gene.upper + half_step);
    if (gene.bounded) {  // Solutions often lie on a face, and a domain may be no more than that.
      const Real face = select(u < 0.5, Real(gene.lower), Real(gene.upper));
      value = select(leftover(u) < on_bound_chance, face, value);
    }
    if (gene.wide) {
      const Real offset = (u * 2.0 - 1.0) * magnitude;
      const Real near = offset + gene.anchor;
      const Real inside =
          select(near < gene.lower || near > gene.upper, Real(gene.anchor) - offset, near);
      value = gene.bounded ? select(stays_near, inside, value) : inside;
    }
    if (gene.integer) value = floor(value + 0.5);
    self.set_child(k, clamp(value, Real(gene.lower), Real(gene.upper)));
  }
}

/// A child inherits its rates, so those that make good children spread. Some are drawn afresh.
template <class Real>
GAVEL_INLINE Real inherit_rate(const Individuals<Real>& self, std::size_t field, Draw draw,
                               double lowest) {
  const Real u = self.uniform(draw);
  const Real fresh = leftover(u) * (1 - lowest) + lowest;
  const Real rate = select(u < rate_change_chance, fresh, self.parent(field));
  self.set_child(field, rate);
  return rate;
}

/// Tournament selection of a mate, recombination along the difference of two other parents,
/// uniform crossover with the child's own parent, and now and then a mutation of one gene.
template <class Real>
GAVEL_INLINE void vary(const Island& island, std::size_t column) {
  const Individuals<Real> self(island, column);
  const Shape shape = island.shape;
  const auto contender = self.partners(role_contender);
  const auto rival = self.partners(role_rival);
  const auto plus = self.partners(role_plus);
  const auto minus = self.partners(role_minus);
  const auto wins = self.other_parent(shape.fitness_field(), contender) <=
                    self.other_parent(shape.fitness_field(), rival);

  const Real step = inherit_rate(self, shape.step_field(), draw_step, 0.1);
  const Real crossover = inherit_rate(self, shape.crossover_field(), draw_crossover, 0);
  const Real pull = select(leftover(self.uniform(draw_partners)) < 0.5, Real(1.0), step);
  // A child that would pass a bound goes this share of the way to it.
  const Real approach =
      select(leftover(self.uniform(draw_forced_gene)) < 0.25, Real(1.0), Real(0.5));
  const Real forced = floor(self.uniform(draw_forced_gene) * static_cast<double>(shape.variables));
  const Real mutated = select(self.uniform(draw_mutation) < mutation_chance, forced, Real(-1.0));
  const Real swing = leftover(self.uniform(draw_mutation)) * 2.0 - 1.0;
  const Real jump = swing * swing * swing;

  for (std::size_t k = 0; k < shape.variables; ++k) {
    const Gene gene = island.genes[k];
    const Real own = self.parent(k);
    const Real u = self.uniform(draw_first_gene + k);
    const auto is_forced = forced == static_cast<double>(k);
    const Real mate = select(wins, self.other_parent(k, contender), self.other_parent(k, rival));
    const Real difference = self.other_parent(k, plus) - self.other_parent(k, minus);
    Real value = fma(pull, mate - own, fma(step, difference, own));
    const Real reach = gene.wide ? fabs(own) * 2.0 + 2.0 : Real(gene.upper - gene.lower);
    value = select(mutated == static_cast<double>(k), fma(jump, reach, own), value);

    const Real bound = clamp(value, Real(gene.lower), Real(gene.upper));
    value = select(bound == value, bound, fma(bound, approach, own * (Real(1.0) - approach)));
    if (gene.integer) value = floor(value + leftover(u));
    value = clamp(value, Real(gene.lower), Real(gene.upper));
    self.set_child(k, gene.pinned ? own : select(u < crossover || is_forced, value, own));
  }
}

/// Puts newcomers in the place of the first and last children. They then compete like any other.
GAVEL_INLINE void migrate(const Island& island, const IslandOrder& order, const double* immigrant,
                          const double* reports, std::size_t gene) {
  double* row = island.children + gene * island.shape.stride();
  if (order.migrant_source != IslandOrder::no_island) {
    row[island.shape.size - 1] =
        reports[order.migrant_source * island.shape.report_values() + gene];
  }
  if (order.has_immigrant) row[0] = immigrant[gene];
  if (!island.genes[gene].pinned) return;
  for (std::size_t column = 0; column < island.shape.stride(); ++column) {
    row[column] = immigrant[gene];
  }
}

/// The cost plus each violation times its penalty; lower is better, and undefined is infinite.
/// `outputs` are `stride` apart.
template <class Real>
GAVEL_INLINE Real fitness(const double* outputs, std::size_t count, std::size_t stride,
                          const double* penalties) {
  const Real cost = Lanes<Real>::load(outputs);
  auto invalid = is_undefined(cost);
  Real penalty = 0.0;
  for (std::size_t k = 1; k < count; ++k) {
    const Real margin = Lanes<Real>::load(outputs + k * stride);
    invalid = invalid || is_undefined(margin);
    penalty = penalty - select(margin < 0.0, margin * penalties[k], Real(0.0));
  }
  // A cost that overflows, either way, cannot be reported.
  const Real score = select(fabs(cost) < infinity, cost + penalty, Real(worst_score));
  return select(invalid, Real(infinity), -clamp(-score, Real(-worst_score), Real(worst_score)));
}

/// Turns margins that the verifier has shown to be mere rounding into violations, and scores.
template <class Real>
GAVEL_INLINE Real fitness_of(const Island& island, double* individuals, std::size_t column) {
  const Shape shape = island.shape;
  double* const outputs = individuals + shape.variables * shape.stride() + column;
  for (std::size_t k = 1; k < shape.outputs; ++k) {
    if (island.tie_widths[k] < 0) continue;
    double* const at = outputs + k * shape.stride();
    const Real margin = Lanes<Real>::load(at);
    Lanes<Real>::store(at,
                       select(margin >= 0.0 && margin <= island.tie_widths[k], Real(-1.0), margin));
  }
  return fitness<Real>(outputs, shape.outputs, shape.stride(), island.penalties);
}

/// Brings the parents' fitness up to date with the penalties.
template <class Real>
GAVEL_INLINE void rescore(const Island& island, std::size_t column) {
  Individuals<Real>(island, column)
      .set_parent(island.shape.fitness_field(), fitness_of<Real>(island, island.parents, column));
}

/// Ties go to the child, so that the island drifts across flat or undefined ground.
template <class Real>
GAVEL_INLINE void survive(const Island& island, std::size_t column, bool restarted) {
  const Individuals<Real> self(island, column);
  const Shape shape = island.shape;
  const Real score = fitness_of<Real>(island, island.children, column);
  self.set_child(shape.fitness_field(), score);
  if (restarted) {
    for (std::size_t field = 0; field < shape.fields(); ++field) {
      self.set_parent(field, self.child(field));
    }
    return;
  }
  const auto replaces = score <= self.parent(shape.fitness_field());
  if (!any(replaces)) return;
  for (std::size_t field = 0; field < shape.fields(); ++field) {
    self.set_parent(field, select(replaces, self.child(field), self.parent(field)));
  }
}

/// Writes the island's report.
GAVEL_INLINE void elect(const Island& island, double* report) {
  const Shape shape = island.shape;
  const double* scores = island.parents + shape.fitness_field() * shape.stride();
  std::size_t best = 0;
  double worst = scores[0];
  for (std::size_t k = 1; k < shape.size; ++k) {
    if (scores[k] < scores[best]) best = k;
    if (scores[k] > worst) worst = scores[k];
  }
  const std::size_t copied = shape.variables + shape.outputs;
  for (std::size_t field = 0; field < copied; ++field) {
    report[field] = island.parents[field * shape.stride() + best];
  }
  report[copied] = scores[best];
  report[copied + 1] = worst;
}

}  // namespace gavel::genetic
