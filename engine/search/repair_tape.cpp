#include "search/repair_tape.hpp"

#include "model/sparse_solve.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_variables = 2000;
constexpr std::size_t most_rows = 4000;
constexpr std::size_t most_nodes = 400'000;
constexpr std::size_t most_products = 100'000;  // In forming the normal equations, and in solving.
/// How far inside an inequality to aim, in length scales.
constexpr double depth = 1e-7;
/// How firmly a variable is held at a bound that its step would cross.
constexpr double pinning = 1e3;

/// A row, or an equality's two. Once it is scaled, lengths are in each variable's length scale.
struct Residual {
  bool is_equality = false;
  Symbol shortfall;
  std::vector<std::pair<std::size_t, Symbol>> slopes;
  Symbol counts = 1;  ///< 1 where the step has to heed it, and otherwise 0.
};

class RepairBuilder {
 public:
  RepairBuilder(const Landscape& landscape, const Deadline& deadline)
      : landscape_(landscape), deadline_(deadline), formulas_(landscape.formulas) {}

  std::optional<RepairTape> build() {
    if (!differentiate()) return std::nullopt;
    const TeamShape shape{landscape_.variables(), residuals_.size()};
    std::vector<Symbol> outputs;
    Symbol old_merit;
    Symbol merit;
    for (std::size_t k = 0; k < residuals_.size(); ++k) {
      Residual& residual = residuals_[k];
      const Symbol miss =
          residual.is_equality ? residual.shortfall : apply(Op::Max, residual.shortfall, 0);
      const Symbol weight = outputs.emplace_back(normalize(residual));
      old_merit += squared(miss * input(shape.weight_row(k)));
      merit += squared(miss * weight);
    }
    outputs.insert(outputs.end(), {old_merit, merit, least_margin_});

    // A first step shows which inequalities and bounds are in the way of a second.
    const Symbol damping = input(shape.damping_row()) * apply(Op::Sqrt, merit) + 1e-14;
    std::optional<std::vector<Symbol>> step = std::vector<Symbol>(shape.variables);
    for (int pass = 0; pass < 2 && step; ++pass) step = improved(*step, damping);
    if (!step) return std::nullopt;
    for (std::size_t k = 0; k < shape.variables; ++k) {
      outputs.push_back(clamped(k, input(k) + unit(k) * (*step)[k]));
    }

    formulas_.roots.clear();
    for (const Symbol output : outputs) formulas_.roots.push_back(output.node(graph()));
    RepairTape repair{shape, compile_tape(formulas_, deadline_)};
    std::copy_n(landscape_.tape.constants.begin(), formulas_.uniforms.size(),
                repair.tape.constants.begin());
    return repair;
  }

 private:
  Graph& graph() { return formulas_.graph; }
  Symbol input(std::size_t row) { return {graph(), graph().leaf(Op::Variable, row)}; }
  static Symbol squared(Symbol a) { return a * a; }

  Symbol unit(std::size_t k) {
    const Gene& gene = landscape_.genes[k];
    const double width = gene.integer ? 0 : std::min(gene.upper - gene.lower, largest_double);
    if (!gene.wide || width == 0) return width;
    return apply(Op::Min, 4 * apply(Op::Max, apply(Op::Abs, input(k)), 1), width);
  }

  Symbol clamped(std::size_t k, Symbol value) {
    const Gene& gene = landscape_.genes[k];
    return apply(Op::Min, apply(Op::Max, value, gene.lower), gene.upper);
  }

