#pragma once

// Encloses plain formulas over a box, each by a range and an affine form.

#include <cstdint>
#include <span>
#include <vector>

#include "checker/functions.hpp"
#include "model/graph.hpp"

namespace gavel::checker {

/// The lower ends, and then the upper ends.
using Box = std::vector<double>;

/// A value is within `error` of `center` plus each coefficient times its variable's place in the
/// box, from -1 to 1. If `radius` is not finite, the form says nothing.
struct Form {
  struct Coefficient {
    std::uint32_t variable;
    Number value;
  };

  /// Becomes a form of anything in `a_slope * a + b_slope * b + rest`. Neither operand is this.
  void combine(const Number& a_slope, const Form& a, const Number& b_slope, const Form& b,
               const Range& rest);
  void become(const Ball& ball);

  Number center = 0;
  Number error = 0;
  Number radius = 0;  ///< At least the error plus the sizes of the coefficients.
  std::vector<Coefficient> coefficients;
};

/// The range and the form hold wherever the value is defined.
struct Value {
  Defined defined = Defined::maybe;
  Range range;
  Form form;
};

class Enclosures {
 public:
  Enclosures(const Graph& graph, mpfr_prec_t precision);

  /// Returns the nodes that `roots` need, in order. Each of those has its value until the next
  /// call.
  std::span<const NodeId> run(const Box& box, std::span<const NodeId> roots);
  [[nodiscard]] const Value& operator[](NodeId id) const { return values_[id]; }

 private:
  void enclose(NodeId id);
  void enclose_leaf(NodeId id, const Box& box);

  const Graph* graph_;
  mpfr_prec_t precision_;
  std::vector<Value> values_;
  std::vector<bool> settled_;  // Constants are enclosed once.
  std::vector<NodeId> roots_;
  std::vector<NodeId> order_;
};

}  // namespace gavel::checker
