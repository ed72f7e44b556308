#include "proof/lemmas.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/expansion.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_lemmas = 16;
constexpr std::size_t most_rows = 256;
constexpr std::size_t most_steps_in_all = 2'000'000;
constexpr std::size_t most_steps_in_a_square = 20'000;
constexpr std::size_t most_products_in_a_length = 20'000;
/// A monomial that is in more rows than this says little about which of them belong together.
constexpr std::size_t most_holders = 8;

using WeightedRows = std::vector<std::pair<Rational, std::size_t>>;

class LemmaFinder {
 public:
  LemmaFinder(const Model& model, const Deadline& deadline)
      : model_(model), deadline_(deadline), found_{model.graph, {}, {}} {}

  Lemmas find() && {
    if (model_.rows.size() > most_rows) return std::move(found_);
    for (const Row& row : model_.rows) {
      if (deadline_.passed()) throw OutOfTime{};
      const NodeId margin = is_strict(row) ? graph()[row.margin].args[0] : row.margin;
      margins_.push_back(expand(graph(), margin, most_steps_in_all / model_.rows.size())
                             .value_or(Expansion{{{{margin}}, 1}}));
    }
    for (const WeightedRows& rows : cancelling_groups()) add_sum(rows);
    for (std::size_t row = 0; row < margins_.size(); ++row) add_sum({{1, row}});
    return std::move(found_);
  }

 private:
  Graph& graph() { return found_.graph; }

  [[nodiscard]] bool is_strict(const Row& row) const {
    return found_.graph[row.margin].op == Op::Strict;
  }

  [[nodiscard]] bool varies(const Monomial& factors) const {
    return std::ranges::any_of(factors, [&](Factor f) { return found_.graph[f.atom].varies; });
  }

  /// The terms that vary, or those that do not.
  [[nodiscard]] Expansion part_of(Expansion terms, bool varying) const {
    std::erase_if(terms, [&](const auto& term) { return varies(term.first) != varying; });
    return terms;
  }

  NodeId build(const Expansion& terms) { return build_expansion(terms, graph(), deadline_); }

  double value_of(const Expansion& constant) {
    return constant_values(graph(), std::array{build(constant)}, {}, deadline_)[0];
  }

  std::size_t variables_in(NodeId root) {
    return std::ranges::count(graph().schedule(std::array{root}), Op::Variable,
                              [&](NodeId id) { return graph()[id].op; });
  }

  /// `second`, weighted `ratio` times as much as `first`, cancels some of its terms.
  using Pairing = std::tuple<std::size_t, std::size_t, Rational>;

  /// Those that cancel the most terms come first.
  [[nodiscard]] std::vector<Pairing> pairings() const {
    std::map<Monomial, WeightedRows> holders;
    for (std::size_t row = 0; row < margins_.size(); ++row) {
      for (const auto& [factors, coefficient] : margins_[row]) {
        if (varies(factors)) holders[factors].emplace_back(coefficient, row);
      }
    }
    std::map<Pairing, std::size_t> votes;
    for (const auto& [factors, rows] : holders) {
      for (std::size_t j = 0; j < rows.size() && rows.size() <= most_holders; ++j) {
        for (const auto& [coefficient, row] : std::span(rows).first(j)) {
          const Rational ratio = -coefficient / rows[j].first;
          const bool apart = model_.rows[row].constraint != model_.rows[rows[j].second].constraint;
          if (ratio > 0 && apart) ++votes[{row, rows[j].second, ratio}];
        }
      }
    }
    std::vector<Pairing> ordered;
    for (const auto& entry : votes) ordered.push_back(entry.first);
    std::ranges::stable_sort(ordered, std::greater{}, [&](const Pairing& p) { return votes[p]; });
    return ordered;
  }

  /// Joins rows pairing by pairing. Returns each first pair, and then the groups that result.
  [[nodiscard]] std::vector<WeightedRows> cancelling_groups() const {
    std::vector<WeightedRows> groups;
    std::vector<std::size_t> group_of;
    std::vector<Rational> weights(margins_.size(), 1);
    for (std::size_t row = 0; row < margins_.size(); ++row) group_of.push_back(row);
    for (const auto& [first, second, ratio] : pairings()) {
      const std::size_t joining = group_of[second];
      if (group_of[first] == joining) continue;
      groups.push_back({{1, first}, {ratio, second}});
      const Rational scale = ratio * weights[first] / weights[second];
      for (std::size_t row = 0; row < margins_.size(); ++row) {
        if (group_of[row] != joining) continue;
        group_of[row] = group_of[first];
        weights[row] *= scale;
      }
    }
    std::map<std::size_t, WeightedRows> whole;
    for (std::size_t row = 0; row < margins_.size(); ++row) {
      whole[group_of[row]].emplace_back(weights[row], row);
    }
    for (auto& [leader, rows] : whole) {
      if (rows.size() > 2) groups.insert(groups.begin(), std::move(rows));
    }
    return groups;
  }