  /// Angles are expanded afterwards, because the slope of a sine is a cosine only before.
  bool differentiate() {
    const std::vector<Row>& rows = landscape_.model.rows;
    const std::vector<NodeId> margins = std::exchange(formulas_.roots, {});
    std::size_t products = 0;
    for (std::size_t k = 0; k < rows.size(); k += rows[k].room < infinity ? 2 : 1) {
      if (deadline_.passed()) throw OutOfTime{};
      Residual& residual = residuals_.emplace_back();
      residual.is_equality = rows[k].room < infinity;
      residual.shortfall = residual.is_equality ? rows[k].room : 0;
      formulas_.roots.push_back(margins[1 + k]);
      for (const auto& [variable, slope] : gradient_of(graph(), margins[1 + k])) {
        if (unit(variable).is_zero()) continue;
        residual.slopes.emplace_back(variable, slope);
        formulas_.roots.push_back(slope.node(graph()));
      }
      products += residual.slopes.size() * residual.slopes.size();
      if (graph().size() > most_nodes || products > 2 * most_products) return false;
    }
    formulas_ = expand_angles(std::move(formulas_), deadline_);
    auto root = formulas_.roots.begin();
    for (Residual& residual : residuals_) {
      const Symbol margin(graph(), *root++);
      const Symbol room = std::exchange(residual.shortfall, residual.shortfall - margin);
      least_margin_ =
          apply(Op::Min, least_margin_,
                residual.is_equality ? room - apply(Op::Abs, residual.shortfall) : margin);
      for (auto& [variable, slope] : residual.slopes) {
        slope = Symbol(graph(), *root++) * unit(variable);
      }
    }
    return products > 0;
  }

  /// Scales it to a slope of length 1, and returns the factor.
  static Symbol normalize(Residual& residual) {
    Symbol length_squared;
    for (const auto& [variable, slope] : residual.slopes) length_squared += squared(slope);
    // Where a row is flat, it still counts as only so far away.
    const Symbol weight =
        1 / apply(Op::Sqrt, length_squared + squared(residual.shortfall * 1e-3) + 1e-200);
    for (auto& [variable, slope] : residual.slopes) slope = slope * weight;
    residual.shortfall = residual.shortfall * weight + (residual.is_equality ? 0 : depth);
    if (!residual.is_equality) residual.counts = 0;
    return weight;
  }

  /// The damped least-squares step, heeding as well whatever `step` would break.
  std::optional<std::vector<Symbol>> improved(std::span<const Symbol> step, Symbol damping) {
    SymbolMatrix matrix(step.size());
    std::vector<Symbol> right(step.size());
    for (Residual& residual : residuals_) {
      if (deadline_.passed()) throw OutOfTime{};
      if (!residual.is_equality) {
        Symbol left = residual.shortfall;
        for (const auto& [variable, slope] : residual.slopes) left += -(slope * step[variable]);
        residual.counts = apply(
            Op::Less, 0, residual.counts.is_zero() ? left : apply(Op::Max, left, residual.counts));
      }
      for (const auto& [i, slope] : residual.slopes) {
        const Symbol counted = residual.counts * slope;
        right[i] += counted * residual.shortfall;
        for (const auto& [j, other] : residual.slopes) {
          if (j >= i) matrix[j][i] = matrix[i][j] += counted * other;
        }
      }
    }
    for (std::size_t k = 0; k < step.size(); ++k) {
      matrix[k][k] += damping;
      if (step[k].is_zero()) continue;
      const Symbol wanted = input(k) + unit(k) * step[k];
      const Symbol pinned = pinning * apply(Op::NotEqual, wanted, clamped(k, wanted));
      matrix[k][k] += pinned;
      right[k] += pinned * ((clamped(k, wanted) - input(k)) / unit(k));
    }
    return solve_sparse(std::move(matrix), std::move(right), most_products);
  }

  const Landscape& landscape_;
  const Deadline& deadline_;
  Formulas formulas_;
  std::vector<Residual> residuals_;
  Symbol least_margin_ = 1;
};

}  // namespace

std::optional<RepairTape> compile_repair(const Landscape& landscape, const Deadline& deadline) {
  if (landscape.variables() > most_variables || landscape.model.rows.size() > most_rows ||
      landscape.formulas.graph.size() > most_nodes / 2) {
    return std::nullopt;
  }
  return RepairBuilder(landscape, deadline).build();
}

}  // namespace gavel
