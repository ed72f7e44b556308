#include "verify/domain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

/// A constant expression among the doubles.
struct Bracket {
  Definedness state = Definedness::undecided;
  double below = -infinity;  ///< At most the constant.
  double above = infinity;   ///< At least the constant.
  double nearest = undefined;
  Signs signs;
  bool sharp = false;  ///< More precision would change none of these.
};

tsl::robin_map<NodeId, Bracket> bracket_constants(const Model& model, const Deadline& deadline) {
  std::vector<NodeId> roots;
  for (const Parameter& parameter : model.parameters) roots.push_back(parameter.node);
  for (const Variable& variable : model.variables) {
    roots.insert(roots.end(), {variable.lower, variable.upper, variable.width});
  }
  std::erase(roots, no_node);
  std::ranges::sort(roots);
  roots.erase(std::ranges::unique(roots).begin(), roots.end());

  tsl::robin_map<NodeId, Bracket> brackets;
  settle_precisely(model.graph, roots, {}, {}, deadline,
                   [&](std::size_t k, const auto& value, const PreciseArithmetic& arithmetic) {
                     Bracket& bracket = brackets[roots[k]];
                     bracket.state = value.state;
                     if (!value.defined()) return value.state == Definedness::undefined;
                     const Interval down = arithmetic.rounded(value.range, MPFR_RNDD);
                     const Interval up = arithmetic.rounded(value.range, MPFR_RNDU);
                     const Interval near = arithmetic.rounded(value.range, MPFR_RNDN);
                     bracket = {
                         value.state,
                         down.low,
                         up.high,
                         near.low == near.high ? near.low : undefined,
                         arithmetic.signs(value.range),
                         down.low == down.high && up.low == up.high && near.low == near.high};
                     return bracket.sharp;
                   });
  return brackets;
}

Extent extent_of(const Variable& variable, const Bracket& lower, const Bracket& upper,
                 Signs width) {
  const bool sharp = lower.sharp && upper.sharp && (width.only_zero() || !width.zero);
  if (variable.integer) return {std::ceil(lower.above) + 0.0, std::floor(upper.below) + 0.0, sharp};
  if (width.only_zero() && std::isfinite(lower.nearest)) return {lower.nearest, lower.nearest};
  return {lower.above, upper.below, sharp};
}

Interval hull_of(const Variable& variable, const Bracket& lower, const Bracket& upper) {
  const Interval hull{variable.lower == no_node ? -infinity : lower.below,
                      variable.upper == no_node ? infinity : upper.above};
  return variable.integer ? Interval{std::ceil(hull.low), std::floor(hull.high)} : hull;
}

}  // namespace

Domain::Domain(const Model& model, const Deadline& deadline) {
  const auto brackets = bracket_constants(model, deadline);
  const auto defined = [&](NodeId node, const Origin& origin, std::string_view what,
                           std::string_view name) -> const Bracket& {
    if (const Definedness state = brackets.at(node).state; state != Definedness::defined) {
      origin.fail(fmt::format("{} \"{}\" {}", what, printable(name),
                              state == Definedness::undefined ? "is undefined"
                                                              : "cannot be shown to be defined"),
                  "look for a division by zero, or a root or logarithm of a negative number");
    }
    return brackets.at(node);
  };
  for (const Parameter& parameter : model.parameters) {
    defined(parameter.node, parameter.origin, "parameter", parameter.name);
  }

  for (const Variable& variable : model.variables) {
    const auto bound = [&](NodeId node, double otherwise) {
      if (node == no_node) {
        return Bracket{Definedness::defined, otherwise, otherwise, otherwise, {}, true};
      }
      return defined(node, variable.bounds_origin, "a bound of", variable.name);
    };
    const Bracket lower = bound(variable.lower, -largest_double);
    const Bracket upper = bound(variable.upper, largest_double);
    const Signs width =
        variable.width == no_node ? Signs{.positive = true} : brackets.at(variable.width).signs;
    if (width.only_negative()) {
      variable.bounds_origin.fail(
          fmt::format("reversed bounds: \"{}\" would run from {} down to {}",
                      printable(variable.name), lower.nearest, upper.nearest),
          "write [lower, upper]");
    }

    extents.push_back(extent_of(variable, lower, upper, width));
    hulls.push_back(hull_of(variable, lower, upper));
    fixed.push_back(width.only_zero() ? variable.lower : no_node);
  }
}

}  // namespace gavel
