#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/smtlib/theory.hpp"

namespace gavel::smtlib {

/// A parameter of a defined function.
struct Sorted {
  Token name;
  bool is_truth = false;
};

/// Reads terms, and knows what the names in them stand for. It never recurses, since scripts nest
/// `let` by the thousand. Everything here throws `InputError` and `OutOfTime`.
class TermReader {
 public:
  TermReader(Tokens& tokens, foreign::Builder& builder, const Source& source);

  Term read();
  NodeId read_number() { return theory_.number(read()); }
  foreign::Claim read_truth() { return theory_.truth(read()); }

  void declare(const Token& name, const Term& value);
  /// Reads the body.
  void define(const Token& name, std::vector<Sorted> parameters, bool is_truth);
  /// The `:named` of the whole of the last term.
  [[nodiscard]] std::string_view label() const { return label_; }

 private:
  static constexpr std::size_t none = SIZE_MAX;

  struct Function {
    std::vector<Sorted> parameters;
    std::size_t body = 0;
    std::size_t body_length = 0;
  };

  struct Symbol {
    const Builtin* builtin = nullptr;
    std::optional<Term> value{};
    std::size_t function = none;
    bool was_built_in = false;  ///< Some term has used it so.
    std::size_t local = none;   ///< Its innermost binding.
  };

  struct Local {
    std::size_t symbol = 0;
    Term value;
    std::size_t hidden = none;
  };

  enum class Awaiting : std::uint8_t { argument, binding, let_body, function_body, annotated };

  struct Frame {
    Awaiting awaiting = Awaiting::argument;
    Token head;
    std::size_t symbol = 0;
    std::size_t start = 0;        ///< Of its text.
    std::size_t first_value = 0;  ///< Its arguments, or the values that it is to bind.
    std::size_t resume = 0;       ///< After a function's body.
    std::size_t outer_scope = 0;
  };

  std::size_t symbol_of(std::string_view name);
  std::size_t new_symbol(const Token& name);
  [[nodiscard]] const Term* value_of(const Symbol& symbol) const;
  Term read_atom(const Token& token);
  void open(const Token& bracket);
  void open_binding();
  std::optional<Term> close(const Token& bracket);
  std::optional<Term> call(Frame& frame);
  std::optional<Term> deliver(const Term& term);
  void read_attributes(const Term& term);
  Term leave_scope(Term term);
  void bind(std::size_t symbol, const Term& value);
  void unbind(std::size_t count);
  [[nodiscard]] std::vector<std::size_t> key_of(const Frame& frame) const;
  [[noreturn]] void fail_on_unknown(const Token& name, std::string_view what) const;

  Tokens* tokens_;
  foreign::Builder* builder_;
  const Source* source_;
  Theory theory_;
  tsl::robin_map<std::string_view, std::size_t> numbers_;
  std::vector<Symbol> symbols_;
  std::vector<Function> functions_;
  std::vector<Local> locals_;
  std::size_t scope_ = 0;  // A function's body sees no local before this.
  std::vector<Frame> frames_;
  std::vector<Term> values_;
  std::vector<std::size_t> unbound_;  // The names that go with the values of open `let`s.
  std::map<std::vector<std::size_t>, Term> calls_;
  std::size_t expansion_ = 0;
  std::size_t stand_ins_ = 0;
  std::string_view label_;
};

}  // namespace gavel::smtlib
