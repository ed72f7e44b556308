#pragma once

// Repair: damped Gauss-Newton walks toward the constraints, one to a lane or thread.
//
// Each step of a team samples random points into an island's parents, which keep the best;
// `recruit`s from those in place of hopeless walkers; runs the repair tape; and `advance`s.

#include "numeric/fast_math.hpp"
#include "search/genetic.hpp"

namespace gavel {

inline constexpr std::size_t samples_per_step = 2;

/// The rows of a team, with one column for each walker. They begin with the repair tape's inputs.
struct TeamShape {
  std::size_t variables = 0;
  std::size_t residuals = 0;

  enum Scalar : std::uint8_t {
    merit,  ///< The squared distance to the constraints, by their slopes at the last good point.
    age,
    stalls,  ///< Steps since the merit last fell by much.
    is_slow,
    is_patient,   ///< It is not dropped for being behind others.
    shown_merit,  ///< What other walkers read, while this one may be replaced.
    shown_age,
    record,  ///< The least merit since the last report, or -1 for a solution.
    scalars,
  };

  // The tape's inputs: a trial point, each residual's weight, and the damping.
  [[nodiscard]] GAVEL_INLINE std::size_t weight_row(std::size_t k) const { return variables + k; }
  [[nodiscard]] GAVEL_INLINE std::size_t damping_row() const { return variables + residuals; }
  // Its outputs: new weights, the merit under the old and the new, the least margin, the next
  // point.
  [[nodiscard]] GAVEL_INLINE std::size_t output_row() const { return damping_row() + 1; }
  [[nodiscard]] GAVEL_INLINE std::size_t merits_row() const { return output_row() + residuals; }
  [[nodiscard]] GAVEL_INLINE std::size_t next_row(std::size_t k) const {
    return merits_row() + 3 + k;
  }

