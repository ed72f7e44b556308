#include "formats/smtlib/terms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/expander.hpp"
#include "support/text.hpp"

namespace gavel::smtlib {

TermReader::TermReader(Tokens& tokens, foreign::Builder& builder, const Source& source)
    : tokens_(&tokens), builder_(&builder), source_(&source), theory_(builder, source) {}

std::size_t TermReader::symbol_of(std::string_view name) {
  const auto [entry, added] = numbers_.try_emplace(name, symbols_.size());
  if (added) symbols_.push_back({Theory::find(name)});
  return entry->second;
}

std::size_t TermReader::new_symbol(const Token& name) {
  const std::size_t symbol = symbol_of(name.text);
  const Symbol& known = symbols_[symbol];
  if (!known.value && known.function == none && !known.was_built_in) return symbol;
  source_->fail(name.where, fmt::format("'{}' is declared twice", printable(name.text)),
                "rename one of the two");
}

void TermReader::declare(const Token& name, const Term& value) {
  symbols_[new_symbol(name)].value = value;
}

/// The body is read here with stand-ins, to check it, and again for each new set of arguments.
void TermReader::define(const Token& name, std::vector<Sorted> parameters, bool is_truth) {
  for (const Sorted& parameter : parameters) {
    const NodeId stand_in = builder_->graph().leaf(Op::Uniform, stand_ins_++);
    bind(symbol_of(parameter.name.text),
         {parameter.is_truth ? no_node : stand_in,
          builder_->claims().compare(Op::Less, stand_in, stand_in), parameter.name.where});
  }
  const std::size_t body = tokens_->offset;
  const Term value = read();
  is_truth ? static_cast<void>(theory_.truth(value)) : static_cast<void>(theory_.number(value));
  unbind(parameters.size());
  if (parameters.empty()) {
    declare(name, value);
    return;
  }
  symbols_[new_symbol(name)].function = functions_.size();
  functions_.push_back({std::move(parameters), body, tokens_->offset - body});
}

Term TermReader::read() {
  label_ = {};
  while (true) {
    builder_->step();
    const Token token = tokens_->next();
    std::optional<Term> term;
    if (token.kind == Kind::open) {
      open(token);
    } else {
      term = token.kind == Kind::close ? close(token) : read_atom(token);
    }
    for (; term; term = deliver(*term)) {
      if (frames_.empty()) return *term;
    }
  }
}

const Term* TermReader::value_of(const Symbol& symbol) const {
  if (symbol.local != none && symbol.local >= scope_) return &locals_[symbol.local].value;
  return symbol.value ? &*symbol.value : nullptr;
}

Term TermReader::read_atom(const Token& token) {
  if (token.kind == Kind::number) {
    const bool has_pasted_sign = !is_ascii(token.text[0]);
    const NodeId node = builder_->decimal(token.text.substr(has_pasted_sign ? 3 : 0), token.where);
    return {has_pasted_sign ? builder_->apply(Op::Neg, node) : node, {}, token.where};
  }
  if (token.kind != Kind::symbol) tokens_->fail_at(token, "a term");
  Symbol& symbol = symbols_[symbol_of(token.text)];
  if (const Term* value = value_of(symbol)) return {value->node, value->claim, token.where};
  if (symbol.builtin == nullptr) fail_on_unknown(token, "name");
  symbol.was_built_in = true;
  return theory_.apply(*symbol.builtin, token, {});
}

void TermReader::open(const Token& bracket) {
  const Token head = tokens_->next();
  if (head.kind == Kind::open) tokens_->refuse(tokens_->next(), "write it without an indexed name");
  if (head.kind != Kind::symbol) tokens_->fail_at(head, "a function");
  Frame frame{Awaiting::argument, head, symbol_of(head.text), bracket.where.offset, values_.size()};
  const Symbol& symbol = symbols_[frame.symbol];
  if (symbol.builtin != nullptr || symbol.function != none) {
    if (value_of(symbol) != nullptr) tokens_->fail_at(head, "a function");
    frames_.push_back(frame);
  } else if (head.is("let")) {
    frame.awaiting = Awaiting::binding;
    frames_.push_back(frame);
    tokens_->expect(Kind::open, "a list of bindings");
    open_binding();
  } else if (head.is("!")) {
    frame.awaiting = Awaiting::annotated;
    frames_.push_back(frame);
  } else if (head.is("forall") || head.is("exists")) {
    tokens_->refuse(head, "only formulas without quantifiers can be solved");
  } else {
    fail_on_unknown(head, "function");
  }
}

/// All of a `let`'s values are read before any of its names is bound.
void TermReader::open_binding() {
  const Token token = tokens_->next();
  if (token.kind == Kind::open) {
    unbound_.push_back(symbol_of(tokens_->expect(Kind::symbol, "a name").text));
    return;
  }
  if (token.kind != Kind::close) tokens_->fail_at(token, "a binding");
  Frame& frame = frames_.back();
  frame.awaiting = Awaiting::let_body;
  const std::size_t count = values_.size() - frame.first_value;
  for (std::size_t k = 0; k < count; ++k) {
    bind(unbound_[unbound_.size() - count + k], values_[frame.first_value + k]);
  }
  unbound_.resize(unbound_.size() - count);
}

std::optional<Term> TermReader::close(const Token& bracket) {
  if (frames_.empty() || frames_.back().awaiting != Awaiting::argument) {
    tokens_->fail_at(bracket, "a term");
  }
  Frame& frame = frames_.back();
  Symbol& symbol = symbols_[frame.symbol];
  symbol.was_built_in = symbol.function == none;
  std::optional<Term> term = symbol.function != none
                                 ? call(frame)
                                 : theory_.apply(*symbol.builtin, frame.head,
                                                 std::span(values_).subspan(frame.first_value));
  return term ? std::optional(leave_scope(*term)) : std::nullopt;
}

std::vector<std::size_t> TermReader::key_of(const Frame& frame) const {
  std::vector<std::size_t> key{frame.symbol};
  for (const Term& argument : std::span(values_).subspan(frame.first_value)) {
    key.push_back(argument.is_truth() ? foreign::Claims::number(argument.claim) : argument.node);
  }
  return key;
}

/// Empty if the body has to be read first.
std::optional<Term> TermReader::call(Frame& frame) {
  const Function& function = functions_[symbols_[frame.symbol].function];
  const std::span arguments = std::span(values_).subspan(frame.first_value);
  if (!std::ranges::equal(arguments, function.parameters, {}, &Term::is_truth, &Sorted::is_truth)) {
    source_->fail(frame.head.where,
                  fmt::format("these arguments do not suit '{}'", printable(frame.head.text)),
                  "compare their number and sorts with its definition");
  }
  if (const auto known = calls_.find(key_of(frame)); known != calls_.end()) return known->second;
  expansion_ += function.body_length;
  if (expansion_ > max_expansion) {
    source_->fail(
        frames_.front().head.where,
        fmt::format("functions that expand past the limit of {} characters", max_expansion),
        "name what repeats with let");
  }
  frame.awaiting = Awaiting::function_body;
  frame.resume = std::exchange(tokens_->offset, function.body);
  frame.outer_scope = std::exchange(scope_, locals_.size());
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    bind(symbol_of(function.parameters[k].name.text), arguments[k]);
  }
  return std::nullopt;
}

