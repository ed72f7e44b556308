#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/graph.hpp"
#include "model/opaque.hpp"
#include "numeric/portable.hpp"
#include "support/source.hpp"

namespace gavel {

struct ExprNode;

inline constexpr std::size_t max_variables = 100'000;
inline constexpr std::size_t max_constraints = 100'000;

[[nodiscard]] inline Rational default_tolerance() { return {1, 100'000'000}; }

/// One of the values that a variable is drawn from.
struct Choice {
  NodeId value = no_node;
  double nearest = 0;
};

struct Variable {
  /// The coordinate as users see it.
  [[nodiscard]] double shown(double coordinate) const {
    return choices.empty() ? coordinate : choices.at(static_cast<std::size_t>(coordinate)).nearest;
  }
  /// The reverse. It is empty for a value that is not among the choices.
  [[nodiscard]] std::optional<double> coordinate_of(double value) const;

  std::string name;
  NodeId lower = no_node;  ///< `no_node` is no bound.
  NodeId upper = no_node;
  NodeId width = no_node;  ///< `upper - lower`, if there are both.
  bool integer = false;
  Origin bounds_origin{};
  /// If there are any, they rise, and the graph's variable is an integer that counts them from 0.
  std::vector<Choice> choices{};
  std::optional<double> start{};  ///< A coordinate for the search to try first.
  bool is_from_code = false;      ///< A program added it, so no reader knows its bounds.
};

struct Parameter {
  std::string name;
  NodeId node = no_node;
  std::string text;  ///< Its value, as written.
  Origin origin{};
  bool is_structural = false;  ///< Its value went into the model's shape, as a count or an index.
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
  /// Where this condition holds, the constraint may be met in its source's meaning though it is not
  /// in ours. A proof may not hold it against such a point.
  NodeId doubt = no_node;
  NodeId exact = no_node;  ///< The condition with no tolerance.
};

/// New values for structural parameters, by name.
using Structure = std::map<std::string, Rational, std::less<>>;

struct NameHash : std::hash<std::string_view> {
  using is_transparent = void;
};
using Names = tsl::robin_map<std::string, NodeId, NameHash, std::equal_to<>,
                             std::allocator<std::pair<std::string, NodeId>>, /*StoreHash=*/true>;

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

  [[nodiscard]] bool has_doubts() const;

  Graph graph;
  Names names;
  std::string title;
  std::string description;
  std::vector<std::string> notes;  ///< What the reader passed over.
  std::vector<Variable> variables;
  std::vector<Parameter> parameters;
  std::vector<Constraint> constraints;
  std::vector<Row> rows;
  std::optional<NodeId> objective;
  bool maximize = false;
  NodeId cost = graph.constant(0);   ///< To be minimized: the objective, its negative, or zero.
  NodeId objective_doubt = no_node;  ///< Where this holds, the objective may have any value.

  Rational tolerance = default_tolerance();  ///< For an `==` that has none of its own.
  /// If there is one, the formulas mean nothing, and nothing can be proved.
  std::optional<Opaque> opaque;
  /// What a program's expressions have become, since constraints may share parts.
  tsl::robin_map<std::shared_ptr<const ExprNode>, NodeId,
                 std::hash<std::shared_ptr<const ExprNode>>, std::equal_to<>,
                 std::allocator<std::pair<std::shared_ptr<const ExprNode>, NodeId>>,
                 /*StoreHash=*/false, tsl::rh::prime_growth_policy>
      traced;

  /// What an answer to an .nl file has to repeat: the options, then the number of constraints.
  std::vector<long> ampl_echo;

  /// Reads the same text again. A model with structural parameters needs it.
  std::function<Model(const Structure&)> reread;
  std::vector<std::function<void(Model&)>> amendments;  ///< A program's, to follow each reading.
  std::uint64_t reread_text_hash = 0;  ///< Texts that agree in this shape may differ in another.
  Structure structure;
  std::size_t readings = 0;  ///< Grows whenever a setting changes the formulas.
  /// The comparisons that the bounds came from, if any of those uses a parameter.
  std::vector<Node> bounding_constraints;
  std::vector<std::pair<std::string, std::string>> settings;  ///< Of the other parameters.

 private:
  /// What conditions were folded to, since they may share parts.
  tsl::robin_map<NodeId, NodeId> margins_, row_margins_, exact_conditions_;
};

/// The condition with each of its own exact equalities as a Near.
[[nodiscard]] NodeId with_tolerance(Graph& graph, NodeId condition, NodeId tolerance);

/// The model that proofs are about: it also admits every point that is in doubt.
[[nodiscard]] Model loosened(const Model& model);

/// The model with one more variable, its last, to be maximized in place of the objective: a share
/// of each constraint's entry in `scales` that all of its inequalities have to spare.
[[nodiscard]] Model centered(const Model& model, std::span<const double> scales);

}  // namespace gavel
