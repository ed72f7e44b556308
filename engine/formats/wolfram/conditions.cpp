// The part of `FormulaBuilder` that builds what is true or false.

#include "formats/wolfram/formulas.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {

using foreign::Claim;

Claim FormulaBuilder::truth(TermId term) {
  if (term == term_of(Head::True)) return Claim::always;
  if (term == term_of(Head::False)) return Claim::never;
  if (const auto known = claims_.find(term); known != claims_.end()) return known->second;
  const Place place = terms_.place(term);
  const Terms::Descent descent(terms_, place);
  const Head head = terms_.head(term);
  Claim claim = Claim::never;
  if (among(head, Head::Less, Head::Inequality)) {
    claim = comparisons(term);
  } else {
    claim = head == Head::Element ? membership(term) : logic(term);
  }
  builder_.claims().place(claim, {place.offset, place.length});
  return claims_[term] = claim;
}

Claim FormulaBuilder::logic(TermId term) {
  foreign::Claims& claims = builder_.claims();
  const Head head = terms_.head(term);
  const Arguments parts = terms_.arguments(term);
  Claim result = head == Head::And ? Claim::always : Claim::never;
  switch (head) {
    case Head::Not: return claims.negation(truth(expect(term, 1, 1)[0]));
    case Head::Implies:
    case Head::Equivalent:
      result = truth(expect(term, 2, 2)[0]);
      return head == Head::Implies ? claims.implication(result, truth(parts[1]))
                                   : claims.equivalence(result, truth(parts[1]));
    case Head::And:
    case Head::Or:
    case Head::Xor:
      for (const TermId part : parts) {
        const Claim next = truth(part);
        if (head == Head::And) result = claims.both(result, next);
        if (head == Head::Or) result = claims.either(result, next);
        if (head == Head::Xor) result = claims.negation(claims.equivalence(result, next));
      }
      return result;
    case Head::Which:
      result = truth(parts.back());
      for (std::size_t k = parts.size() - 2; k > 0; k -= 2) {
        const Claim then = truth(parts[k - 1]);
        result = claims.choice(truth(parts[k - 2]), then, result);
      }
      return result;
    default: fail_on_unknown(term, "a condition");
  }
}

Claim FormulaBuilder::comparisons(TermId term) {
  const Head head = terms_.head(term);
  const Arguments sides = expect(term, 2, SIZE_MAX);
  const std::size_t step = head == Head::Inequality ? 2 : 1;
  Claim result = Claim::always;
  for (std::size_t k = step; k < sides.size() + step - 1; k += step) {
    const Head relation = step == 2 ? as_head(sides[k - 1]) : head;
    if (k == sides.size() || !is_relation(relation)) {
      terms_.refuse(term, "write it like Inequality[0, Less, x, LessEqual, 1]");
    }
    // Unequal says that no two are alike.
    for (std::size_t j = head == Head::Unequal ? 0 : k - step; j < k; j += step) {
      result = builder_.claims().both(result, compare(relation, sides[j], sides[k]));
    }
  }
  return result;
}

Claim FormulaBuilder::compare(Head relation, TermId a, TermId b) {
  foreign::Claims& claims = builder_.claims();
  const Terms::Descent descent(terms_, terms_.place(a));
  terms_.step(terms_.place(a), 4);
  if (relation == Head::Equal && terms_.is_list(a) && terms_.is_list(b)) {
    const Arguments left = terms_.arguments(a);
    if (left.size() != terms_.arguments(b).size()) {
      terms_.fail(terms_.place(a), "these lists differ in length", "make them alike");
    }
    Claim result = Claim::always;
    for (std::size_t k = 0; k < left.size(); ++k) {
      result = claims.both(result, compare(relation, left[k], terms_.arguments(b)[k]));
    }
    return result;
  }
  const bool is_swapped = relation == Head::Greater || relation == Head::GreaterEqual;
  if (relation < Head::Equal) {  // A variable is always between the infinities.
    const TermId lesser = is_swapped ? b : a;
    const TermId greater = is_swapped ? a : b;
    const bool from_below =
        terms_.head(lesser) == Head::Minus && expect(lesser, 1, 1)[0] == term_of(Head::Infinity);
    if ((from_below && variable(greater) != no_node) ||
        (greater == term_of(Head::Infinity) && variable(lesser) != no_node)) {
      return Claim::always;
    }
  }
  const NodeId left = number(a);
  const NodeId right = number(b);
  if (relation >= Head::Equal) {
    return claims.compare(relation == Head::Equal ? Op::Equal : Op::NotEqual, left, right);
  }
  const Op op = relation == Head::Less || relation == Head::Greater ? Op::Less : Op::LessEqual;
  return is_swapped ? claims.compare_swapped(op, left, right) : claims.compare(op, left, right);
}

TermList FormulaBuilder::members(TermId element) {
  TermList found;
  for (TermList pending{expect(element, 2, 2)[0]}; !pending.empty();) {
    const TermId term = pending.back();
    pending.pop_back();
    terms_.step(terms_.place(element));
    if (terms_.is_list(term) || terms_.head(term) == Head::Alternatives) {
      pending.insert(pending.end(), terms_.arguments(term).rbegin(), terms_.arguments(term).rend());
    } else {
      found.push_back(term);
    }
  }
  return found;
}

Claim FormulaBuilder::sign_in(TermId domain, NodeId node) {
  switch (as_head(domain)) {
    case Head::Reals:
    case Head::Integers: return Claim::always;
    case Head::PositiveReals:
    case Head::PositiveIntegers:
      return builder_.claims().compare_swapped(Op::Less, node, builder_.whole(0));
    case Head::NonNegativeReals:
    case Head::NonNegativeIntegers:
      return builder_.claims().compare_swapped(Op::LessEqual, node, builder_.whole(0));
    default:
      terms_.fail(terms_.place(domain),
                  "the domain '" + terms_.described(domain) + "' is not supported",
                  "use Reals or Integers, or write its inequalities");
  }
}

Claim FormulaBuilder::signs_of_members(TermId term) {
  Claim result = Claim::always;
  for (const TermId member : members(term)) {
    const NodeId node = variable(member);
    if (node == no_node) terms_.refuse(term, "it has to be said of variables");
    result = builder_.claims().both(result, sign_in(terms_.arguments(term)[1], node));
  }
  return result;
}

/// Even `Reals` says something, of a variable that may be complex.
Claim FormulaBuilder::membership(TermId term) {
  foreign::Claims& claims = builder_.claims();
  Claim result = signs_of_members(term);
  for (const TermId member : members(term)) {
    const NodeId node = variable(member);
    const bool is_whole = is_whole_domain(terms_.arguments(term)[1]);
    result = claims.both(
        result, is_whole ? builder_.is_whole(node) : claims.compare(Op::LessEqual, node, node));
  }
  return result;
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
