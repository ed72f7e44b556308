#include "sweep/lifting.hpp"

#include <cmath>

namespace gavel {

Model lifted(const Model& model, std::span<const std::string> parameters,
             std::span<const Interval> ranges) {
  Model result;
  Graph& graph = result.graph;
  tsl::robin_map<NodeId, NodeId> images;
  const auto image = [&](NodeId id) {
    return id == no_node ? no_node : graph.copy(model.graph, id, images);
  };
  for (Variable variable : model.variables) {
    variable.lower = image(variable.lower);
    variable.upper = image(variable.upper);
    variable.choices.clear();
    result.add_variable(std::move(variable));
  }
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    if (ranges[k].low > ranges[k].high) continue;
    const auto beyond = [&](double end, double direction) {
      const double next = std::nextafter(end, direction);
      return std::isfinite(next) ? graph.constant(next) : no_node;
    };
    images[model.names.at(parameters[k])] = graph.leaf(Op::Variable, result.variables.size());
    result.add_variable({.name = parameters[k],
                         .lower = beyond(ranges[k].low, -infinity),
                         .upper = beyond(ranges[k].high, infinity)});
  }
  for (Constraint constraint : model.constraints) {
    for (NodeId* node : {&constraint.condition, &constraint.value, &constraint.doubt}) {
      *node = image(*node);
    }
    result.add_constraint(std::move(constraint));
  }
  return result;
}

}  // namespace gavel
