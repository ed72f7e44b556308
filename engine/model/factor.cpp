#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <queue>
#include <span>
#include <utility>

#include "model/polynomial.hpp"

namespace gavel {
namespace {

constexpr int deepest_factoring = 48;

/// A node, or its negative. Keeping signs apart lets a sum share nodes with its opposite.
struct Signed {
  NodeId node = no_node;
  bool negative = false;
};

using Terms = std::vector<Term*>;

/// Splits terms into groups, each by the atom that most of the remaining terms hold.
class Grouper {
 public:
  explicit Grouper(const Terms& terms) : terms_(terms), taken_(terms.size()) {
    for (std::size_t k = 0; k < terms.size(); ++k) {
      for (const Factor& factor : terms[k]->factors) holders_.emplace_back(factor.atom, k);
    }
    std::ranges::sort(holders_);
    for (std::size_t begin = 0, end = 0; begin < holders_.size(); begin = end) {
      while (end < holders_.size() && holders_[end].first == holders_[begin].first) ++end;
      if (end - begin > 1) queue_.push({end - begin, begin, end});
    }
  }

  /// The next atom that two terms or more share, or `no_node`. Those terms go into `group`.
  NodeId next(Terms& group) {
    while (!queue_.empty()) {
      const Entry entry = queue_.top();
      queue_.pop();
      const auto holders = std::span(holders_).subspan(entry.begin, entry.end - entry.begin);
      const auto free = [&](const Holder& holder) { return !taken_[holder.second]; };
      const auto count = static_cast<std::size_t>(std::ranges::count_if(holders, free));
      if (count < entry.count) {
        if (count > 1) queue_.push({count, entry.begin, entry.end});
        continue;
      }
      group.clear();
      for (const Holder& holder : holders) {
        if (free(holder)) group.push_back(terms_[holder.second]);
        taken_[holder.second] = true;
      }
      return holders.front().first;
    }
    return no_node;
  }

  [[nodiscard]] bool taken(std::size_t term) const { return taken_[term]; }

 private:
  using Holder = std::pair<NodeId, std::uint32_t>;
  struct Entry {
    std::size_t count;
    std::size_t begin;
    std::size_t end;

    bool operator<(const Entry& other) const {
      return count != other.count ? count < other.count : begin > other.begin;
    }
  };

  const Terms& terms_;
  std::vector<bool> taken_;
  std::vector<Holder> holders_;
  std::priority_queue<Entry> queue_;
};

/// Divides every term of `group` by the highest power of `atom` that divides them all.
std::uint32_t take_out(NodeId atom, const Terms& group) {
  const auto factor_in = [&](Term* term) {
    return std::ranges::find(term->factors, atom, &Factor::atom);
  };
  std::uint32_t power = std::numeric_limits<std::uint32_t>::max();
  for (Term* term : group) power = std::min(power, factor_in(term)->power);
  for (Term* term : group) {
    const auto factor = factor_in(term);
    factor->power -= power;
    if (factor->power == 0) term->factors.erase(factor);
  }
  return power;
}

class Factorer {
 public:
  Factorer(Graph& graph, const Deadline& deadline) : graph_(graph), deadline_(deadline) {}

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than `deepest_factoring`.
  Signed build(const Terms& terms, int depth) {
    Signed sum;
    Grouper grouper(terms);
    Terms group;
    while (depth < deepest_factoring) {
      const NodeId atom = grouper.next(group);
      if (atom == no_node) break;
      const NodeId common = build_power(atom, take_out(atom, group), graph_);
      const Signed rest = build(group, depth + 1);
      add(sum, {graph_.apply(Op::Mul, common, rest.node), rest.negative});
    }
    const Term* constant = nullptr;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      if (grouper.taken(k)) continue;
      if (terms[k]->factors.empty()) {
        constant = terms[k];
      } else {
        add(sum, build_term(*terms[k]));
      }
    }
    if (constant != nullptr) add(sum, build_term(*constant));
    return sum;
  }

 private:
  void add(Signed& sum, Signed part) {
    if (sum.node == no_node) {
      sum = part;
    } else {
      sum.node =
          graph_.apply(sum.negative == part.negative ? Op::Add : Op::Sub, sum.node, part.node);
    }
  }

  Signed build_term(const Term& term) {
    deadline_.poll(terms_built_++);
    NodeId product = no_node;
    for (const Factor& factor : term.factors) {
      const NodeId power = build_power(factor.atom, factor.power, graph_);
      product = product == no_node ? power : graph_.apply(Op::Mul, product, power);
    }
    size_ = abs(term.coefficient);
    if (product == no_node) {
      product = graph_.constant(size_);
    } else if (size_ != 1) {
      product = graph_.apply(Op::Mul, graph_.constant(size_), product);
    }
    return {product, term.coefficient < 0};
  }

  Graph& graph_;
  const Deadline& deadline_;
  Rational size_;
  std::size_t terms_built_ = 0;
};

}  // namespace

NodeId build_factored(Polynomial polynomial, Graph& graph, const Deadline& deadline) {
  if (polynomial.empty()) return graph.constant(0);
  Terms terms;
  for (Term& term : polynomial) terms.push_back(&term);
  const Signed sum = Factorer(graph, deadline).build(terms, 0);
  return sum.negative ? graph.apply(Op::Neg, sum.node) : sum.node;
}

NodeId build_power(NodeId base, std::uint32_t power, Graph& graph) {
  NodeId result = base;
  for (std::uint32_t bit = std::bit_floor(power) / 2; bit > 0; bit /= 2) {
    result = graph.apply(Op::Mul, result, result);
    if ((power & bit) != 0) result = graph.apply(Op::Mul, result, base);
  }
  return result;
}

}  // namespace gavel
