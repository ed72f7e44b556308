#pragma once

// What happens to one box: it is excluded, or it is shrunk and a variable is chosen to split.
// No solution that costs at most the cutoff is ever lost.

#include "proof/narrowing.hpp"
#include "proof/simplex.hpp"
#include "proof/splitting.hpp"

namespace gavel::ranges {

template <class Real>
class Pruner {
 public:
  GAVEL_INLINE Pruner(const BoundProgram& program, const Rows<Real>& rows, const Rows<Real>& box,
                      const Aim& aim)
      : program_(program), rows_(rows), box_(box), aim_(aim), bound_(box[program.bound_field()]) {}

  /// The outputs must have been enclosed.
  GAVEL_INLINE void run() {
    for (std::size_t k = 0; aim_.wants_hints && k < program_.output_count; ++k) {
      box_.set(program_.hint_field(k), 0.0);
    }
    exclude_by_ranges();
    if (program_.narrows && any(open())) narrow();
    if (any(open())) {
      for (std::size_t k = 0; k < program_.variables; ++k) set_places(k);
      for (std::size_t k = 0; k < program_.output_count; ++k) {
        shrink_by_output(k);
        rows_.set(program_.multiplier_row(k), k == 0 ? 1.0 : 0.0);
      }
      if (program_.uses_simplex && any(open())) {
        Simplex<Real>(program_, rows_).solve(open());
        shrink_by_combination();
      }
      write_box();
      box_.set(program_.verdict_field(),
               Splitter<Real>(program_, rows_, box_, aim_).variable_to_split());
    }
    box_.set(program_.bound_field(), bound_);
    box_.set(program_.verdict_field(),
             select(open(), box_[program_.verdict_field()], Real(box_excluded)));
  }

 private:
  [[nodiscard]] GAVEL_INLINE auto open() const { return excluded_ == 0.0; }

  template <class Mask>
  GAVEL_INLINE void exclude(Mask where) {
    excluded_ = select(where, Real(1.0), excluded_);
  }

  template <class Mask>
  GAVEL_INLINE void mark_used(std::size_t output, Mask where, Real hint = hint_alone) const {
    const std::size_t row = program_.used_row(output);
    rows_.set(row, select(where && open(), Real(1.0), rows_[row]));
    give_hint(output, where, hint);
  }

  template <class Mask>
  GAVEL_INLINE void give_hint(std::size_t output, Mask where, Real hint) const {
    if (!aim_.wants_hints) return;
    const std::size_t field = program_.hint_field(output);
    box_.set(field, select(where && open(), hint, box_[field]));
  }

  GAVEL_INLINE void exclude_by_ranges() {
    bound_ = greater(rows_[program_.outputs[0].value + row_low], bound_);
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      const std::size_t value = program_.outputs[k].value;
      const auto fails = rows_[value + row_absent] > 0.0 ||
                         (k == 0 ? bound_ > aim_.cutoff : rows_[value + row_high] < 0.0);
      mark_used(k, fails);
      exclude(fails);
    }
  }