  [[nodiscard]] GAVEL_INLINE std::size_t good_row(std::size_t k) const {
    return next_row(variables) + k;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t record_row(std::size_t k) const {
    return good_row(variables) + k;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t row(Scalar scalar) const {
    return record_row(variables) + scalar;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t rows() const { return row(scalars); }
};

struct Team {
  TeamShape shape;
  Island island;
  double* rows = nullptr;  ///< Of the island's stride.
};

namespace walking {

using genetic::Individuals;
using math::any, math::floor, math::select, math::truth;
using enum TeamShape::Scalar;

inline constexpr double most_stalls = 4;
inline constexpr double oldest = 200;
inline constexpr double patient_chance = 1.0 / 16;

template <class Real>
class Walkers {
 public:
  GAVEL_INLINE Walkers(const Team& team, std::size_t column)
      : rows_(team.rows + column), stride_(team.island.shape.stride()) {}

  [[nodiscard]] GAVEL_INLINE Real operator[](std::size_t row) const {
    return Lanes<Real>::load(rows_ + row * stride_);
  }
  GAVEL_INLINE void set(std::size_t row, Real value) const {
    Lanes<Real>::store(rows_ + row * stride_, value);
  }
  template <class Mask>
  GAVEL_INLINE void set_where(Mask where, std::size_t row, Real value) const {
    set(row, select(where, value, (*this)[row]));
  }

 private:
  double* rows_;
  std::size_t stride_;
};

/// A new team has nothing but walkers to be replaced.
template <class Real>
GAVEL_INLINE void begin(const Team& team, std::size_t column, bool is_new) {
  const Walkers<Real> self(team, column);
  for (std::size_t row = 0; is_new && row < team.shape.rows(); ++row) self.set(row, oldest);
  self.set(team.shape.row(record), infinity);
}

/// A walker is hopeless once it stalls, or is slow and behind one that is no older.
template <class Real>
GAVEL_INLINE void recruit(const Team& team, std::size_t column) {
  const TeamShape shape = team.shape;
  const Walkers<Real> self(team, column);
  const Individuals<Real> spare(team.island, column);
  const auto is_behind = [&](Real u) {
    const auto size = static_cast<double>(team.island.shape.size);
    const auto rival = Lanes<Real>::to_index(floor(u * size));
    const auto shown = [&](TeamShape::Scalar scalar) {
      return Lanes<Real>::gather(team.rows + shape.row(scalar) * team.island.shape.stride(), rival);
    };
    return shown(shown_age) <= self[shape.row(age)] && shown(shown_merit) < self[shape.row(merit)];
  };
  const Real u = spare.uniform(draw_mutation);
  const auto gives_up = self[shape.row(stalls)] >= most_stalls || self[shape.row(age)] >= oldest ||
                        (self[shape.row(is_slow)] > self[shape.row(is_patient)] &&
                         (is_behind(u) || is_behind(genetic::leftover(u))));
  if (!any(gives_up)) return;
  for (std::size_t k = 0; k < shape.variables; ++k) self.set_where(gives_up, k, spare.parent(k));
  self.set_where(gives_up, shape.damping_row(), 0.5);
  self.set_where(gives_up, shape.row(merit), infinity);
  self.set_where(gives_up, shape.row(age), 0.0);
  self.set_where(gives_up, shape.row(is_patient),
                 truth<Real>(spare.uniform(draw_forced_gene) < patient_chance));
  const std::size_t fitness = team.island.shape.fitness_field();
  spare.set_parent(fitness, select(gives_up, Real(infinity), spare.parent(fitness)));
}

/// Goes on from a trial that was better, and otherwise falls back toward the last good point.
template <class Real>
GAVEL_INLINE void advance(const Team& team, std::size_t column) {
  const TeamShape shape = team.shape;
  const Walkers<Real> self(team, column);
  const Real before = self[shape.row(merit)];
  const Real afresh = self[shape.merits_row() + 1];
  const auto is_first = self[shape.row(age)] == 0.0;
  const Real now = select(is_first, afresh, self[shape.merits_row()]);
  const auto better = now < before;
  const auto arrived = self[shape.merits_row() + 2] >= 0.0;
  const Real score = select(arrived, Real(-1.0), afresh);
  const auto sets_record = score < self[shape.row(record)];

  for (std::size_t k = 0; k < shape.variables; ++k) {
    const Real trial = self[k];
    const Real good = select(better, trial, self[shape.good_row(k)]);
    self.set_where(sets_record, shape.record_row(k), trial);
    self.set(shape.good_row(k), good);
    // An infinite slope leaves a step undefined, and no such value may reach a point.
    const Real next =
        select(math::is_undefined(self[shape.next_row(k)]), trial, self[shape.next_row(k)]);
    self.set(k, select(better, next, good + (trial - good) * 0.4));
  }
  for (std::size_t k = 0; k < shape.residuals; ++k) {
    self.set_where(better, shape.weight_row(k), self[shape.output_row() + k]);
  }
  self.set(shape.damping_row(),
           self[shape.damping_row()] * select(better, Real(1.0 / 3), Real(6.0)));
  self.set_where(sets_record, shape.row(record), score);
  self.set_where(better, shape.row(merit), afresh);
  self.set(shape.row(is_slow), select(now < before * 0.25, Real(0.0), Real(1.0)));
  const Real stalled = select(is_first, Real(most_stalls), self[shape.row(stalls)] + 1.0);
  self.set(shape.row(stalls),
           select(arrived, Real(most_stalls), select(now < before * 0.95, Real(0.0), stalled)));
  self.set(shape.row(age), self[shape.row(age)] + 1.0);
  self.set(shape.row(shown_age), self[shape.row(age)]);
  self.set(shape.row(shown_merit), self[shape.row(merit)]);
}

/// Writes the team's best record: its point, and then its score.
GAVEL_INLINE void elect(const Team& team, double* report) {
  const std::size_t stride = team.island.shape.stride();
  const double* scores = team.rows + team.shape.row(record) * stride;
  std::size_t best = 0;
  for (std::size_t k = 1; k < team.island.shape.size; ++k) {
    if (scores[k] < scores[best]) best = k;
  }
  for (std::size_t k = 0; k < team.shape.variables; ++k) {
    report[k] = team.rows[team.shape.record_row(k) * stride + best];
  }
  report[team.shape.variables] = scores[best];
}

}  // namespace walking
}  // namespace gavel
