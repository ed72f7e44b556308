#include "model/simplify.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "model/folding.hpp"
#include "model/polynomial.hpp"

namespace gavel {
namespace {

/// A product with a constant more extreme than this keeps its order, lest doubles overflow.
constexpr std::size_t most_scale_bits = 200;
constexpr std::uint32_t highest_power_to_expand = 64;
/// Products are flattened through shared nodes too; this cap keeps that linear.
constexpr int most_nodes_in_a_term = 96;

/// About how many binary places a number is from 1.
std::size_t scale_in_bits(const Rational& value) {
  const auto [fewer, more] = std::minmax(
      {mpz_sizeinbase(value.get_num_mpz_t(), 2), mpz_sizeinbase(value.get_den_mpz_t(), 2)});
  return more - fewer;
}

/// Whether the operation is defined wherever its operands are.
bool is_total(Op op) {
  constexpr std::array total = {Op::Constant, Op::Variable, Op::Neg, Op::Add, Op::Sub, Op::Mul,
                                Op::Sin,      Op::Cos,      Op::Exp, Op::Abs, Op::Min, Op::Max};
  return std::ranges::find(total, op) != total.end();
}

class Simplifier {
 public:
  Simplifier(const Graph& graph, std::span<const NodeId> roots, std::span<const NodeId> fixed,
             const Deadline& deadline)
      : source_(graph),
        deadline_(deadline),
        order_(graph.schedule(roots)),
        uses_(graph.count_uses(order_, roots)),
        varies_(graph.size()),
        rationals_(graph.size()),
        needed_(graph.size()),
        images_(graph.size(), no_node) {
    find_varying(fixed);
    fold_constants();
    for (const NodeId root : roots) needed_[root] = true;
    for (const NodeId id : std::views::reverse(order_)) {
      if (needed_[id]) plan(id);
    }
    for (const NodeId id : order_) {
      if (needed_[id]) images_[id] = build(id);
    }
    for (const NodeId root : roots) result_.roots.push_back(images_[root]);
  }

  Formulas take() { return std::move(result_); }

 private:
  void find_varying(std::span<const NodeId> fixed) {
    for (const NodeId id : order_) {
      const Node& node = source_[id];
      varies_[id] = node.op == Op::Variable
                        ? fixed.empty() || fixed[node.index()] == no_node
                        : std::ranges::any_of(node.operands(),
                                              [&](NodeId arg) -> bool { return varies_[arg]; });
    }
  }

  void fold_constants() {
    for (const NodeId id : order_) {
      deadline_.poll(steps_++);
      const Node& node = source_[id];
      std::optional<Rational> value;
      const auto known = [&](NodeId operand) { return rationals_[operand] != nullptr; };
      if (arity(node.op) > 0 && std::ranges::all_of(node.operands(), known)) {
        value = fold_arithmetic(node.op, *rationals_[node.args[0]],
                                *rationals_[node.operands().back()]);
      }
      const Rational* rational = value ? &*value : source_.literal(id);
      if (rational == nullptr || bit_size(*rational) > most_constant_bits) continue;
      rationals_[id] = value ? &folded_.emplace_back(std::move(*value)) : rational;
    }
  }

  /// The exponent of a power, if it is a whole number no larger than `highest_power_to_expand`;
  /// else zero.
  [[nodiscard]] int small_exponent(const Node& node) const {
    const Rational* exponent = node.op == Op::Pow ? rationals_[node.args[1]] : nullptr;
    if (exponent == nullptr || !is_integer(*exponent)) return 0;
    const bool small = mpz_cmpabs_ui(exponent->get_num_mpz_t(), highest_power_to_expand) <= 0;
    return small ? static_cast<int>(exponent->get_num().get_si()) : 0;
  }

  [[nodiscard]] bool is_sum(NodeId id) const {
    return varies_[id] && (source_[id].op == Op::Add || source_[id].op == Op::Sub);
  }

  [[nodiscard]] bool is_product(NodeId id) const {
    const Node& node = source_[id];
    const auto extreme = [&](NodeId arg) {
      return rationals_[arg] != nullptr && scale_in_bits(*rationals_[arg]) > most_scale_bits;
    };
    if (!varies_[id] || std::ranges::any_of(node.operands(), extreme)) return false;

    if (node.op == Op::Div) {
      return rationals_[node.args[1]] != nullptr && *rationals_[node.args[1]] != 0;
    }
    return node.op == Op::Mul || node.op == Op::Neg || small_exponent(node) > 0;
  }

  /// Marks what building `id` will need. Users come before their operands.
  void plan(NodeId id) {
    if (is_sum(id) || is_product(id)) {
      for (const Term& term : plans_.emplace_back(flatten(id))) {
        for (const Factor& factor : term.factors) needed_[factor.atom] = true;
      }
    } else if (varies_[id]) {
      for (const NodeId operand : source_[id].operands()) needed_[operand] = true;
    }
  }

