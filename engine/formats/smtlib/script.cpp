#include "formats/smtlib/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/smtlib/terms.hpp"
#include "support/text.hpp"

namespace gavel::smtlib {
namespace {

/// These change nothing in the problem.
constexpr auto remarks = std::to_array<std::string_view>(
    {"set-logic", "set-info", "echo", "get-assertions", "get-assignment", "get-info", "get-model",
     "get-objectives", "get-option", "get-proof", "get-unsat-core", "get-value"});

enum class Sort : std::uint8_t { real, integer, truth };

class ScriptReader {
 public:
  ScriptReader(const std::shared_ptr<const Source>& source, const Deadline& deadline)
      : source_(*source),
        builder_(source, foreign::Outside::unspecified, deadline),
        tokens_(*source),
        terms_(tokens_, builder_, *source) {}

  Model read() && {
    while (tokens_.peek().kind != Kind::end) {
      tokens_.expect(Kind::open, "a command");
      const Token command = tokens_.expect(Kind::symbol, "a command");
      if (command.is("exit")) break;
      obey(command);
    }
    if (!has_problem_) {
      source_.fail({tokens_.offset, 0}, "the script declares and asserts nothing",
                   "it should have commands such as (assert (< x 1))");
    }
    return std::move(builder_).finish();
  }

 private:
  void obey(const Token& command) {
    if (command.is("set-option")) {
      const Token option = tokens_.expect(Kind::keyword, "an option");
      builder_.note(option.where.offset,
                    fmt::format("the option {} is ignored", printable(option.text)));
    }
    if (command.is("set-option") || std::ranges::count(remarks, command.text) > 0) {
      tokens_.skip_to_close();
      return;
    }
    if (is_asked_) {
      source_.fail(command.where, fmt::format("'{}' after check-sat", printable(command.text)),
                   "a file holds one question; split it");
    }
    if (command.is("check-sat-using")) {
      is_asked_ = true;
      tokens_.skip_to_close();
      return;
    }
    if (command.is("check-sat")) {
      is_asked_ = true;
    } else if (command.is("assert")) {
      const foreign::Claim claim = terms_.read_truth();
      builder_.require(claim, terms_.label());
      has_problem_ = true;
    } else if (command.is("declare-fun") || command.is("declare-const")) {
      declare(command.is("declare-fun"));
    } else if (command.is("define-fun") || command.is("define-const")) {
      define(command.is("define-fun"));
    } else if (command.is("minimize") || command.is("maximize")) {
      if (builder_.model().objective) source_.fail(command.where, "a second objective", "keep one");
      builder_.model().set_objective(terms_.read_number(), command.is("maximize"));
    } else {
      tokens_.refuse(command, "a script may declare, define and assert, and then check once");
    }
    tokens_.expect(Kind::close, "the end of the command");
  }

  Sort read_sort() {
    const Token sort = tokens_.next();
    if (sort.is("Real")) return Sort::real;
    if (sort.is("Int")) return Sort::integer;
    if (sort.is("Bool")) return Sort::truth;
    if (sort.kind != Kind::symbol && sort.kind != Kind::open) tokens_.fail_at(sort, "a sort");
    Token name = sort.kind == Kind::open ? tokens_.next() : sort;
    if (name.is("_")) name = tokens_.next();
    tokens_.refuse(name, "the sorts are Real, Int and Bool");
  }

  void declare(bool has_parameters) {
    const Token name = tokens_.expect(Kind::symbol, "a name");
    if (has_parameters) {
      tokens_.expect(Kind::open, "()");
      if (tokens_.next().kind != Kind::close) {
        source_.fail(
            name.where,
            fmt::format("the uninterpreted function '{}' is not supported", printable(name.text)),
            "give it a body with define-fun");
      }
    }
    const Sort sort = read_sort();
    const NodeId node = builder_.add_variable(name.text, sort != Sort::real, name.where);
    foreign::Claims& claims = builder_.claims();
    Term value{node, {}, name.where};
    if (sort == Sort::truth) {
      limit(node, builder_.whole(0), builder_.whole(1));
      value = {no_node, claims.compare_swapped(Op::Less, node, builder_.graph().constant(0.5)),
               name.where};
    } else if (tokens_.peek().text == "[") {  // dReal's bounds.
      const NodeId lower = read_after("[");
      limit(node, lower, read_after(","));
      expect_mark("]");
    }
    terms_.declare(name, value);
    has_problem_ = true;
  }

  void expect_mark(std::string_view mark) {
    const Token token = tokens_.next();
    if (token.kind != Kind::mark || token.text != mark) {
      tokens_.fail_at(token, fmt::format("'{}'", mark));
    }
  }

  NodeId read_after(std::string_view mark) {
    expect_mark(mark);
    return terms_.read_number();
  }

  void limit(NodeId variable, NodeId lower, NodeId upper) {
    builder_.require(builder_.claims().compare(Op::LessEqual, lower, variable));
    builder_.require(builder_.claims().compare(Op::LessEqual, variable, upper));
  }

  void define(bool has_parameters) {
    const Token name = tokens_.expect(Kind::symbol, "a name");
    std::vector<Sorted> parameters;
    if (has_parameters) {
      tokens_.expect(Kind::open, "a list of parameters");
      while (tokens_.peek().kind == Kind::open) {
        tokens_.next();
        const Token parameter = tokens_.expect(Kind::symbol, "a name");
        parameters.push_back({parameter, read_sort() == Sort::truth});
        tokens_.expect(Kind::close, "the end of the parameter");
      }
      tokens_.expect(Kind::close, "a parameter");
    }
    const bool is_truth = read_sort() == Sort::truth;
    terms_.define(name, std::move(parameters), is_truth);
  }

  const Source& source_;
  foreign::Builder builder_;
  Tokens tokens_;
  TermReader terms_;
  bool has_problem_ = false;
  bool is_asked_ = false;
};

}  // namespace

Model read_script(const std::shared_ptr<const Source>& source, const Deadline& deadline) {
  return ScriptReader(source, deadline).read();
}

}  // namespace gavel::smtlib
