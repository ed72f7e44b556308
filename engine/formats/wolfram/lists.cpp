// The part of `Evaluator` that makes lists and takes them apart.

#include <fmt/format.h>

#include <algorithm>

#include "formats/wolfram/evaluator.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {

Evaluator::Arguments Evaluator::items_of(TermId list, TermId term) {
  if (terms_.is_list(list)) return terms_.arguments(list);
  if (terms_.kind(list) == Kind::call && terms_.head(list) == Head::other &&
      terms_.variable_name(list).empty()) {
    terms_.fail(terms_.place(list), fmt::format("'{}' is not supported", terms_.described(list)),
                "write its result out");
  }
  terms_.refuse(term, "it needs a list");
}

void Evaluator::flatten(TermId list, long levels, TermList& items) {
  const Terms::Descent descent(terms_, terms_.place(list));
  if (levels < 0 || !terms_.is_list(list)) {
    items.push_back(list);
    return;
  }
  for (const TermId item : terms_.arguments(list)) flatten(item, levels - 1, items);
}

TermId Evaluator::part(TermId list, Arguments indices, TermId term) {
  if (indices.empty()) return list;
  const Terms::Descent descent(terms_, terms_.place(term));
  const Arguments items = items_of(list, term);
  const auto position = [&](TermId index) {
    const long given = whole(index);
    if (given == 0 || std::abs(given) > std::ssize(items)) {
      terms_.fail(terms_.place(term),
                  fmt::format("a list of {} has no part {}", items.size(), given),
                  "parts are counted from 1");
    }
    return given > 0 ? given - 1 : std::ssize(items) + given;
  };
  TermList chosen;
  if (indices[0] == term_of(Head::All)) {
    chosen.assign(items.begin(), items.end());
  } else if (terms_.head(indices[0]) == Head::Span) {
    const Arguments ends = expect(indices[0], 2, 2);
    for (long k = position(ends[0]), last = position(ends[1]); k <= last; ++k) {
      chosen.push_back(items[k]);
    }
  } else if (terms_.is_list(indices[0])) {
    for (const TermId index : terms_.arguments(indices[0])) {
      chosen.push_back(items[position(index)]);
    }
  } else {
    return part(items[position(indices[0])], indices.subspan(1), term);
  }
  for (TermId& item : chosen) item = part(item, indices.subspan(1), term);
  return terms_.call(Head::List, chosen, terms_.place(term));
}

TermId Evaluator::apply_to_lists(TermId term) {
  const Head head = terms_.head(term);
  const Place place = terms_.place(term);
  const Arguments arguments =
      expect(term, 1, among(head, Head::First, Head::Length) ? 1 : SIZE_MAX);
  const auto filled = [&] {
    const Arguments items = items_of(arguments[0], term);
    if (items.empty()) terms_.refuse(term, "its list is empty");
    return items;
  };
  TermList items;
  switch (head) {
    case Head::Part: return part(arguments[0], arguments.subspan(1), term);
    case Head::First: return filled().front();
    case Head::Last: return filled().back();
    case Head::Rest: return terms_.call(Head::List, filled().subspan(1), place);
    case Head::Most: return terms_.call(Head::List, filled().first(filled().size() - 1), place);
    case Head::Length: return terms_.number(items_of(arguments[0], term).size(), place);
    case Head::Range: items = values_of_range(term, arguments); break;
    case Head::Flatten:
      items_of(arguments[0], term);
      flatten(arguments[0], expect(term, 1, 2).size() == 2 ? whole(arguments[1]) : max_depth,
              items);
      break;
    default:
      for (const TermId list : head == Head::Join ? arguments : expect(term, 2, 2).first(1)) {
        terms_.step(place, items_of(list, term).size());
        std::ranges::copy(terms_.arguments(list), std::back_inserter(items));
      }
      if (head == Head::Append) items.push_back(arguments[1]);
  }
  return terms_.call(Head::List, items, place);
}

TermId Evaluator::array(TermId term, Arguments sizes, TermList& indices) {
  const Arguments arguments = terms_.arguments(term);
  const Place place = terms_.place(term);
  const Terms::Descent descent(terms_, place);
  if (sizes.empty()) {
    return terms_.head(term) == Head::Array ? apply(arguments[0], indices, place) : arguments[0];
  }
  const long first = arguments.size() == 3 ? whole(arguments[2]) : 1;
  const long size = whole(sizes[0]);
  if (size < 0) terms_.refuse(term, "its size is negative");
  terms_.step(place, size);
  TermList items;
  for (long index = first; index < first + size; ++index) {
    indices.push_back(terms_.number(index, place));
    items.push_back(array(term, sizes.subspan(1), indices));
    indices.pop_back();
  }
  return terms_.call(Head::List, items, place);
}

TermId Evaluator::apply_over_lists(TermId term) {
  const Head head = terms_.head(term);
  const Place place = terms_.place(term);
  if (head == Head::Thread) {
    const TermId inner = expect(term, 1, 1)[0];
    if (among(terms_.head(inner), Head::Less, Head::Element) || terms_.head(inner) == Head::Rule) {
      return threaded(inner);
    }
    if (inner == term_of(Head::True) || inner == term_of(Head::False)) return inner;
    terms_.refuse(term, "thread a comparison or a rule, like Thread[0 <= vars <= 1]");
  }
  const Arguments arguments = expect(term, 2, head == Head::Array ? 3 : 2);
  TermList items;
  if (head == Head::Array || head == Head::ConstantArray) {
    return array(
        term,
        terms_.is_list(arguments[1]) ? terms_.arguments(arguments[1]) : arguments.subspan(1, 1),
        items);
  }
  const TermId list = head == Head::MapThread ? transposed(arguments[1], term) : arguments[1];
  if (head == Head::Apply) return apply(arguments[0], items_of(list, term), place);
  for (const TermId item : items_of(list, term)) {
    items.push_back(
        apply(arguments[0], head == Head::Map ? Arguments(&item, 1) : items_of(item, term), place));
  }
  return terms_.call(Head::List, items, place);
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
