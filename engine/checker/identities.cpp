#include "checker/identities.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace gavel::checker {
namespace {

constexpr std::int64_t first_steps = 20'000'000;
constexpr std::int64_t steps_for_each_node = 500;
constexpr std::uint64_t highest_power = 1 << 20;
constexpr std::size_t most_coefficient_bits = 1 << 16;

constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;

std::uint64_t times(std::uint64_t a, std::uint64_t b) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{a} * b;
  return ((static_cast<std::uint64_t>(product) & prime) +
          static_cast<std::uint64_t>(product >> 61)) %
         prime;
}

std::uint64_t raised(std::uint64_t base, std::uint64_t power) {
  std::uint64_t result = 1;
  for (; power != 0; power >>= 1, base = times(base, base)) {
    if (power % 2 == 1) result = times(result, base);
  }
  return result;
}

std::uint64_t over(std::uint64_t a, std::uint64_t b) {
  return b == 1 ? a : times(a, raised(b, prime - 2));
}

std::uint64_t residue(const Rational& value) {
  return over(mpz_fdiv_ui(value.get_num_mpz_t(), prime), mpz_fdiv_ui(value.get_den_mpz_t(), prime));
}

std::uint64_t scattered(std::uint64_t seed) {
  return mix_hash(mix_hash(mix_hash(1, seed), 2), 3) % prime;
}

/// Whether the operation is defined exactly where all its operands are.
bool is_total(Op op) {
  constexpr std::array total = {Op::Constant, Op::Pi,  Op::Variable, Op::Neg, Op::Add,
                                Op::Sub,      Op::Mul, Op::Sin,      Op::Cos, Op::Exp,
                                Op::Abs,      Op::Min, Op::Max};
  return std::ranges::find(total, op) != total.end();
}

}  // namespace

/// Shows that `a - b` is the zero polynomial, by writing out its newest node again and again.
class Identities::Difference {
 public:
  Difference(Identities& owner, NodeId a, NodeId b) : owner_(owner), graph_(owner.plain_.graph()) {
    Polynomial& first = claims_.emplace_back();
    add(first, 1, {}, {a});
    add(first, -1, {}, {b});
  }

  bool is_zero() {
    while (!claims_.empty()) {
      Polynomial claim = std::move(claims_.back());
      claims_.pop_back();
      while (!claim.empty()) {
        if (!reduce(claim) || owner_.steps_left_ < 0 || too_large_) return false;
      }
    }
    return !too_large_;
  }

 private:
  /// Powers of nodes, the newest first.
  using Monomial = std::vector<std::pair<NodeId, std::uint64_t>>;
  using Polynomial = std::map<Monomial, Rational, std::greater<>>;

  void add(Polynomial& sum, Rational coefficient, Monomial factors,
           std::initializer_list<NodeId> more) {
    for (const NodeId node : more) {
      if (const Rational* literal = graph_.literal(node)) {
        coefficient *= *literal;
        continue;
      }
      auto place = std::ranges::find_if(factors, [&](auto factor) { return factor.first <= node; });
      if (place == factors.end() || place->first != node) place = factors.insert(place, {node, 0});
      too_large_ = too_large_ || ++place->second > highest_power;
    }
    const std::size_t bits = mpz_sizeinbase(coefficient.get_num_mpz_t(), 2) +
                             mpz_sizeinbase(coefficient.get_den_mpz_t(), 2);
    too_large_ = too_large_ || bits > most_coefficient_bits;
    owner_.steps_left_ -= static_cast<std::int64_t>(1 + factors.size() / 4 + bits / 256);
    const auto entry = sum.try_emplace(std::move(factors)).first;
    entry->second += coefficient;
    if (entry->second == 0) sum.erase(entry);
  }

  /// Takes out the terms with the highest power of the newest node. Returns false if it is stuck.
  bool reduce(Polynomial& claim) {
    if (claim.begin()->first.empty()) return false;
    const auto [node, power] = claim.begin()->first[0];
    Polynomial cofactor;
    std::uint64_t value = 0;
    while (!claim.empty() && !claim.begin()->first.empty() &&
           claim.begin()->first[0] == std::pair(node, power)) {
      auto term = claim.extract(claim.begin());
      term.key().erase(term.key().begin());
      std::uint64_t product = residue(term.mapped());
      for (const auto& [other, count] : term.key()) {
        product = times(product, raised(owner_.facts_[other].residue, count));
      }
      value = (value + product) % prime;
      --owner_.steps_left_;
      cofactor.insert(cofactor.end(), std::move(term));
    }
    if (value == 0) {  // These seem to cancel whatever the node is, so it need not be opened.
      claims_.push_back(std::move(cofactor));
      return true;
    }
    return std::ranges::all_of(cofactor, [&, node = node, power = power](const auto& term) {
      return add_opened(claim, term.second, term.first, node, power);
    });
  }

