// The part of `Evaluator` that takes lists as vectors and matrices.

#include <algorithm>

#include "formats/wolfram/evaluator.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {

TermId Evaluator::transposed(TermId matrix, TermId term) {
  const Arguments rows = items_of(matrix, term);
  for (const TermId row : rows) items_of(row, term);
  return threaded(terms_.call(Head::List, rows, terms_.place(term)));
}

/// Sums over the last index of `a` and the first of `b`.
TermId Evaluator::dot(TermId a, TermId b, TermId term) {
  const Place place = terms_.place(term);
  const Terms::Descent descent(terms_, place);
  const Arguments left = items_of(a, term);
  const Arguments right = items_of(b, term);
  const bool has_rows = !left.empty() && terms_.is_list(left[0]);
  if (!has_rows && left.size() != right.size()) {
    terms_.fail(place, "these lists differ in length", "make them alike");
  }
  TermList parts;
  for (std::size_t k = 0; k < left.size(); ++k) {
    parts.push_back(has_rows ? dot(left[k], b, term)
                             : call(Head::Times, {left[k], right[k]}, place));
  }
  return apply(term_of(has_rows ? Head::List : Head::Plus), parts, place);
}

TermId Evaluator::norm(TermId term) {
  const Arguments arguments = expect(term, 1, 2);
  const Place place = terms_.place(term);
  const auto is_list = [&](TermId part) { return terms_.is_list(part); };
  if (!is_list(arguments[0])) return call(Head::Abs, {expect(term, 1, 1)[0]}, place);
  if (std::ranges::any_of(terms_.arguments(arguments[0]), is_list)) {
    terms_.refuse(term, "only a vector has a norm here");
  }
  const auto total = [&](TermId list) { return call(Head::Total, {list}, place); };
  if (arguments.size() == 1) {
    const TermId squares = call(Head::Power, {arguments[0], terms_.number(2, place)}, place);
    return call(Head::Sqrt, {total(squares)}, place);
  }
  const TermId sizes = call(Head::Abs, {arguments[0]}, place);
  if (arguments[1] == term_of(Head::Infinity)) return call(Head::Max, {sizes}, place);
  const long order = whole(arguments[1]);
  if (order < 1) terms_.refuse(term, "its order has to be 1 or more");
  const TermId sum = total(call(Head::Power, {sizes, terms_.number(order, place)}, place));
  return call(Head::Power, {sum, terms_.number(Rational(1, order), place)}, place);
}

TermId Evaluator::diagonal(Arguments entries, Place place) {
  const TermId zero = terms_.number(0, place);
  TermList rows;
  for (const TermId entry : entries) {
    TermList row(entries.size(), zero);
    row[rows.size()] = entry;
    rows.push_back(terms_.call(Head::List, row, place));
  }
  return terms_.call(Head::List, rows, place);
}

TermId Evaluator::cross(TermId term) {
  const Place place = terms_.place(term);
  const Arguments a = items_of(expect(term, 2, 2)[0], term);
  const Arguments b = items_of(terms_.arguments(term)[1], term);
  if (a.size() != 3 || b.size() != 3) terms_.refuse(term, "it needs two vectors of three parts");
  const auto minor = [&](std::size_t j, std::size_t k) {
    return call(Head::Subtract,
                {call(Head::Times, {a[j], b[k]}, place), call(Head::Times, {a[k], b[j]}, place)},
                place);
  };
  return terms_.call(Head::List, {minor(1, 2), minor(2, 0), minor(0, 1)}, place);
}

/// By minors, which suits the small matrices that people write.
TermId Evaluator::determinant(Arguments rows, TermId term) {
  const Place place = terms_.place(term);
  const Terms::Descent descent(terms_, place);
  if (rows.empty()) return terms_.number(1, place);
  TermList parts;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    TermList rest;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (items_of(rows[j], term).size() != rows.size()) {
        terms_.refuse(term, "it needs a square matrix");
      }
      if (j != k) {
        rest.push_back(terms_.call(Head::List, terms_.arguments(rows[j]).subspan(1), place));
      }
    }
    const TermId product =
        call(Head::Times, {terms_.arguments(rows[k])[0], determinant(rest, term)}, place);
    parts.push_back(k % 2 == 0 ? product : call(Head::Minus, {product}, place));
  }
  return apply(term_of(Head::Plus), parts, place);
}

TermId Evaluator::apply_to_matrices(TermId term) {
  const Head head = terms_.head(term);
  const Place place = terms_.place(term);
  if (head == Head::Norm) return norm(term);
  if (head == Head::Cross) return cross(term);
  const Arguments arguments = expect(term, 1, head == Head::Dot ? SIZE_MAX : 1);
  TermId result = arguments[0];
  TermList entries;
  switch (head) {
    case Head::Total: return apply(term_of(Head::Plus), items_of(result, term), place);
    case Head::Mean:
      return call(Head::Divide,
                  {call(Head::Total, {result}, place), call(Head::Length, {result}, place)}, place);
    case Head::Transpose: return transposed(result, term);
    case Head::DiagonalMatrix: return diagonal(items_of(result, term), place);
    case Head::IdentityMatrix:
      result = call(Head::ConstantArray, {terms_.number(1, place), result}, place);
      return diagonal(items_of(result, term), place);
    case Head::Det: return determinant(items_of(result, term), term);
    case Head::Tr:
      for (const TermId row : items_of(result, term)) {
        entries.push_back(call(Head::Part, {row, terms_.number(entries.size() + 1, place)}, place));
      }
      return apply(term_of(Head::Plus), entries, place);
    default:
      for (const TermId factor : arguments.subspan(1)) result = dot(result, factor, term);
      return result;
  }
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