  /// Leaves the narrowed ends in the box.
  GAVEL_INLINE void narrow() {
    Narrower<Real> narrower(program_, rows_);
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      const Range<Real> limits{Real(k == 0 ? -infinity : 0), Real(k == 0 ? aim_.cutoff : infinity)};
      const auto takes_part = narrower.narrow(program_.outputs[k].step, limits, open());
      rows_.set(program_.multiplier_row(k), math::truth<Real>(takes_part));
    }
    narrower.carry_back();
    auto gains = narrower.failed();
    for (std::size_t k = 0; k < program_.variables; ++k) {
      const Range<Real> old = range_of_variable(k);
      const Range<Real> range = narrower.range_of(program_.outputs[program_.output_count + k].step);
      gains = gains || range.low > old.low || range.high < old.high;
      box_.set(k, range.low);
      box_.set(program_.variables + k, range.high);
    }
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      mark_used(k, gains && rows_[program_.multiplier_row(k)] > 0.0);
    }
    exclude(narrower.failed());
  }

  /// As the box was given.
  [[nodiscard]] GAVEL_INLINE Range<Real> range_of_variable(std::size_t k) const {
    return range_at(rows_, program_.outputs[program_.output_count + k].value);
  }

  GAVEL_INLINE void set_places(std::size_t k) const {
    const std::size_t value = program_.outputs[program_.output_count + k].value;
    const Real center = rows_[value + row_center];
    const Real radius = rows_[value + row_radius];
    const auto usable = radius > 1e-200 && radius < huge;
    const Real from = (box_[k] - center) / radius - line_rounding;
    const Real to = (box_[program_.variables + k] - center) / radius + line_rounding;
    rows_.set(program_.from_row(k), select(usable && from > -1.0, from, Real(-1.0)));
    rows_.set(program_.to_row(k), select(usable && to < 1.0, to, Real(1.0)));
  }

  [[nodiscard]] GAVEL_INLINE Real most_of(Real coefficient, std::size_t variable) const {
    return coefficient * select(coefficient > 0.0, rows_[program_.to_row(variable)],
                                rows_[program_.from_row(variable)]);
  }

  /// A linear function that must not be negative is at most `most`, with each variable at its
  /// best end. So this one cannot stray far from that end. Returns 1 where it gained anything.
  [[nodiscard]] GAVEL_INLINE Real shrink_variable(std::size_t variable, Real coefficient,
                                                  Real most) const {
    const Real from = rows_[program_.from_row(variable)];
    const Real to = rows_[program_.to_row(variable)];
    const Real reach = most / fabs(coefficient) + line_rounding;
    const auto gains = most >= 0.0 && reach < to - from;
    rows_.set(program_.from_row(variable), select(gains && coefficient > 0.0, to - reach, from));
    rows_.set(program_.to_row(variable), select(gains && coefficient < 0.0, from + reach, to));
    return math::truth<Real>(gains);
  }

  GAVEL_INLINE void shrink_by_output(std::size_t k) {
    const BoundOutput output = program_.outputs[k];
    const double sign = k == 0 ? -1 : 1;
    if (k == 0 ? aim_.cutoff == infinity : !any(open() && rows_[output.value + row_low] < 0.0)) {
      return;
    }
    const Real center = rows_[output.value + row_center];
    Real most = center * sign + rows_[output.value + row_error];
    for (const Link* link = program_.links_begin(output); link != program_.links_end(output);
         ++link) {
      most = most + most_of(rows_[link->result] * sign, link->variable);
    }
    most = most + ((fabs(center) + rows_[output.value + row_radius]) * sum_rounding + tiny);
    if (k == 0) most = up(most + aim_.cutoff);
    Real gained = 0.0;
    for (const Link* link = program_.links_begin(output); link != program_.links_end(output);
         ++link) {
      gained = gained + shrink_variable(link->variable, rows_[link->result] * sign, most);
    }
    mark_used(k, gained > 0.0 || most < 0.0);
    exclude(most < 0.0);
  }

  /// Adds the margins, times their multipliers, to the negated cost.
  GAVEL_INLINE void shrink_by_combination() {
    for (std::size_t k = 0; k < program_.variables; ++k) rows_.set(program_.spare_row(k), 0.0);
    Real most = 0.0;
    Real scale = 0.0;
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      const BoundOutput output = program_.outputs[k];
      const Real weight = rows_[program_.multiplier_row(k)];
      if (!any(weight > 0.0)) continue;
      const Real signed_weight = k == 0 ? -weight : weight;
      const Real center = rows_[output.value + row_center];
      most = most + select(weight > 0.0,
                           signed_weight * center + weight * rows_[output.value + row_error],
                           Real(0.0));
      scale = scale + select(weight > 0.0,
                             weight * (fabs(center) + rows_[output.value + row_radius]), Real(0.0));
      for (const Link* link = program_.links_begin(output); link != program_.links_end(output);
           ++link) {
        const std::size_t row = program_.spare_row(link->variable);
        rows_.set(row, rows_[row] + signed_weight * rows_[link->result]);
      }
    }
    for (std::size_t k = 0; k < program_.variables; ++k) {
      most = most + most_of(rows_[program_.spare_row(k)], k);
    }
    most = select(scale < huge, most + (scale * sum_rounding + tiny), Real(infinity));

    const auto with_cost = rows_[program_.multiplier_row(0)] > 0.0;
    const auto raises_bound = with_cost && open() && -most > bound_;
    bound_ = select(raises_bound, -most, bound_);
    most = select(with_cost, up(most + aim_.cutoff), most);
    Real gained = 0.0;
    for (std::size_t k = 0; k < program_.variables; ++k) {
      gained = gained + shrink_variable(k, rows_[program_.spare_row(k)], most);
    }
    const auto cuts = gained > 0.0 || most < 0.0;
    for (std::size_t k = 0; k < program_.output_count; ++k) {
      const Real weight = rows_[program_.multiplier_row(k)];
      if (k > 0) mark_used(k, weight > 0.0 && cuts, weight);
      give_hint(k, weight > 0.0 && (cuts || raises_bound), weight);
    }
    exclude(most < 0.0);
  }

  /// A little wider, with ends that take few digits in a certificate and leave its checker room.
  [[nodiscard]] GAVEL_INLINE static Range<Real> coarsened(Range<Real> range) {
    const Real room = (range.high - range.low) * 0x1p-11;
    const Real shift = room * 0x1p51;
    return hull({(range.low - room + shift) - shift, (range.high + room + shift) - shift}, range);
  }

  GAVEL_INLINE void write_box() {
    using math::ceil;
    for (std::size_t k = 0; k < program_.variables; ++k) {
      const std::size_t value = program_.outputs[program_.output_count + k].value;
      const Real center = rows_[value + row_center];
      const Real radius = rows_[value + row_radius];
      const Real slack = (fabs(center) + radius) * line_rounding + tiny;
      const Range<Real> kept{center + radius * rows_[program_.from_row(k)] - slack,
                             center + radius * rows_[program_.to_row(k)] + slack};
      Range<Real> range{box_[k], box_[program_.variables + k]};
      range = choose(radius < huge, clipped(range, kept), range);
      exclude(range.low > range.high);
      range = program_.axes[k].integer ? Range<Real>{ceil(range.low), floor(range.high)}
                                       : clipped(range_of_variable(k), coarsened(range));
      exclude(range.low > range.high);
      box_.set(k, range.low);
      box_.set(program_.variables + k, range.high);
    }
  }

  const BoundProgram& program_;
  Rows<Real> rows_;
  Rows<Real> box_;
  const Aim& aim_;
  Real bound_;
  Real excluded_ = 0.0;
};

/// Works on `Depth` neighbouring packs of boxes.
template <class Real, std::size_t Depth>
GAVEL_INLINE void prune_boxes(const BoundProgram& program, const Rows<Real>& rows,
                              const Rows<Real>& box, const Aim& aim) {
  enclose_outputs<Real, Depth>(program, rows, box);
  for (std::size_t k = 0; k < Depth; ++k) {
    Pruner<Real>(program, rows.pack(k), box.pack(k), aim).run();
  }
}

}  // namespace gavel::ranges