  /// Reads `root` as a sum of products. A shared sum stays an atom, and nothing is expanded.
  Polynomial flatten(NodeId root) {
    Polynomial terms;
    std::vector<std::pair<NodeId, Rational>> sums;  // Each with its multiplier.
    const auto take = [&](NodeId id, Rational multiplier) {
      deadline_.poll(steps_++);
      Term term{std::move(multiplier), {}};
      const bool alone = flatten_product(id, root, term);
      if (alone && term.factors.size() == 1 && term.factors[0].power == 1 &&
          is_sum(term.factors[0].atom)) {
        sums.emplace_back(term.factors[0].atom, std::move(term.coefficient));
      } else {
        terms.push_back(std::move(term));
      }
    };
    take(root, 1);
    while (!sums.empty()) {
      auto [id, multiplier] = std::move(sums.back());
      sums.pop_back();
      do {  // Sums as written lean left.
        const Node& node = source_[id];
        take(node.args[1], node.op == Op::Sub ? Rational(-multiplier) : multiplier);
        id = node.args[0];
      } while (is_sum(id) && uses_[id] == 1);
      take(id, std::move(multiplier));
    }
    std::ranges::reverse(terms);
    return terms;
  }

  /// Multiplies `term` by `id`. Returns whether nothing that it met has another user.
  bool flatten_product(NodeId id, NodeId root, Term& term) {
    bool alone = true;
    pending_.assign(1, {id, 1});
    atoms_.clear();
    for (int visited = 0; !pending_.empty(); ++visited) {
      const auto [next, power] = pending_.back();
      pending_.pop_back();
      const Node& node = source_[next];
      if (rationals_[next] != nullptr && absorb(*rationals_[next], power, false, term)) continue;
      alone = alone && (next == root || uses_[next] == 1);
      if (visited >= most_nodes_in_a_term || !is_product(next) || !open(node, power, term)) {
        atoms_.push_back({next, power});
      }
    }
    term.factors = atoms_;
    return alone;
  }

  /// Queues the factors of a product, unless that would make a power or a coefficient too large.
  bool open(const Node& node, std::uint32_t power, Term& term) {
    if (node.op == Op::Mul) pending_.push_back({node.args[1], power});
    if (node.op == Op::Neg && power % 2 == 1) term.coefficient = -term.coefficient;
    if (node.op == Op::Div && !absorb(*rationals_[node.args[1]], power, true, term)) return false;
    if (node.op == Op::Pow) power *= small_exponent(node);
    if (power > highest_power_to_expand) return false;
    pending_.push_back({node.args[0], power});
    return true;
  }

  static bool absorb(const Rational& value, std::uint32_t power, bool divide, Term& term) {
    if (bit_size(term.coefficient) + power * bit_size(value) > 2 * most_constant_bits ||
        scale_in_bits(term.coefficient) + power * scale_in_bits(value) > 4 * most_scale_bits) {
      return false;
    }
    for (std::uint32_t k = 0; k < power; ++k) {
      divide ? term.coefficient /= value : term.coefficient *= value;
    }
    return true;
  }

  NodeId build(NodeId id) {
    deadline_.poll(steps_++);
    Graph& graph = result_.graph;
    const Node& node = source_[id];
    if (rationals_[id] != nullptr) return graph.constant(*rationals_[id]);
    if (!varies_[id]) {
      result_.uniforms.push_back(id);
      return graph.leaf(Op::Uniform, result_.uniforms.size() - 1);
    }
    if (node.op == Op::Variable) return graph.leaf(Op::Variable, node.index());
    if (is_sum(id) || is_product(id)) return build_planned_polynomial();

    std::array<NodeId, 3> args{};
    std::ranges::transform(node.operands(), args.begin(), [&](NodeId arg) { return images_[arg]; });
    if (const int exponent = small_exponent(node); exponent < 0) {
      return graph.apply(Op::Div, graph.constant(1), build_power(args[0], -exponent, graph));
    }
    if (node.op == Op::Pow && rationals_[node.args[1]] != nullptr &&
        *rationals_[node.args[1]] == 0.5) {
      return graph.apply(Op::Sqrt, args[0]);
    }
    return graph.apply(node.op, args[0], args[1], args[2]);
  }

  NodeId build_planned_polynomial() {
    Graph& graph = result_.graph;
    Polynomial terms = std::move(plans_.back());
    plans_.pop_back();
    for (Term& term : terms) {
      for (Factor& factor : term.factors) factor.atom = images_[factor.atom];
    }
    collect(terms, graph, deadline_);

    // A cancelled term still limits the domain, unless it is defined everywhere.
    for (auto id = static_cast<NodeId>(total_.size()); id < graph.size(); ++id) {
      const auto total = [&](NodeId operand) -> bool { return total_[operand]; };
      total_.push_back(is_total(graph[id].op) && std::ranges::all_of(graph[id].operands(), total));
    }
    std::erase_if(terms, [&](const Term& term) {
      const auto total = [&](const Factor& factor) -> bool { return total_[factor.atom]; };
      return term.coefficient == 0 && std::ranges::all_of(term.factors, total);
    });
    return build_factored(std::move(terms), graph, deadline_);
  }

  const Graph& source_;
  const Deadline& deadline_;
  std::size_t steps_ = 0;
  std::vector<NodeId> order_;
  std::vector<std::uint32_t> uses_;
  std::vector<bool> varies_;
  std::vector<const Rational*> rationals_;  // The nodes whose values are known, modest rationals.
  std::deque<Rational> folded_;
  std::vector<bool> needed_;
  std::vector<Polynomial> plans_;  // Made from the roots down, and used from the leaves up.
  std::vector<Factor> pending_;
  Monomial atoms_;
  std::vector<NodeId> images_;
  std::vector<bool> total_;  // By node of the result.
  Formulas result_;
};

}  // namespace

Formulas simplify(const Graph& graph, std::span<const NodeId> roots, std::span<const NodeId> fixed,
                  const Deadline& deadline) {
  return Simplifier(graph, roots, fixed, deadline).take();
}

}  // namespace gavel
