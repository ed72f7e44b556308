#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/graph.hpp"
#include "support/source.hpp"

namespace gavel::foreign {

// NOLINTNEXTLINE(performance-enum-size): the other values number the claims.
enum class Claim : std::uint32_t { never, always };

/// A claim with its negations worked in, and whether its equalities may have a tolerance.
struct Sense {
  Claim claim = Claim::always;
  bool is_negated = false;
  bool is_exact = false;
};

/// Logic as other languages have it, with negation, and its translation into conditions, which have
/// none. An equality has the tolerance only where nothing negates it or branches on it.
class Claims {
 public:
  enum class Kind : std::uint8_t { constant, comparison, both, either, negation, exactly };

  struct Entry {
    Kind kind = Kind::constant;
    Op op = Op::Less;         ///< Less, LessEqual, Equal or NotEqual.
    bool is_swapped = false;  ///< It was written with `b` first.
    std::uint32_t a = 0;      ///< A node, or a claim.
    std::uint32_t b = 0;
    Span where{0, 0};
  };

  explicit Claims(Graph& graph) : graph_(&graph), entries_(2) {}

  Claim compare(Op op, NodeId a, NodeId b);
  /// `a > b` or `a >= b`, for Less or LessEqual.
  Claim compare_swapped(Op op, NodeId a, NodeId b);
  Claim both(Claim a, Claim b);
  Claim either(Claim a, Claim b);
  Claim negation(Claim a);
  Claim implication(Claim a, Claim b) { return either(negation(a), b); }
  Claim choice(Claim condition, Claim yes, Claim no);
  Claim equivalence(Claim a, Claim b) { return choice(a, exactly(b), negation(b)); }
  /// Says where a claim was written, unless that is known.
  void place(Claim claim, Span where);

  [[nodiscard]] const Entry& operator[](Claim claim) const { return entries_[number(claim)]; }
  [[nodiscard]] static std::size_t number(Claim claim) { return static_cast<std::size_t>(claim); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// Passes through any negations at the top.
  [[nodiscard]] Sense bare(Sense sense) const;
  /// Of a bare `both` or `either`.
  [[nodiscard]] bool is_conjunction(Sense sense) const;
  [[nodiscard]] std::array<Sense, 2> sides(Sense sense) const;
  /// Of a bare comparison: what it says, with its negation worked in.
  [[nodiscard]] Node comparison(Sense sense) const;

  /// For a constraint.
  NodeId condition(Sense sense) { return translate(sense, false); }
  /// `yes` where the claim holds, and `no` where it fails.
  NodeId choose(Claim claim, NodeId yes, NodeId no);

 private:
  Claim add(const Entry& entry);
  Claim exactly(Claim a);
  NodeId translate(Sense sense, bool for_branch);
  NodeId translate_leaf(Sense sense, bool for_branch);
  NodeId join(bool is_conjunction, bool for_branch, NodeId a, NodeId b);

  Graph* graph_;
  std::vector<Entry> entries_;
  tsl::robin_map<std::size_t, NodeId> translations_;
  NodeId tolerance_ = no_node;
};

}  // namespace gavel::foreign
