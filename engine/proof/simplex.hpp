#pragma once

// The dual simplex method on a box's affine forms, with each lane choosing its own pivots.
// It only proposes multipliers. Any that are not negative give a valid combination, so nothing
// here has to be exact.

#include "proof/affine.hpp"

namespace gavel::ranges {

/// The tableau has a line for the cost, each margin and each variable's place, in terms of the
/// slacks of the constraints that are tight now: a column for each, and one for the constant.
template <class Real>
class Simplex {
 public:
  GAVEL_INLINE Simplex(const BoundProgram& program, const Rows<Real>& rows)
      : program_(program),
        rows_(rows),
        columns_(program.variables),
        lines_(program.output_count + program.variables) {}

  /// Leaves a multiplier for each output. The cost's is 1, or 0 if the margins alone contradict.
  template <class Mask>
  GAVEL_INLINE void solve(Mask wanted) {
    set_up();
    Real running = math::truth<Real>(wanted);
    for (std::size_t pivots = 0; pivots < lines_; ++pivots) {
      running = select(load_most_violated_line(running) > tolerance, running, Real(0.0));
      if (!any(running > 0.0)) break;
      running = pivot(running);
    }
    write_multipliers();
  }

 private:
  static constexpr double tolerance = 1e-9;

  [[nodiscard]] GAVEL_INLINE std::size_t at(std::size_t line, std::size_t column) const {
    return program_.simplex_row() + line * (columns_ + 1) + column;
  }
  [[nodiscard]] GAVEL_INLINE std::size_t pivot_at(std::size_t column) const {
    return at(lines_, column);
  }
  /// Which line's constraint the column is the slack of.
  [[nodiscard]] GAVEL_INLINE std::size_t owner_at(std::size_t column) const {
    return at(lines_ + 1, column);
  }
  [[nodiscard]] GAVEL_INLINE std::size_t scale_at(std::size_t output) const {
    return at(lines_ + 2, output);
  }

  /// Starts at the cheapest corner.
  GAVEL_INLINE void set_up() {
    for (std::size_t row = at(0, 0); row < at(lines_, 0); ++row) rows_.set(row, 0.0);
    const BoundOutput cost = program_.outputs[0];
    for (std::size_t k = 0; k < columns_; ++k) rows_.set(pivot_at(k), 1.0);
    for (const Link *link = program_.links + cost.first_link, *end = link + cost.links; link != end;
         ++link) {
      rows_.set(pivot_at(link->variable), select(rows_[link->result] < 0.0, Real(-1.0), Real(1.0)));
    }
    for (std::size_t k = 0; k < columns_; ++k) {
      const Real direction = rows_[pivot_at(k)];
      const std::size_t line = program_.output_count + k;
      rows_.set(at(line, k), direction);
      rows_.set(at(line, columns_),
                select(direction > 0.0, rows_[program_.from_row(k)], rows_[program_.to_row(k)]));
      rows_.set(owner_at(k), static_cast<double>(line));
    }
    for (std::size_t line = 0; line < program_.output_count; ++line) set_up_output(line);
    for (std::size_t k = 0; k < columns_; ++k) {  // Unequal small costs break ties.
      rows_.set(at(0, k), rows_[at(0, k)] + 1e-10 * static_cast<double>(columns_ + k));
    }
  }

  GAVEL_INLINE void set_up_output(std::size_t line) {
    const BoundOutput output = program_.outputs[line];
    const Real radius = rows_[output.value + row_radius];
    const auto usable = radius > 1e-200 && radius < 1e200;
    const Real scale = select(usable, Real(1.0) / radius, Real(0.0));
    Real constant =
        select(usable, (rows_[output.value + row_center] + rows_[output.value + row_error]) * scale,
               Real(1.0));
    for (const Link *link = program_.links + output.first_link, *end = link + output.links;
         link != end; ++link) {
      const Real coefficient = rows_[link->result] * scale;
      rows_.set(at(line, link->variable), coefficient * rows_[pivot_at(link->variable)]);
      constant =
          constant + coefficient * rows_[at(program_.output_count + link->variable, columns_)];
    }
    rows_.set(at(line, columns_), constant);
    rows_.set(scale_at(line), scale);
  }

