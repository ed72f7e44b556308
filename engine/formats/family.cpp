#include "formats/family.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_indices = 16;
/// What a member costs apart from its text, in characters.
constexpr std::size_t cost_of_a_member = 16;

Token after(std::string_view text, const Token& token) {
  return next_token(text, token.offset + token.text.size());
}

/// The first separator or closing bracket, from `token` on, that no bracket hides.
Token separator_from(std::string_view text, Token token) {
  using enum TokenKind;
  for (int depth = 0; token.kind != end; token = after(text, token)) {
    if (token.kind == open || token.kind == open_index) ++depth;
    if ((token.kind == close || token.kind == close_index) && depth-- == 0) break;
    if ((token.kind == comma || token.kind == up_to) && depth == 0) break;
  }
  return token;
}

}  // namespace

Family Family::of_key(std::string_view key) {
  const auto no_name = [&] {
    return ExpressionError(
        {0, key.size()}, fmt::format("'{}' cannot be a name", printable(key)),
        "start with a letter, then use letters, digits and _; or put it in `backticks`");
  };
  Token stem;
  Token next;
  try {
    stem = next_token(key, 0);
    next = after(key, stem);
  } catch (const ExpressionError&) {
    throw no_name();
  }
  if (is_reserved(stem.text)) {
    throw ExpressionError(stem.span(), fmt::format("'{}' is a reserved word", stem.text),
                          "choose another name");
  }
  const bool is_indexed = next.kind == TokenKind::open_index;
  if (stem.kind != TokenKind::name || stem.word().empty() || !(is_indexed || stem.text == key)) {
    throw no_name();
  }
  Family family(std::string(stem.word()), key);
  if (is_indexed) family.read_ranges(next.offset + 1, TokenKind::close_index);
  return family;
}

Family Family::of_ranges(std::string stem, std::string_view ranges) {
  Family family(std::move(stem), ranges);
  family.read_ranges(0, TokenKind::end);
  return family;
}

void Family::read_ranges(std::size_t offset, TokenKind closing) {
  const auto require = [](bool holds, const Token& token) {
    if (holds) return;
    throw ExpressionError(token.span(), "these indices cannot be read",
                          fmt::format("write up to {}, like i in 1..n, j in 1..i", most_indices));
  };
  Token token{.kind = TokenKind::comma, .text = {}};
  const auto read_end = [&] {
    token = separator_from(text_, next_token(text_, offset));
    const std::size_t start = std::exchange(offset, token.offset + token.text.size());
    return Span{start, token.offset - start};
  };
  while (token.kind == TokenKind::comma && ranges_.size() < most_indices) {
    Range& range = ranges_.emplace_back();
    const Token index = next_token(text_, offset);
    if (const Token in = after(text_, index); index.kind == TokenKind::name && in.text == "in") {
      range.index = index.word();
      offset = in.offset + in.text.size();
    }
    range.first = range.last = read_end();
    if (range.index.empty()) continue;
    require(token.kind == TokenKind::up_to, token);
    range.last = read_end();
  }
  require(token.kind == closing && after(text_, token).kind == TokenKind::end, token);
}

std::vector<Family::Member> Family::members(Graph& graph, Expander& expander,
                                            const ReadConstant& read, std::size_t characters_each,
                                            std::size_t most) const {
  const Span whole{0, text_.size()};
  std::vector<Member> members;
  std::vector<Binding> bindings;
  std::vector<long> indices;
  const auto value_of = [&](Span end) {
    return expander.whole(read({text_.substr(0, end.offset + end.length), Expecting::constant,
                                no_node, bindings, end.offset}),
                          end);
  };
  const std::function<void()> count_out = [&] {
    if (indices.size() == ranges_.size()) {
      if (members.size() == most) {
        throw ExpressionError(whole, fmt::format("more than the limit of {} members", most),
                              "split the problem");
      }
      if (!members.empty()) expander.spend(characters_each + cost_of_a_member, 0, whole);
      members.push_back({element_name(stem_, indices), bindings});
      return;
    }
    const Range& range = ranges_[indices.size()];
    const long first = value_of(range.first);
    const long last = range.index.empty() ? first : value_of(range.last);
    for (long value = first; value <= last; ++value) {
      if (value > first) expander.spend(text_.size(), static_cast<double>(last - value), whole);
      indices.push_back(value);
      bindings.push_back({range.index, graph.constant(value)});
      count_out();
      indices.pop_back();
      bindings.pop_back();
    }
  };
  count_out();
  return members;
}

}  // namespace gavel
