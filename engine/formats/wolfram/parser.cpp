#include "formats/wolfram/parser.hpp"

#include <fmt/format.h>

#include <array>

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {
namespace {

using enum Mark;

struct Infix {
  int precedence = 0;
  Head head = Head::other;
  bool leans_right = false;
};

constexpr int negation_precedence = 230;
constexpr int sign_precedence = 480;

// clang-format off
constexpr auto infixes = [] {
  std::array<Infix, static_cast<std::size_t>(test) + 1> table{};
  for (const auto& [mark, infix] : std::initializer_list<std::pair<Mark, Infix>>{
           {sequence, {10}}, {set, {40, Head::Set, true}}, {set_delayed, {40, Head::SetDelayed, true}},
           {add_to, {100, Head::AddTo, true}}, {subtract_from, {100, Head::SubtractFrom, true}},
           {times_by, {100, Head::TimesBy, true}}, {postfix, {70}}, {function, {90}}, {replace, {110, Head::ReplaceAll}},
           {rule, {120, Head::Rule, true}}, {rule_delayed, {120, Head::RuleDelayed, true}},
           {alternatives, {160, Head::Alternatives}}, {implies, {200, Head::Implies, true}},
           {either, {215, Head::Or}}, {both, {225, Head::And}}, {element, {250, Head::Element}},
           {less, {290, Head::Less}}, {less_equal, {290, Head::LessEqual}},
           {greater, {290, Head::Greater}}, {greater_equal, {290, Head::GreaterEqual}},
           {equal, {290, Head::Equal}}, {unequal, {290, Head::Unequal}}, {span, {305, Head::Span}},
           {plus, {310, Head::Plus}}, {minus, {310, Head::Plus}}, {times, {400, Head::Times}},
           {divide, {470, Head::Divide}}, {dot, {490, Head::Dot}}, {power, {590, Head::Power, true}},
           {apply, {620, Head::Apply, true}}, {map, {620, Head::Map, true}},
           {map_apply, {620, Head::MapApply, true}}, {prefix, {640, Head::other, true}},
           {test, {680, Head::PatternTest}}, {open_call, {1000}}, {open_part, {1000}}}) {
    table[static_cast<std::size_t>(mark)] = infix;
  }
  return table;
}();
// clang-format on

const Infix& infix_of(Mark mark) { return infixes.at(static_cast<std::size_t>(mark)); }

}  // namespace

TermId Parser::next_statement() {
  while (token_.mark == new_line) advance();
  if (token_.mark == end) return no_term;
  const TermId statement = read(0);
  if (token_.mark != new_line && token_.mark != end) fail_on_token("an operator");
  return statement;
}

Token Parser::advance() {
  end_ = token_.place.offset + token_.place.length;
  return std::exchange(token_, tokens_.next(brackets_ > 0));
}

bool Parser::starts_operand() const { return token_.mark >= atom && token_.mark <= open_list; }

/// Two values side by side are a product.
int Parser::precedence() const {
  return infix_of(starts_operand() ? times : token_.mark).precedence;
}

TermId Parser::read(int least_precedence) {
  while (token_.mark == new_line) advance();  // The statement is not yet whole.
  const Terms::Descent descent(*terms_, token_.place);
  const std::uint32_t start = token_.place.offset;
  TermId term = read_operand();
  while (precedence() > least_precedence) term = read_rest(term, start);
  return term;
}

TermId Parser::read_operand() {
  const Token token = token_;
  const std::uint32_t start = token.place.offset;
  switch (token.mark) {
    case atom:
    case blank:
    case slot: return advance().term;
    case open: {
      ++brackets_;
      advance();
      const TermId inner = read(0);
      expect_closing(close, token.place);
      return inner;
    }
    case open_list: {
      const std::size_t first = stack_.size();
      read_items(close_list);
      return finish_call(term_of(Head::List), first, start);
    }
    case plus:
    case minus:
    case negation: {
      advance();
      const TermId operand = read(token.mark == negation ? negation_precedence : sign_precedence);
      const Head sign = token.mark == minus ? Head::Minus : Head::Plus;
      return terms_->call(token.mark == negation ? Head::Not : sign, {operand}, since(start));
    }
    default: fail_on_token("a value");
  }
}

TermId Parser::read_rest(TermId left, std::uint32_t start) {
  const Mark mark = starts_operand() ? times : token_.mark;
  const Infix& infix = infix_of(mark);
  if (is_relation(infix.head)) return read_comparisons(left, start);
  switch (mark) {
    case open_call:
    case open_part: return read_call(left, start);
    case sequence: return read_statements(left, start);
    case alternatives:
    case either:
    case both:
    case span:
    case plus:
    case minus:
    case times:
    case dot: return read_series(infix.head, left, start);
    default: break;
  }
  advance();
  if (mark == function) return terms_->call(Head::Function, {left}, since(start));
  const TermId right = read(infix.precedence - (infix.leans_right ? 1 : 0));
  if (mark == prefix) return terms_->call(left, std::array{right}, since(start));
  if (mark == postfix) return terms_->call(right, std::array{left}, since(start));
  return terms_->call(infix.head, {left, right}, since(start));
}

/// One call for the whole series, so that its length costs no depth.
TermId Parser::read_series(Head head, TermId first, std::uint32_t start) {
  const std::size_t base = stack_.size();
  stack_.push_back(first);
  for (const int level = precedence(); precedence() == level;) {
    const Token mark = starts_operand() ? Token{} : advance();
    const TermId operand = read(level);
    stack_.push_back(mark.mark == minus
                         ? terms_->call(Head::Minus, {operand}, since(mark.place.offset))
                         : operand);
  }
  return finish_call(term_of(head), base, start);
}

TermId Parser::read_comparisons(TermId first, std::uint32_t start) {
  TermList mixed{first};
  TermList sides{first};
  bool is_mixed = false;
  while (is_relation(infix_of(token_.mark).head)) {
    const Infix& infix = infix_of(advance().mark);
    mixed.insert(mixed.end(), {term_of(infix.head), sides.emplace_back(read(infix.precedence))});
    is_mixed = is_mixed || mixed[1] != term_of(infix.head);
  }
  return terms_->call(is_mixed ? term_of(Head::Inequality) : mixed[1], is_mixed ? mixed : sides,
                      since(start));
}

TermId Parser::read_statements(TermId first, std::uint32_t start) {
  const std::size_t base = stack_.size();
  stack_.push_back(first);
  while (token_.mark == sequence) {
    advance();
    const bool has_more =
        starts_operand() || token_.mark == negation || token_.mark == plus || token_.mark == minus;
    const TermId next = has_more ? read(infix_of(sequence).precedence) : term_of(Head::Null);
    stack_.push_back(next);
  }
  return finish_call(term_of(Head::CompoundExpression), base, start);
}

TermId Parser::read_call(TermId head, std::uint32_t start) {
  const std::size_t first = stack_.size();
  const Token opening = token_;
  const bool is_doubled = opening.mark == open_call && tokens_.take_bracket();
  if (opening.mark == open_call && !is_doubled) {
    read_items(close_call);
    return finish_call(head, first, start);
  }
  stack_.push_back(head);
  brackets_ += is_doubled ? 1 : 0;
  read_items(is_doubled ? close_call : close_part);
  if (is_doubled) expect_closing(close_call, opening.place);
  return finish_call(term_of(Head::Part), first, start);
}

void Parser::read_items(Mark closing) {
  ++brackets_;
  const Place opening = advance().place;
  for (bool has_more = token_.mark != closing; has_more;
       has_more = token_.mark == comma && advance().mark == comma) {
    const TermId item = read(0);
    stack_.push_back(item);
  }
  expect_closing(closing, opening);
}

void Parser::expect_closing(Mark closing, Place opening) {
  if (token_.mark == end) {
    terms_->fail(opening, "a bracket that is never closed", "add the other one");
  }
  if (token_.mark != closing) fail_on_token("an operator or the closing bracket");
  --brackets_;
  advance();
}

TermId Parser::finish_call(TermId head, std::size_t first, std::uint32_t start) {
  const std::span arguments = std::span(stack_).subspan(first);
  const Head known = as_head(head);
  if (arguments.size() == 2 &&
      (known == Head::Function || known == Head::With || known == Head::Module)) {
    rename_locals(arguments);
  }
  const TermId call = terms_->call(head, arguments, since(start));
  stack_.resize(first);
  return call;
}

/// So that nothing which is put into the body later is taken for one of its own names.
void Parser::rename_locals(std::span<TermId> arguments) {
  const bool is_list = terms_->is_list(arguments[0]);
  const std::span<const TermId> written =
      is_list ? terms_->arguments(arguments[0]) : arguments.first(1);
  TermList names;
  TermList fresh;
  TermList locals;
  for (const TermId local : written) {
    const bool has_value = terms_->head(local) == Head::Set && terms_->arguments(local).size() == 2;
    const TermId name = has_value ? terms_->arguments(local)[0] : local;
    if (terms_->kind(name) != Kind::symbol) {
      terms_->fail(terms_->place(local), "this cannot be a local name", "write it like {a = 1, b}");
    }
    names.push_back(name);
    // What Evaluate brings in is meant to use them.
    fresh.push_back(terms_->head(arguments[1]) == Head::Evaluate ? name : terms_->fresh(name));
    locals.push_back(has_value
                         ? terms_->call(Head::Set, {fresh.back(), terms_->arguments(local)[1]},
                                        terms_->place(local))
                         : fresh.back());
  }
  arguments[0] = terms_->call(Head::List, locals, terms_->place(arguments[0]));
  arguments[1] = terms_->substitute(arguments[1], names, fresh);
}

void Parser::fail_on_token(std::string_view wanted) const {
  const std::string_view text =
      terms_->source().text().substr(token_.place.offset, token_.place.length);
  std::string_view hint = "check the brackets and operators near here";
  if (token_.mark == comma) hint = "write decimals with a point, and put a list in {braces}";
  if (token_.mark == negation) hint = "factorials are not supported";
  terms_->fail(token_.place,
               fmt::format("expected {} but found {}", wanted,
                           text.empty() ? "the end" : '\'' + printable(text) + '\''),
               hint);
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
