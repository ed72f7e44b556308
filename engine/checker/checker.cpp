#include "checker/checker.hpp"

#include <fmt/format.h>

#include <atomic>
#include <ranges>

#include "checker/descent.hpp"
#include "checker/heading.hpp"
#include "checker/identities.hpp"
#include "checker/refuter.hpp"

namespace gavel::checker {
namespace {

constexpr std::size_t duties_at_once = 1024;

void confirm_point(const Claim::Optimum& optimum, double least_cost, Statement& statement) {
  Graph& graph = statement.graph;
  std::vector<NodeId> margins = statement.bound_margins();
  margins.insert(margins.end(), statement.outputs.begin() + 1, statement.outputs.end());
  // The margins ignore the value given for a variable whose bounds are equal.
  const Box bounds = statement.bounds();
  const std::size_t count = optimum.point.size();
  const auto is_inside = [&](std::size_t k) {
    return bounds[k] <= optimum.point[k] && optimum.point[k] <= bounds[count + k];
  };
  if (!std::ranges::all_of(std::views::iota(std::size_t{0}, count), is_inside) ||
      !statement.all_hold(margins, optimum.point)) {
    throw Rejection("the point is not shown to be a solution");
  }
  const NodeId cost = statement.outputs[0];
  const NodeId scale = graph.apply(Op::Max, graph.constant(1), graph.apply(Op::Abs, cost));
  const NodeId allowance = graph.apply(Op::Mul, graph.constant(optimum.gap), scale);
  const NodeId most = graph.apply(Op::Add, graph.constant(least_cost), allowance);
  if (!statement.all_hold(std::array{graph.apply(Op::Sub, most, cost)}, optimum.point)) {
    throw Rejection("the point's objective is not shown to be within the gap of the bound");
  }
}

/// The lemma's margin, less its squares, has to be the weighted sum of margins that hold.
bool follows(const Rewrites::Lemma& lemma, NodeId margin, std::span<const NodeId> outputs,
             const Statement& statement, Identities& identities) {
  Plain& plain = identities.formulas();
  const auto is_strict = [&](NodeId id) { return plain.graph()[id].op == Op::Strict; };
  const auto loose = [&](NodeId id) { return is_strict(id) ? plain.graph()[id].args[0] : id; };
  NodeId sum = plain.number(0);
  bool sum_is_strict = false;
  for (const auto& [weight, output] : lemma.outputs) {
    sum = plain.apply(Op::Add, sum,
                      plain.apply(Op::Mul, plain.number(weight), loose(outputs[output])));
    sum_is_strict = sum_is_strict || is_strict(outputs[output]);
  }
  std::vector<NodeId> bases;
  for (const auto& square : lemma.squares) bases.push_back(square.second);
  bases = statement.copy_to(plain, bases);
  NodeId rest = loose(margin);
  for (std::size_t k = 0; k < bases.size(); ++k) {
    const NodeId square = plain.apply(Op::Mul, bases[k], bases[k]);
    rest = plain.apply(Op::Sub, rest,
                       plain.apply(Op::Mul, plain.number(lemma.squares[k].first), square));
  }
  return (sum_is_strict || !is_strict(margin)) && identities.extends(sum, rest);
}

void confirm_rewrites(const Rewrites& rewrites, const Statement& statement,
                      Identities& identities) {
  // Of equal formulas the first is kept, and only a number that is kept can be worked with.
  for (const NodeId id : statement.graph.schedule(rewrites.outputs)) {
    if (const Rational* literal = statement.graph.literal(id)) {
      identities.formulas().number(*literal);
    }
  }
  const std::vector<NodeId> rewritten = statement.copy_to(identities.formulas(), rewrites.outputs);
  const std::vector<NodeId> written = statement.copy_to(identities.formulas(), statement.outputs);
  for (std::size_t k = 0; k < written.size(); ++k) {
    if (written[k] == rewritten[k]) continue;
    throw Rejection(fmt::format("the certificate's formula for {} is not shown to be the problem's",
                                k == 0 ? "the objective" : fmt::format("inequality {}", k)));
  }
  for (std::size_t k = 0; k < rewrites.lemmas.size(); ++k) {
    if (!follows(rewrites.lemmas[k], rewritten[written.size() + k], written, statement,
                 identities)) {
      throw Rejection(fmt::format("lemma {} is not shown to follow from the constraints", k + 1));
    }
  }
}

/// Adds two outputs for each slope.
void confirm_slopes(Rewrites& rewrites, Statement& statement, Identities& identities) {
  if (rewrites.slopes.empty()) return;
  Descent descent(statement, rewrites.outputs);
  std::vector<NodeId> slopes;
  for (const auto& [variable, slope] : rewrites.slopes) {
    slopes.insert(slopes.end(), {slope, descent.slope(variable)});
    std::ranges::copy(descent.margins(variable, slope), std::back_inserter(rewrites.outputs));
  }
  slopes = statement.copy_to(identities.formulas(), slopes);
  for (std::size_t k = 0; k < rewrites.slopes.size(); ++k) {
    if (identities.extends(slopes[2 * k + 1], slopes[2 * k])) continue;
    throw Rejection(
        fmt::format("the certificate's slope along {} is not shown to be the objective's",
                    statement.variables[rewrites.slopes[k].first].name));
  }
}

/// The cost becomes a margin too: it has to be defined, and below `least_cost`.
Margins margins_of(const Rewrites& rewrites, double least_cost, Statement& statement) {
  Graph& graph = statement.graph;
  Margins margins{rewrites.outputs, Plain(), {}};
  NodeId& cost = margins.written[0];
  cost = least_cost == infinity
             ? graph.apply(Op::Mul, graph.constant(0), cost)
             : graph.apply(Op::Strict, graph.apply(Op::Sub, graph.constant(least_cost), cost));
  margins.copied = statement.copy_to(margins.plain, margins.written);
  return margins;
}

Rejection unmet(const Duty& duty, std::span<const Variable> variables) {
  constexpr std::size_t most_shown = 8;
  std::string place;
  for (std::size_t k = 0; k < std::min(variables.size(), most_shown); ++k) {
    place += fmt::format("{}{} in [{}, {}]", k == 0 ? "" : ", ", variables[k].name, duty.box[k],
                         duty.box[variables.size() + k]);
  }
  return Rejection{fmt::format("the claim is not shown for {}{}", place,
                               variables.size() > most_shown ? ", ..." : "")};
}

void confirm_tree(Tree& tree, const Statement& statement, const Margins& margins, Workers& workers,
                  const std::stop_token& stop, Verification& report) {
  std::vector<std::optional<Refuter>> refuters(workers.count());
  std::vector<Duty> duties{{statement.bounds(), tree.read_first_box(), {}}};
  while (!duties.empty()) {
    std::atomic<const Duty*> unmet_duty = nullptr;
    workers.for_each(duties.size(), [&](std::size_t k, std::size_t worker) {
      std::optional<Refuter>& refuter = refuters[worker];
      if (unmet_duty != nullptr || stop.stop_requested()) return;
      if (!(refuter ? *refuter : refuter.emplace(statement, margins)).meets(duties[k])) {
        unmet_duty = &duties[k];
      }
    });
    if (stop.stop_requested()) throw Rejection("the check was interrupted");
    if (unmet_duty != nullptr) throw unmet(*unmet_duty, statement.variables);
    duties.clear();
    while (duties.size() < duties_at_once) {
      std::optional<Duty> duty = tree.next();
      if (!duty) break;
      duties.push_back(std::move(*duty));
    }
  }
  report.boxes = tree.boxes();
  for (const std::optional<Refuter>& refuter : refuters) {
    if (refuter) report.enclosed_boxes += refuter->enclosed_boxes();
  }
}

/// The tree has to exclude even the points that are in doubt, and the point must not be one.
void confirm(const Model& written, std::istream& file, Workers& workers,
             const std::stop_token& stop, Verification& report) {
  const Model model = loosened(written);
  const Claim claim = read_claim(file, model);
  Statement statement(model);
  Rewrites rewrites = read_rewrites(file, model, statement);
  const std::streamoff start = file.tellg();
  const auto bytes = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg() - start);
  if (bytes < claim.tree_bytes) throw Rejection("the certificate is cut short");
  if (bytes > claim.tree_bytes) throw Rejection("something follows the end of the certificate");
  file.seekg(start);

