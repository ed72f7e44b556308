#pragma once

// Floating-point formulas written as ordinary arithmetic, and their derivatives.

#include <span>
#include <utility>
#include <vector>

#include "model/graph.hpp"

namespace gavel {

/// A factor times a node, or just a number. Zeros, ones and signs cost no operation, so sparse
/// algebra needs no care. Factors are rounded and `0 * x` is 0: this is not for proofs.
class Symbol {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix symbols with plain numbers.
  Symbol(double number = 0) : factor_(number) {}
  Symbol(Graph& graph, NodeId node);

  [[nodiscard]] bool is_zero() const { return factor_ == 0; }
  [[nodiscard]] NodeId node(Graph& graph) const;

  friend Symbol operator-(Symbol a);
  friend Symbol operator+(Symbol a, Symbol b);
  friend Symbol operator*(Symbol a, Symbol b);
  friend Symbol apply(Op op, Symbol a, Symbol b);

 private:
  Graph* graph_ = nullptr;  // Null for a number.
  NodeId node_ = no_node;
  double factor_ = 1;
};

/// A unary operation ignores `b`.
Symbol apply(Op op, Symbol a, Symbol b = {});

inline Symbol operator-(Symbol a, Symbol b) { return a + -b; }
inline Symbol operator/(Symbol a, Symbol b) { return a * apply(Op::Div, 1, b); }
inline Symbol& operator+=(Symbol& a, Symbol b) { return a = a + b; }

/// The derivatives of `root` that are not zero, by variable, in the variables' order.
[[nodiscard]] std::vector<std::pair<std::size_t, Symbol>> gradient_of(Graph& graph, NodeId root);

}  // namespace gavel