  void add_sum(const WeightedRows& rows) {
    if (is_done_ || found_.list.size() >= most_lemmas) return;
    if (deadline_.passed()) throw OutOfTime{};
    Expansion sum;
    std::size_t terms = 0;
    for (const auto& [weight, row] : rows) {
      add_multiple(sum, weight, margins_[row]);
      terms += margins_[row].size();
    }
    if (rows.size() == 2 && 4 * sum.size() > 3 * terms) return;
    const CompletedSquares completed = complete_squares(sum, deadline_);
    const std::size_t left = part_of(completed.rest, /*varying=*/true).size();
    if (left > 0) {
      if (rows.size() == 1) return;
      const Expansion rest = without_squared_sines(completed.rest, graph(), deadline_);
      if (2 * rest.size() < terms) keep(rest, rows, completed.squares);
      return;
    }
    const double room = value_of(completed.rest);
    if (room < 0) {  // A contradiction needs no company.
      found_.list.clear();
      is_done_ = true;
    }
    if (room <= 0) keep(completed.rest, rows, completed.squares);
    if (room >= 0 && rows.size() == 1) add_lengths(rows[0].second, completed, std::sqrt(room));
  }

  /// The row says that a vector `e + c`, with `c` constant, is no longer than `radius`. So the
  /// length of `e` is within `radius` of the length of `c`. Rotations keep lengths, so their angles
  /// drop out of `e`'s.
  void add_lengths(std::size_t row, const CompletedSquares& ball, double radius) {
    std::vector<Square> moving;
    std::vector<Expansion> offsets;
    Expansion length;
    Expansion offset_length;
    std::size_t products = 0;
    for (const auto& [weight, written] : ball.squares) {
      const Expansion base = opened(written);
      products += base.size() * base.size();
      if (products > most_products_in_a_length) return;
      if (deadline_.passed()) throw OutOfTime{};
      moving.push_back({weight, part_of(base, /*varying=*/true)});
      offsets.push_back(part_of(base, /*varying=*/false));
      add_square(length, weight, moving.back().base);
      add_square(offset_length, weight, offsets.back());
    }
    length = without_squared_sines(length, graph(), deadline_);
    const double distance = std::sqrt(value_of(offset_length));
    if (!(distance > 0 && distance < 1e100) ||
        variables_in(build(length)) >= variables_in(model_.rows[row].margin)) {
      return;
    }
    for (const int side : {1, -1}) {  // At least that long, and at most.
      const auto best = static_cast<float>(std::min(distance / radius, 1e7));
      const Rational weight = Rational(best) - side;
      if (weight <= 0 || weight + side <= 0) continue;
      const Rational shift = weight / (weight + side);
      Expansion margin;
      add_multiple(margin, side, length);
      add_multiple(margin, weight, ball.rest);
      add_multiple(margin, weight * (shift - 1), offset_length);
      std::vector<Square> squares = moving;
      for (std::size_t k = 0; k < squares.size(); ++k) {
        squares[k].weight *= weight + side;
        add_multiple(squares[k].base, shift, offsets[k]);
      }
      keep(margin, {{weight, row}}, squares);
    }
  }

  /// With any term that is just a sum multiplied out.
  Expansion opened(const Expansion& terms) {
    Expansion sum;
    for (const auto& [factors, coefficient] : terms) {
      std::optional<Expansion> inner;
      if (factors.size() == 1 && factors[0].power == 1 && sum.size() < most_steps_in_a_square) {
        inner = expand(graph(), factors[0].atom, most_steps_in_a_square);
      }
      add_multiple(sum, coefficient, inner.value_or(Expansion{{factors, 1}}));
    }
    return sum;
  }

  void keep(const Expansion& margin, const WeightedRows& rows, std::span<const Square> squares) {
    Lemma lemma{build(margin), rows, {}};
    if (std::ranges::any_of(rows, [&](auto& row) { return is_strict(model_.rows[row.second]); })) {
      lemma.margin = graph().apply(Op::Strict, lemma.margin);
    }
    for (const auto& [weight, base] : squares) lemma.squares.emplace_back(weight, build(base));
    found_.list.push_back(std::move(lemma));
  }

  const Model& model_;
  const Deadline& deadline_;
  Lemmas found_;
  std::vector<Expansion> margins_;
  bool is_done_ = false;
};

}  // namespace

Lemmas find_lemmas(const Model& model, const Deadline& deadline) {
  return LemmaFinder(model, deadline).find();
}

}  // namespace gavel
