#include "formats/wolfram/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.hpp"

namespace gavel::wolfram {
namespace {

constexpr std::size_t block_size = 1 << 14;
constexpr int most_brackets_in_a_name = 8;

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `most_brackets_in_a_name`.
bool append_name(const Terms& terms, TermId id, int& brackets, std::string& name) {
  if (terms[id].index != Term::no_index) {
    name += fmt::format_int(terms[id].index).c_str();
    return true;
  }
  if (const Rational* literal = terms.literal(id)) {
    name += literal->get_str();
    return is_integer(*literal);
  }
  if (terms.kind(id) == Kind::symbol) {
    name += terms.name(id);
    return as_head(id) == Head::other;
  }
  const bool is_subscript = terms.head(id) == Head::Subscript;
  const std::span arguments = terms.arguments(id);
  if (arguments.size() < (is_subscript ? 2 : 1) || ++brackets > most_brackets_in_a_name) {
    return false;
  }
  const TermId stem = is_subscript ? arguments[0] : terms[id].value;
  // The letters that are built in, such as N, are fine under a subscript.
  const bool is_named =
      append_name(terms, stem, brackets, name) && terms.kind(stem) != Kind::number;
  if (!is_named && !(is_subscript && terms.kind(stem) == Kind::symbol)) return false;
  char mark = '[';
  for (const TermId index : arguments.subspan(is_subscript ? 1 : 0)) {
    name += is_subscript ? '_' : std::exchange(mark, ',');
    if (!append_name(terms, index, brackets, name)) return false;
  }
  if (!is_subscript) name += ']';
  return true;
}

}  // namespace

Op unary_op(Head head) {
#define GAVEL_ROW(name, op) Op::op,
  static constexpr std::array ops{GAVEL_WOLFRAM_UNARY(GAVEL_ROW)};
#undef GAVEL_ROW
  return ops.at(term_of(head));
}

std::string_view name_of(Head head) {
#define GAVEL_UNARY_ROW(name, op) #name,
#define GAVEL_ROW(name) #name,
  static constexpr std::array names{GAVEL_WOLFRAM_UNARY(GAVEL_UNARY_ROW)
                                        GAVEL_WOLFRAM_OTHERS(GAVEL_ROW)};
#undef GAVEL_ROW
#undef GAVEL_UNARY_ROW
  return names.at(term_of(head));
}

Terms::Terms(const Source& source, foreign::Builder& builder)
    : source_(&source),
      builder_(&builder),
      blocks_(1),
      steps_left_(static_cast<std::ptrdiff_t>(max_steps + 4 * source.text().size())) {
  terms_.reserve(source.text().size() / 2);
  for (TermId id = 0; id < term_of(Head::other); ++id) symbol(name_of(as_head(id)), {});
}

TermId Terms::add(const Term& term) {
  terms_.push_back(term);
  return static_cast<TermId>(terms_.size() - 1);
}

TermId Terms::symbol(std::string_view name, Place place) {
  if (const auto known = symbols_.find(name); known != symbols_.end()) {
    if (terms_[known->second].place.length == 0) terms_[known->second].place = place;
    return known->second;
  }
  const TermId id = atom(Kind::symbol, names_.size(), place);
  symbols_.emplace(names_.emplace_back(name), id);
  return id;
}

TermId Terms::fresh(TermId symbol) {
  step(place(symbol), 8 + name(symbol).size());
  names_.push_back(fmt::format("{}${}", name(symbol), names_.size()));
  return atom(Kind::symbol, names_.size() - 1, place(symbol));
}

TermId Terms::atom(Kind kind, std::uint32_t value, Place place) {
  return add({kind, Term::no_index, value, 0, place});
}

TermId Terms::number(Rational value, Place place) {
  step(place, 2 + bit_size(value) / 16);
  return atom(Kind::number, builder_->graph().constant(std::move(value)), place);
}

TermId Terms::decimal(std::string_view text, Place place) {
  const TermId id =
      atom(Kind::number, builder_->decimal(text, {place.offset, place.length}), place);
  std::uint32_t index = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), index);
  if (fault == std::errc{} && end == text.end()) terms_[id].index = std::min(index, Term::no_index);
  return id;
}

TermId Terms::call(TermId head, std::span<const TermId> arguments, Place place) {
  step(place, 1 + arguments.size() / 2);
  if (blocks_.back().capacity() - blocks_.back().size() < arguments.size()) {
    blocks_.emplace_back().reserve(std::max(block_size, arguments.size()));
  }
  TermList& block = blocks_.back();
  const TermId* const first = block.data() + block.size();
  for (const TermId argument : arguments) block.push_back(argument);
  return add({Kind::call, Term::no_index, head, static_cast<std::uint32_t>(arguments.size()), place,
              first});
}

std::string Terms::variable_name(TermId id) const {
  std::string name;
  int brackets = 0;
  return kind(id) != Kind::number && append_name(*this, id, brackets, name) ? name : "";
}

std::string Terms::described(TermId id) const {
  while (kind(id) == Kind::call) id = terms_[id].value;
  return kind(id) == Kind::symbol ? printable(name(id)) : "this";
}

TermId Terms::substitute(TermId id, std::span<const TermId> names, std::span<const TermId> values) {
  return rewrite(id, [&](TermId part) {
    if (kind(part) != Kind::symbol) return no_term;
    step(place(part), names.size() / 16);
    const auto found = std::ranges::find(names, part);
    return found == names.end() ? no_term : values[found - names.begin()];
  });
}

TermId Terms::rewrite(TermId id, const std::function<TermId(TermId)>& replace) {
  rewritten_ = {};
  return rewritten(id, replace);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `max_depth`.
TermId Terms::rewritten(TermId id, const std::function<TermId(TermId)>& replace) {
  const Descent descent(*this, place(id));
  if (const TermId image = replace(id); image != no_term) return image;
  if (kind(id) != Kind::call) return id;
  if (const auto known = rewritten_.find(id); known != rewritten_.end()) return known->second;
  const TermId new_head = rewritten(terms_[id].value, replace);
  TermList parts;
  parts.reserve(terms_[id].count);
  for (const TermId argument : arguments(id)) parts.push_back(rewritten(argument, replace));
  const bool is_same = new_head == terms_[id].value && std::ranges::equal(parts, arguments(id));
  return rewritten_[id] = is_same ? id : call(new_head, parts, place(id));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `max_depth`.
bool Terms::alike(TermId a, TermId b) {
  if (a == b || kind(a) != kind(b)) return a == b;
  if (kind(a) != Kind::call) return terms_[a].value == terms_[b].value && kind(a) != Kind::string;
  const Descent descent(*this, place(a));
  if (terms_[a].count != terms_[b].count || !alike(terms_[a].value, terms_[b].value)) return false;
  for (std::size_t k = 0; k < terms_[a].count; ++k) {
    if (!alike(arguments(a)[k], arguments(b)[k])) return false;
  }
  return true;
}

void Terms::fail(Place place, std::string_view cause, std::string_view hint) const {
  source_->fail({place.offset, place.length}, cause, hint);
}

void Terms::refuse(TermId call, std::string_view hint) const {
  fail(place(call), fmt::format("this form of '{}' is not supported", described(call)), hint);
}

void Terms::fail_on_depth(Place place) const {
  fail(place, fmt::format("nesting or recursion deeper than the limit of {} levels", max_depth),
       "look for a definition that uses itself");
}

void Terms::fail_on_steps(Place place) const {
  fail(place, fmt::format("the script takes more than the limit of {} steps", max_steps),
       "shorten its tables and sums");
}

}  // namespace gavel::wolfram
