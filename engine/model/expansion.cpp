#include "model/expansion.hpp"

#include <utility>

namespace gavel {
namespace {

constexpr int highest_power = 16;
constexpr std::size_t most_growth = 8;
constexpr std::size_t most_coefficient_bits = 4096;

void add_term(Expansion& sum, Monomial factors, const Rational& coefficient) {
  normalize(factors);
  const auto entry = sum.try_emplace(std::move(factors)).first;
  entry->second += coefficient;
  if (entry->second == 0) sum.erase(entry);
}

/// A term that is still to be multiplied by some nodes.
struct Partial {
  Term term;
  std::vector<NodeId> pending;
};

/// Takes in one pending node. A sum leaves its second half in `others`.
void absorb(const Graph& graph, Partial& partial, std::vector<Partial>& others) {
  const NodeId id = partial.pending.back();
  partial.pending.pop_back();
  const Op op = graph[id].op;
  const auto [a, b, unused] = graph[id].args;
  const Rational* right = arity(op) == 2 ? graph.literal(b) : nullptr;
  Rational& coefficient = partial.term.coefficient;
  if (op == Op::Constant) {
    coefficient *= *graph.literal(id);
  } else if (op == Op::Add || op == Op::Sub) {
    others.emplace_back(partial).pending.push_back(a);
    partial.pending.push_back(b);
    if (op == Op::Sub) coefficient = -coefficient;
  } else if (op == Op::Neg) {
    partial.pending.push_back(a);
    coefficient = -coefficient;
  } else if (op == Op::Mul && a == b) {
    partial.term.factors.push_back({a, 2});
  } else if (op == Op::Mul) {
    partial.pending.insert(partial.pending.end(), {a, b});
  } else if (op == Op::Div && right != nullptr && *right != 0) {
    partial.pending.push_back(a);
    coefficient /= *right;
  } else if (op == Op::Pow && right != nullptr && is_integer(*right) && *right >= 1 &&
             *right <= highest_power) {
    const auto power = static_cast<std::uint32_t>(right->get_num().get_ui());
    if (graph.literal(a) != nullptr) {
      partial.pending.insert(partial.pending.end(), power, a);
    } else {
      partial.term.factors.push_back({a, power});
    }
  } else {
    partial.term.factors.push_back({id});
  }
}

}  // namespace

std::optional<Expansion> expand(const Graph& graph, NodeId root, std::size_t most_steps) {
  Expansion sum;
  std::vector<Partial> partials{{{1, {}}, {root}}};
  std::size_t steps = 0;
  while (!partials.empty()) {
    Partial partial = std::move(partials.back());
    partials.pop_back();
    while (!partial.pending.empty()) {
      absorb(graph, partial, partials);
      steps += 1 + (partial.pending.size() + partial.term.factors.size()) / 16;
      if (steps > most_steps || bit_size(partial.term.coefficient) > most_coefficient_bits) {
        return std::nullopt;
      }
    }
    add_term(sum, std::move(partial.term.factors), partial.term.coefficient);
  }
  return sum;
}

void add_multiple(Expansion& sum, const Rational& factor, const Expansion& part) {
  for (const auto& [factors, coefficient] : part) add_term(sum, factors, factor * coefficient);
}

void add_square(Expansion& sum, const Rational& factor, const Expansion& base) {
  for (auto a = base.begin(); a != base.end(); ++a) {
    const Rational scale = factor * a->second;
    for (auto b = a; b != base.end(); ++b) {
      Monomial factors = a->first;
      factors.insert(factors.end(), b->first.begin(), b->first.end());
      add_term(sum, std::move(factors), scale * b->second * (a == b ? 1 : 2));
    }
  }
}

Expansion without_squared_sines(const Expansion& given, Graph& graph, const Deadline& deadline) {
  const auto is_squared_sine = [&](Factor f) { return f.power > 1 && graph[f.atom].op == Op::Sin; };
  Expansion terms = given;
  std::size_t steps = 0;
  for (bool changed = true; changed && terms.size() <= most_growth * given.size();) {
    changed = false;
    for (const auto& [factors, coefficient] : std::exchange(terms, {})) {
      deadline.poll(steps++);
      Monomial rest = factors;
      if (const auto sine = std::ranges::find_if(rest, is_squared_sine); sine != rest.end()) {
        sine->power -= 2;
        const NodeId cosine = graph.apply(Op::Cos, graph[sine->atom].args[0]);
        Monomial with_cosine = rest;
        with_cosine.push_back({cosine, 2});
        add_term(terms, std::move(with_cosine), -coefficient);
        changed = true;
      }
      add_term(terms, std::move(rest), coefficient);
    }
  }
  return terms.size() <= given.size() ? terms : given;
}

NodeId build_expansion(const Expansion& expansion, Graph& graph, const Deadline& deadline) {
  Polynomial terms;
  for (const auto& [factors, coefficient] : expansion) {
    terms.push_back({coefficient, factors});
  }
  return build_factored(std::move(terms), graph, deadline);
}

}  // namespace gavel
