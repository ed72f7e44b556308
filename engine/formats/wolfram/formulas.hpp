#pragma once

#include "formats/wolfram/evaluator.hpp"

namespace gavel::wolfram {

/// Builds evaluated terms in the graph. Everything here throws `InputError` and `OutOfTime`.
class FormulaBuilder {
 public:
  FormulaBuilder(Terms& terms, const std::vector<NamedConstant>& settings)
      : terms_(terms),
        builder_(terms.builder()),
        settings_(settings),
        built_(terms.size(), no_node) {}

  /// Call this after the variables are added, and before any formula is built.
  void add_parameters(const std::shared_ptr<const Source>& source);

  NodeId number(TermId term);
  foreign::Claim truth(TermId term);
  /// `no_node` unless the term is one of the variables.
  [[nodiscard]] NodeId variable(TermId term) const;
  /// What it says of `node` that it lies in a domain such as `PositiveReals`, being whole aside.
  foreign::Claim sign_in(TermId domain, NodeId node);
  /// Of an `Element` that has to hold, and so has made its members real or whole.
  foreign::Claim signs_of_members(TermId term);
  /// What `Element` is said of.
  [[nodiscard]] TermList members(TermId element);

 private:
  using Arguments = std::span<const TermId>;

  Arguments expect(TermId term, std::size_t fewest, std::size_t most);
  NodeId named_number(TermId term);
  NodeId call(TermId term);
  NodeId series(TermId term, Op op);
  NodeId of_one(Head head, NodeId x);
  NodeId of_two(TermId term);
  NodeId cases(TermId term);
  foreign::Claim logic(TermId term);
  foreign::Claim comparisons(TermId term);
  foreign::Claim compare(Head relation, TermId a, TermId b);
  foreign::Claim membership(TermId term);
  [[noreturn]] void fail_on_unknown(TermId term, std::string_view wanted) const;

  Terms& terms_;
  foreign::Builder& builder_;
  const std::vector<NamedConstant>& settings_;
  std::vector<NodeId> parameters_;
  std::vector<NodeId> built_;  // By term.
  tsl::robin_map<TermId, foreign::Claim> claims_;
};

[[nodiscard]] inline bool is_whole_domain(TermId domain) {
  return among(as_head(domain), Head::Integers, Head::NonNegativeIntegers);
}

}  // namespace gavel::wolfram
