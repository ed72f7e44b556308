#pragma once

// Chooses the variable along which to split a box that has been pruned. No proof rests on it.

#include "proof/affine.hpp"

namespace gavel::ranges {

template <class Real>
class Splitter {
 public:
  GAVEL_INLINE Splitter(const BoundProgram& program, const Rows<Real>& rows, const Rows<Real>& box,
                        const Aim& aim)
      : program_(program), rows_(rows), box_(box), aim_(aim) {}

  /// The variable with the most blame for the errors that matter, weighted by its width.
  [[nodiscard]] GAVEL_INLINE Real variable_to_split() const {
    const Real focus_low = rows_[program_.outputs[aim_.rule.focus].value + row_low];
    const Real focused = aim_.rule.focus == 0 ? Real(0.0) : math::truth<Real>(focus_low < 0.0);
    const Real total = gather_blame(focused);

    // Blame alone would chase the boundary of a constraint that can be met. With no cutoff to
    // steer by, only the widest variables may be split.
    const double usual_share = aim_.cutoff == infinity ? 0.3 : 0;
    const Real least_share =
        select(focused > 0.0, Real(0.0),
               Real(aim_.rule.least_share < 0 ? usual_share : aim_.rule.least_share));
    const Real least_blame = select(focused > 0.0, Real(1e-6), Real(1e-3));
    Real widest = 0.0;
    for (std::size_t k = 0; k < program_.variables; ++k) {
      widest = greater(relative_width(k), widest);
    }
    Real chosen = box_too_small;
    Real best = -1.0;
    for (std::size_t k = 0; k < program_.variables; ++k) {
      const Real width = relative_width(k);
      const Real share = width / widest;
      const Real blame = rows_[program_.spare_row(k)] / (total + tiny);
      const Real score = (select(share < least_share, Real(0.0), blame) + least_blame) * share;
      const auto better = width > 0.0 && (score > best || best < 0.0);
      best = select(better, score, best);
      chosen = select(better, Real(static_cast<double>(k)), chosen);
    }
    return chosen;
  }

 private:
  /// Leaves each variable's blame in its spare row, and returns the sum.
  [[nodiscard]] GAVEL_INLINE Real gather_blame(Real focused) const {
    Real combined_error = 0.0;
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      combined_error = combined_error + corner(rows_[program_.multiplier_row(k)],
                                               rows_[program_.outputs[k].value + row_error]);
    }
    for (std::size_t k = 0; k < program_.variables; ++k) rows_.set(program_.spare_row(k), 0.0);
    Real total = 0.0;
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      const BoundOutput output = program_.outputs[k];
      Real blame = 0.0;
      for (const Link* link = program_.links_begin(output); link != program_.links_end(output);
           ++link) {
        blame = blame + rows_[link->result + 1];
      }
      const auto usable = blame > 1e-200 && blame < 1e200;
      const Real urgency = select(usable,
                                  select(focused > 0.0, Real(k == aim_.rule.focus ? 1.0 : 0.0),
                                         urgency_of(k, combined_error)),
                                  Real(0.0));
      total = total + urgency;
      const Real weight = urgency / blame;
      for (const Link* link = program_.links_begin(output); link != program_.links_end(output);
           ++link) {
        const std::size_t row = program_.spare_row(link->variable);
        rows_.set(row, rows_[row] + select(usable, weight * rows_[link->result + 1], Real(0.0)));
      }
    }
    return total;
  }

  /// How much it would help to be rid of an output's error.
  [[nodiscard]] GAVEL_INLINE Real urgency_of(std::size_t k, Real combined_error) const {
    const std::size_t value = program_.outputs[k].value;
    const Real error = rows_[value + row_error];
    const Real share = rows_[program_.multiplier_row(k)] * error / combined_error;
    const Real in_combination = select(share <= 1.0, share, Real(k == 0 ? 1.0 : 0.0));
    if (k == 0) return program_.has_objective ? in_combination : Real(0.0);
    // Rises to 1 as the margin's upper bound comes to be all error.
    Real nearness = error / (error + rows_[value + row_high]);
    nearness = select(nearness <= 1.0, nearness, Real(1.0));
    nearness = select(rows_[value + row_low] < 0.0, nearness * nearness, Real(0.0));
    nearness = nearness * nearness;
    return program_.has_objective ? in_combination + nearness * 0.1 : nearness * nearness;
  }

  /// A variable's width as a share of its first width, or of its size. It is zero if it is not
  /// worth splitting, or cannot be.
  [[nodiscard]] GAVEL_INLINE Real relative_width(std::size_t k) const {
    const Range<Real> range{box_[k], box_[program_.variables + k]};
    const Real width = range.high - range.low;
    const Real size = magnitude(range).low;
    const auto splits = width > 1e-60 && width > size * 0x1p-50 && size < huge;
    const BoxAxis axis = program_.axes[k];
    Real relative = width * axis.inverse_width;
    if (axis.inverse_width == 0) {
      // Such a variable often just names an expression, and shrinks as the others are split.
      const Real span = width / greater(size, Real(1.0));
      relative = select(span > many_magnitudes, Real(4.0), lesser(span, Real(4.0)) * 0x1p-8);
    }
    return axis.matters ? select(splits, relative + tiny, Real(0.0)) : Real(0.0);
  }

  const BoundProgram& program_;
  Rows<Real> rows_;
  Rows<Real> box_;
  const Aim& aim_;
};

}  // namespace gavel::ranges