  /// Copies it to the pivot line, turned so that it should be positive. Returns its violation.
  GAVEL_INLINE Real load_most_violated_line(Real running) {
    Real worst = 0.0;
    Real sign = 1.0;
    Real chosen = -1.0;
    for (std::size_t line = 1; line < lines_; ++line) {
      const Real value = rows_[at(line, columns_)];
      Real below = -value;
      Real above = 0.0;
      if (line >= program_.output_count) {
        below = rows_[program_.from_row(line - program_.output_count)] - value;
        above = value - rows_[program_.to_row(line - program_.output_count)];
      }
      const Real violation = greater(above, below) * running;
      const auto worse = violation > worst;
      worst = select(worse, violation, worst);
      chosen = select(worse, Real(static_cast<double>(line)), chosen);
      sign = select(worse, select(above > below, Real(-1.0), Real(1.0)), sign);
    }
    for (std::size_t k = 0; k < columns_; ++k) rows_.set(pivot_at(k), 0.0);
    for (std::size_t line = 1; line < lines_; ++line) {
      const auto here = chosen == static_cast<double>(line);
      if (!any(here)) continue;
      for (std::size_t k = 0; k < columns_; ++k) {
        rows_.set(pivot_at(k), select(here, rows_[at(line, k)] * sign, rows_[pivot_at(k)]));
      }
    }
    rows_.set(pivot_at(columns_), -worst);
    entering_ = chosen;
    return worst;
  }

  /// Returns the lanes that are still running.
  GAVEL_INLINE Real pivot(Real running) {
    using math::neg_mul_add;
    Real column = -1.0;
    Real element = 0.0;
    Real cost = 1.0;
    for (std::size_t k = 0; k < columns_; ++k) {
      const Real candidate = rows_[pivot_at(k)];
      const auto cheaper = candidate > tolerance && rows_[at(0, k)] * element < cost * candidate;
      column = select(cheaper, Real(static_cast<double>(k)), column);
      element = select(cheaper, candidate, element);
      cost = select(cheaper, rows_[at(0, k)], cost);
    }
    // If no slack can mend the line, it and the tight constraints contradict one another.
    const auto stuck = running > 0.0 && column < 0.0;
    contradicting_ = select(stuck, entering_, contradicting_);
    running = select(stuck, Real(0.0), running);
    column = select(running > 0.0, column, Real(-1.0));
    const Real inverse = select(running > 0.0, Real(1.0) / element, Real(0.0));
    for (std::size_t k = 0; k < columns_; ++k) {
      const auto here = column == static_cast<double>(k);
      rows_.set(at(0, k), select(stuck, -rows_[pivot_at(k)], rows_[at(0, k)]));
      rows_.set(owner_at(k), select(here, entering_, rows_[owner_at(k)]));
      rows_.set(pivot_at(k), rows_[pivot_at(k)] - math::truth<Real>(here));
    }
    for (std::size_t line = 0; line < lines_; ++line) {
      Real factor = 0.0;
      for (std::size_t k = 0; k < columns_; ++k) {
        factor = select(column == static_cast<double>(k), rows_[at(line, k)], factor);
      }
      if (!any(factor != 0.0)) continue;
      factor = factor * inverse;
      for (std::size_t k = 0; k <= columns_; ++k) {
        rows_.set(at(line, k), neg_mul_add(factor, rows_[pivot_at(k)], rows_[at(line, k)]));
      }
    }
    return running;
  }

  GAVEL_INLINE void write_multipliers() const {
    const auto contradicts = contradicting_ > 0.0;
    const Real unit = select(contradicts, Real(1.0), rows_[program_.outputs[0].value + row_radius]);
    rows_.set(program_.multiplier_row(0), select(contradicts, Real(0.0), Real(1.0)));
    for (std::size_t line = 1; line < program_.output_count; ++line) {
      const auto number = static_cast<double>(line);
      Real weight = math::truth<Real>(contradicting_ == number);
      for (std::size_t k = 0; k < columns_; ++k) {
        weight = select(rows_[owner_at(k)] == number, rows_[at(0, k)], weight);
      }
      weight = weight * rows_[scale_at(line)] * unit;
      const Real spread = weight * (0x1p24 + 1);  // A certificate has room for 29 digits.
      weight = spread - (spread - weight);
      rows_.set(program_.multiplier_row(line),
                select(weight > 0.0 && weight < huge, weight, Real(0.0)));
    }
  }

  const BoundProgram& program_;
  Rows<Real> rows_;
  std::size_t columns_;
  std::size_t lines_;
  Real entering_ = -1.0;
  Real contradicting_ = -1.0;
};

}  // namespace gavel::ranges
