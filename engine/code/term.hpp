#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "numeric/operations.hpp"

namespace gavel {

/// One step of an `Expr` or a `Condition`. A Constant is its text or, with none, its number.
struct Term {
  using Operands = std::array<std::shared_ptr<const Term>, 3>;

  explicit Term(double value) : number(value) {}
  explicit Term(std::string_view written) : text(written) {}
  Term(Op operation, Operands terms) : op(operation), operands(std::move(terms)) {}
  Term(const Term&) = delete;
  Term& operator=(const Term&) = delete;
  ~Term();

  Op op = Op::Constant;
  double number = 0;
  std::optional<std::string> text;
  mutable Operands operands;  ///< Only a destructor changes them.
};

}  // namespace gavel
