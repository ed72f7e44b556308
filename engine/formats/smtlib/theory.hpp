#pragma once

#include <span>

#include "formats/foreign/builder.hpp"
#include "formats/smtlib/tokens.hpp"

namespace gavel::smtlib {

/// A number or a truth.
struct Term {
  [[nodiscard]] bool is_truth() const { return node == no_node; }

  NodeId node = no_node;
  foreign::Claim claim = foreign::Claim::never;
  Span where;
};

struct Builtin;

/// The functions of the core, of arithmetic, and of dReal and cvc5.
class Theory {
 public:
  Theory(foreign::Builder& builder, const Source& source) : builder_(&builder), source_(&source) {}

  /// Null if there is none of that name.
  [[nodiscard]] static const Builtin* find(std::string_view name);
  [[nodiscard]] static std::vector<std::string_view> names();

  /// These throw `InputError`.
  Term apply(const Builtin& builtin, const Token& name, std::span<const Term> arguments);
  [[nodiscard]] NodeId number(const Term& term) const;
  [[nodiscard]] foreign::Claim truth(const Term& term) const;

 private:
  NodeId arithmetic(const Builtin& builtin, std::span<const Term> arguments);
  foreign::Claim logic(const Builtin& builtin, std::span<const Term> arguments);
  foreign::Claim relate(const Builtin& builtin, const Term& a, const Term& b);

  foreign::Builder* builder_;
  const Source* source_;
  std::size_t pairs_ = 0;
};

}  // namespace gavel::smtlib
