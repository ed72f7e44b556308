#include "search/landscape.hpp"

#include <algorithm>
#include <cmath>

#include "model/simplify.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

/// A range is wide if it is this many times the size of its value nearest to zero, or of 1.
constexpr double wide_ratio = 1e4;

std::vector<Gene> genes_of(const Model& model, const Domain& domain) {
  std::vector<Gene> genes;
  for (std::size_t k = 0; k < model.variables.size(); ++k) {
    const Variable& variable = model.variables[k];
    const auto [lower, upper, sharp] = domain.extents[k];
    const double anchor = std::min(std::max(0.0, lower), upper);
    genes.push_back(
        {.lower = lower,
         .upper = upper,
         .anchor = anchor,
         .integer = variable.integer,
         .wide = upper / wide_ratio - lower / wide_ratio > std::max(1.0, std::abs(anchor)),
         .bounded = variable.width != no_node});
    if (!genes.back().bounded) genes.back().wide = true;
  }
  return genes;
}

/// Adds a root for each.
std::vector<Cliff> add_cliffs(Formulas& formulas) {
  constexpr std::size_t most_cliffs = 64;
  Graph& graph = formulas.graph;
  std::vector<Cliff> cliffs;
  for (const NodeId id : graph.schedule(formulas.roots)) {
    const Op op = graph[id].op;
    const auto [a, b, unused] = graph[id].args;
    const bool compares = op == Op::Less || op == Op::LessEqual;
    const bool repeats = op == Op::Floor || op == Op::Ceil || op == Op::Mod;
    if (!(compares || repeats || op == Op::Sign) || cliffs.size() == most_cliffs) continue;
    formulas.roots.push_back(arity(op) == 1 ? a : graph.apply(compares ? Op::Sub : Op::Div, a, b));
    cliffs.push_back({repeats});
  }
  return cliffs;
}

}  // namespace

Landscape::Landscape(const Model& written, const Deadline& deadline)
    : model(written),
      domain(model, deadline),
      genes(genes_of(model, domain)),
      verifier(model, domain),
      formulas(simplify(model.graph, model.search_outputs(), domain.fixed, deadline)) {
  std::vector<NodeId> unexpanded = formulas.roots;
  formulas = expand_angles(std::move(formulas), deadline);
  const std::vector<double> uniforms =
      constant_values(model.graph, formulas.uniforms, domain.fixed, deadline);
  tape = compile_tape(formulas, deadline);
  std::ranges::copy(uniforms, tape.constants.begin());
  cliffs = add_cliffs(formulas);
  program =
      model.opaque ? PointProgram(*model.opaque) : PointProgram(formulas, uniforms, variables());
  formulas.roots = std::move(unexpanded);
}

bool Landscape::update(const Deadline& deadline) {
  Domain changed(model, deadline);
  if (changed.fixed != domain.fixed) return false;
  domain = std::move(changed);
  genes = genes_of(model, domain);
  verifier = Verifier(model, domain);
  const std::vector<double> uniforms =
      constant_values(model.graph, formulas.uniforms, domain.fixed, deadline);
  std::ranges::copy(uniforms, tape.constants.begin());
  program.set_uniforms(uniforms);
  return true;
}

double Landscape::work_per_individual() const {
  return 10 + 3 * static_cast<double>(variables()) + 0.5 * static_cast<double>(outputs()) +
         0.05 * static_cast<double>(tape.instructions.size());
}

bool Landscape::empty() const { return std::ranges::any_of(domain.extents, &Extent::empty); }

double Landscape::length_scale(std::size_t variable, double value) const {
  const Gene& gene = genes[variable];
  const double width = std::min(gene.upper - gene.lower, largest_double);
  return gene.wide ? std::min(width, 4 * std::max(1.0, std::abs(value))) : width;
}

}  // namespace gavel