/// Hands a term to the innermost frame, and returns that frame's own term if it is now whole.
std::optional<Term> TermReader::deliver(const Term& term) {
  const Frame& frame = frames_.back();
  switch (frame.awaiting) {
    case Awaiting::argument: values_.push_back(term); return std::nullopt;
    case Awaiting::binding:
      values_.push_back(term);
      tokens_->expect(Kind::close, "the end of the binding");
      open_binding();
      return std::nullopt;
    case Awaiting::let_body:
      tokens_->expect(Kind::close, "the end of the let");
      unbind(values_.size() - frame.first_value);
      break;
    case Awaiting::function_body:
      calls_.emplace(key_of(frame), term);
      unbind(values_.size() - frame.first_value);
      tokens_->offset = frame.resume;
      scope_ = frame.outer_scope;
      break;
    case Awaiting::annotated: read_attributes(term); break;
  }
  return leave_scope(term);
}

void TermReader::read_attributes(const Term& term) {
  for (Token token = tokens_->next(); token.kind != Kind::close; token = tokens_->next()) {
    if (token.text != ":named") tokens_->refuse(token, "the only attribute of a term is :named");
    const Token name = tokens_->expect(Kind::symbol, "a name");
    if (frames_.size() == 1) label_ = name.text;
    // Outside a let or a definition, the name may stand for the term later on.
    if (locals_.empty()) declare(name, term);
  }
}

Term TermReader::leave_scope(Term term) {
  const Frame& frame = frames_.back();
  term.where = {frame.start, tokens_->offset - frame.start};
  if (term.is_truth()) builder_->claims().place(term.claim, term.where);
  values_.resize(frame.first_value);
  frames_.pop_back();
  return term;
}

void TermReader::bind(std::size_t symbol, const Term& value) {
  locals_.push_back({symbol, value, std::exchange(symbols_[symbol].local, locals_.size())});
}

void TermReader::unbind(std::size_t count) {
  for (; count > 0; --count, locals_.pop_back()) {
    symbols_[locals_.back().symbol].local = locals_.back().hidden;
  }
}

void TermReader::fail_on_unknown(const Token& name, std::string_view what) const {
  std::vector<std::string_view> names = Theory::names();
  for (const auto& [known, number] : numbers_) {
    if (symbols_[number].value || symbols_[number].function != none) names.push_back(known);
  }
  std::string hint = suggestion(name.text, names);
  if (hint.empty()) hint = "declare it first; only real and integer arithmetic is built in";
  if (decimal_length(name.text) > 0) hint = "write a product like (* 2 x), and numbers in decimal";
  source_->fail(name.where, fmt::format("unknown {} '{}'", what, printable(name.text)), hint);
}

}  // namespace gavel::smtlib
