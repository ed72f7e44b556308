#pragma once

#include <optional>

#include "model/graph.hpp"
#include "support/source.hpp"

namespace gavel {

/// What sums and families may come to, in characters, when they are written out.
inline constexpr std::size_t max_expansion = 50'000'000;

/// Works out the counts and indices of one file, and keeps it from growing without end.
class Expander {
 public:
  explicit Expander(const Graph& graph) : graph_(&graph) {}

  /// The value of a constant, if it is plainly rational.
  [[nodiscard]] std::optional<Rational> rational(NodeId constant);
  /// Throws `ExpressionError`, at `where`, unless it is a whole number.
  [[nodiscard]] long whole(NodeId node, Span where);
  /// Notes that the model's shape hangs on the parameters in `constant`.
  void depend_on(NodeId constant) { static_cast<void>(rational(constant)); }
  [[nodiscard]] bool depends_on(NodeId parameter) const { return values_.contains(parameter); }
  [[nodiscard]] bool depends_on_any_parameter() const;

  /// Counts text that is read again. Throws `ExpressionError` if that, or what is `foreseen`
  /// beyond it, passes the limit.
  void spend(std::size_t characters, double foreseen, Span where);
  [[nodiscard]] std::size_t spent() const { return spent_; }

 private:
  [[nodiscard]] NodeId pending_operand(NodeId id) const;
  [[nodiscard]] std::optional<Rational> folded(NodeId id) const;

  const Graph* graph_;
  tsl::robin_map<NodeId, std::optional<Rational>> values_;
  std::size_t spent_ = 0;
};

/// "x[1,2]".
[[nodiscard]] std::string element_name(std::string_view stem, std::span<const long> indices);

}  // namespace gavel
