#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "numeric/operations.hpp"

namespace gavel {

/// One step of an `Expr` or a `Condition`. A Constant is its text or, with none, its number.
struct ExprNode {
  using Operands = std::array<std::shared_ptr<const ExprNode>, 3>;

  explicit ExprNode(double value) : number(value) {}
  explicit ExprNode(std::string_view written) : text(written) {}
  ExprNode(Op operation, Operands terms) : op(operation), operands(std::move(terms)) {}
  ExprNode(const ExprNode&) = delete;
  ExprNode& operator=(const ExprNode&) = delete;
  ~ExprNode();

  Op op = Op::Constant;
  double number = 0;
  std::optional<std::string> text;
  mutable Operands operands;  ///< Only a destructor changes them.
};

}  // namespace gavel
