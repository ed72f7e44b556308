#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/graph.hpp"
#include "numeric/portable.hpp"
#include "support/source.hpp"

namespace gavel {

inline constexpr std::size_t max_variables = 100'000;
inline constexpr std::size_t max_constraints = 100'000;

struct Variable {
  std::string name;
  NodeId lower = no_node;  ///< `no_node` is no bound.
  NodeId upper = no_node;
  NodeId width = no_node;  ///< `upper - lower`, if there are both.
  bool integer = false;
  Origin bounds_origin{};
};

struct Parameter {
  std::string name;
  NodeId node = no_node;
  std::string text;  ///< Its value, as written.
  Origin origin{};
};

/// One inequality as the search sees it: `margin >= 0`.
struct Row {
  NodeId margin = no_node;
  std::size_t constraint = 0;
  /// The most margin that is worth asking for. Finite only for the two sides of an equality.
  double room = infinity;
};

struct Constraint {
  std::string name;
  std::string excerpt;
  double weight = 1;
  NodeId condition = no_node;  ///< As written. This alone decides whether the constraint holds.
  NodeId margin = no_node;
  NodeId value = no_node;
};

struct NameHash : std::hash<std::string_view> {
  using is_transparent = void;
};
using Names = tsl::robin_map<std::string, NodeId, NameHash, std::equal_to<>>;

/// A problem as written, whatever format it came from.
struct Model {
  void add_variable(Variable variable);
  /// Derives the constraint's margin and its rows from its condition, whose own comparisons
  /// are Less, LessEqual, NotEqual and Near.
  void add_constraint(Constraint constraint);
  void set_objective(NodeId expression, bool maximizing);

  /// An objective's value as a cost, or a cost as the objective's value.
  [[nodiscard]] double oriented(double value) const { return maximize ? -value : value; }

  /// What the search evaluates at each point: the cost, then each row's margin.
  [[nodiscard]] std::vector<NodeId> search_outputs() const;

  Graph graph;
  Names names;
  std::vector<Variable> variables;
  std::vector<Parameter> parameters;
  std::vector<Constraint> constraints;
  std::vector<Row> rows;
  std::optional<NodeId> objective;
  bool maximize = false;
  NodeId cost = graph.constant(0);  ///< To be minimized: the objective, its negative, or zero.
};

/// The model with one more variable, its last, to be maximized in place of the objective: a share
/// of each constraint's entry in `scales` that all of its inequalities have to spare.
[[nodiscard]] Model centered(const Model& model, std::span<const double> scales);

}  // namespace gavel