  const double least_cost = claim.optimum ? model.oriented(claim.optimum->bound) : infinity;
  if (claim.optimum) {
    Statement strict(written);
    confirm_point(*claim.optimum, least_cost, strict);
  }
  Identities identities;
  confirm_rewrites(rewrites, statement, identities);
  confirm_slopes(rewrites, statement, identities);
  const Margins margins = margins_of(rewrites, least_cost, statement);
  Tree tree(*file.rdbuf(), bytes, model.variables, rewrites.outputs.size(), least_cost);
  confirm_tree(tree, statement, margins, workers, stop, report);

  report.holds = true;
  report.verdict = claim.optimum ? Verdict::optimal : Verdict::infeasible;
  if (!claim.optimum) return;
  report.bound = claim.optimum->bound;
  report.gap = claim.optimum->gap;
  for (const Variable& variable : model.variables) {
    report.point.values.push_back(variable.shown(claim.optimum->point[report.point.names.size()]));
    report.point.names.push_back(variable.name);
  }
}

}  // namespace

Verification check(const Model& model, std::istream& file, Workers& workers,
                   const std::stop_token& stop) {
  Verification report;
  try {
    confirm(model, file, workers, stop, report);
  } catch (const Rejection& rejection) {
    report.reason = rejection.what();
  }
  return report;
}

}  // namespace gavel::checker