  /// Adds a term times a power of `node`, with one factor of that written out.
  bool add_opened(Polynomial& sum, const Rational& coefficient, Monomial factors, NodeId node,
                  std::uint64_t power) {
    const Op op = graph_[node].op;
    const auto [a, b, unused] = graph_[node].args;
    const std::uint64_t opened = op == Op::Cos ? 2 : 1;
    if (power < opened) return false;
    if (power > opened) factors.insert(factors.begin(), {node, power - opened});
    switch (op) {
      case Op::Neg: add(sum, -coefficient, factors, {a}); return true;
      case Op::Mul: add(sum, coefficient, factors, {a, b}); return true;
      case Op::Add:
      case Op::Sub:
        add(sum, coefficient, factors, {a});
        add(sum, op == Op::Add ? coefficient : Rational(-coefficient), factors, {b});
        return true;
      case Op::Cos: {
        const NodeId sine = owner_.facts_[a].sine;
        add(sum, coefficient, factors, {});
        add(sum, -coefficient, factors, {sine, sine});
        return true;
      }
      default: return false;
    }
  }

  Identities& owner_;
  const Graph& graph_;
  std::vector<Polynomial> claims_;  // The difference is zero if each of these is.
  bool too_large_ = false;
};

Identities::Identities()
    : plain_([this](NodeId id) { return merge(id); }), steps_left_(first_steps) {}

std::uint64_t Identities::residue_of(NodeId id) const {
  const Graph& graph = plain_.graph();
  const auto operand = [&](unsigned k) { return facts_[graph[id].args.at(k)].residue; };
  switch (graph[id].op) {
    case Op::Constant: return residue(*graph.literal(id));
    case Op::Neg: return (prime - operand(0)) % prime;
    case Op::Add: return (operand(0) + operand(1)) % prime;
    case Op::Sub: return (operand(0) + prime - operand(1)) % prime;
    case Op::Mul: return times(operand(0), operand(1));
    case Op::Sin:
    case Op::Cos: {  // A point of the unit circle, from the tangent of half its angle.
      const std::uint64_t t = scattered(~std::uint64_t{graph[id].args[0]});
      const std::uint64_t squared = times(t, t);
      return over(graph[id].op == Op::Sin ? times(2, t) : (1 + prime - squared) % prime,
                  (1 + squared) % prime);
    }
    default: return scattered(id);
  }
}

NodeId Identities::merge(NodeId id) {
  if (id < facts_.size()) return facts_[id].merged;
  const Node node = plain_.graph()[id];
  const auto total = [&](NodeId operand) { return facts_[operand].total; };
  facts_.push_back(
      {residue_of(id), is_total(node.op) && std::ranges::all_of(node.operands(), total), id});
  if (node.op == Op::Sin) facts_[node.args[0]].sine = id;
  steps_left_ += steps_for_each_node;
  const auto [first, last] = by_residue_.equal_range(facts_[id].residue);
  for (auto other = first; other != last && --steps_left_ > 0; ++other) {
    if (is_defined_wherever(other->second, id) && extends(id, other->second)) {
      return facts_[id].merged = other->second;
    }
  }
  by_residue_.emplace(facts_[id].residue, id);
  return id;
}

bool Identities::extends(NodeId a, NodeId b) {
  return is_defined_wherever(a, b) && Difference(*this, a, b).is_zero();
}

/// A formula is defined where the partial operations that it reaches through total ones are.
/// So this holds if `a` reaches each of those that `b` does.
bool Identities::is_defined_wherever(NodeId a, NodeId b) {
  std::map<NodeId, bool, std::greater<>> pending;  // Whether `a` reaches the node.
  std::size_t unmatched = 0;
  const auto reach = [&](NodeId id, bool from_a) {
    if (facts_[id].total) return;
    const auto [entry, added] = pending.try_emplace(id, from_a);
    if (added && !from_a) ++unmatched;
    if (!added && from_a && !std::exchange(entry->second, true)) --unmatched;
  };
  reach(a, true);
  reach(b, false);
  while (unmatched > 0 && --steps_left_ > 0) {
    const auto [id, from_a] = *pending.begin();
    pending.erase(pending.begin());
    const Node& node = plain_.graph()[id];
    if (!from_a && !is_total(node.op)) return false;
    if (!from_a) --unmatched;
    if (!is_total(node.op)) continue;
    for (const NodeId operand : node.operands()) reach(operand, from_a);
  }
  return unmatched == 0;
}

}  // namespace gavel::checker
