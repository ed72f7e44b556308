#include <fmt/format.h>

#include <algorithm>

#include "cpu/aligned.hpp"
#include "cpu/host_population.hpp"
#include "cpu/instruction_sets.hpp"
#include "gavel/gavel.hpp"
#include "support/float_environment.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

/// Its outputs are the objective and the margins. Even a fixed variable takes the value given.
Tape tape_of_margins(const Model& model) {
  std::vector<NodeId> roots{model.objective.value_or(model.cost)};
  for (const Constraint& constraint : model.constraints) roots.push_back(constraint.margin);
  const std::vector<NodeId> fixed(model.variables.size(), no_node);
  const Formulas formulas = expand_angles(simplify(model.graph, roots, fixed, {}), {});
  Tape tape = compile_tape(formulas, {});
  std::ranges::copy(constant_values(model.graph, formulas.uniforms, fixed, {}),
                    tape.constants.begin());
  return tape;
}

void count_choices(const Variable& variable, std::span<double> values) {
  for (double& value : values) {
    const std::optional<double> coordinate = variable.coordinate_of(value);
    if (!coordinate) {
      throw InputError(fmt::format("error: {} is not among a variable's values", value));
    }
    value = *coordinate;
  }
}

}  // namespace

Batch evaluate_batch(const Problem& problem, std::span<const double> points) {
  const DefaultFloatEnvironment environment;
  const Model& model = problem.model();
  const std::size_t variables = model.variables.size();
  const std::size_t constraints = model.constraints.size();
  if (variables == 0 || points.size() % variables != 0) {
    throw InputError(fmt::format("error: each point needs {} values", variables));
  }
  const Tape tape = tape_of_margins(model);
  const HostEvaluator evaluator = lane_evaluator(tape, *supported_lane_kernels().front());
  const auto inputs = allocate<double>(variables * tile_width);
  const auto outputs = allocate<double>((1 + constraints) * tile_width);
  const auto slots = allocate<double>(evaluator.scratch_values);

  const std::size_t count = points.size() / variables;
  Batch batch{std::vector<double>(model.objective ? count : 0),
              std::vector<double>(count * constraints)};
  for (std::size_t first = 0; first < count; first += tile_width) {
    const std::size_t columns = std::min(tile_width, count - first);
    for (std::size_t row = 0; row < variables; ++row) {
      const std::span values(inputs.get() + row * tile_width, tile_width);
      for (std::size_t k = 0; k < tile_width; ++k) {
        values[k] = points[(first + std::min(k, columns - 1)) * variables + row];
      }
      if (!model.variables[row].choices.empty()) count_choices(model.variables[row], values);
    }
    evaluator.evaluate({inputs.get(), outputs.get(), tile_width, slots.get()}, columns);
    for (std::size_t k = 0; k < columns; ++k) {
      if (model.objective) batch.objectives[first + k] = outputs.get()[k];
      for (std::size_t row = 0; row < constraints; ++row) {
        batch.margins[(first + k) * constraints + row] = outputs.get()[(1 + row) * tile_width + k];
      }
    }
  }
  return batch;
}

}  // namespace gavel
