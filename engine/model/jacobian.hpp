#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/opaque.hpp"
#include "model/simplify.hpp"

namespace gavel {

/// Formulas laid out for evaluation and differentiation at one point. Threads may share it.
class PointProgram {
 public:
  PointProgram() = default;
  PointProgram(const Formulas& formulas, std::span<const double> uniforms, std::size_t variables);
  /// `opaque` must outlast it. Its slopes are forward differences.
  explicit PointProgram(const Opaque& opaque);

  void set_uniforms(std::span<const double> uniforms);

  [[nodiscard]] std::size_t operations() const { return operations_.size(); }
  /// The outputs that depend on any of `variables`.
  [[nodiscard]] std::vector<std::size_t> outputs_moved_by(
      std::span<const std::size_t> variables) const;

 private:
  friend class PointEvaluator;

  /// Operands and outputs index the values: variables, then constants, then results.
  struct Operation {
    Op op;
    std::array<std::uint32_t, 3> args;
  };

  const Opaque* opaque_ = nullptr;
  std::size_t variables_ = 0;
  std::vector<double> initial_values_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>>
      uniforms_;  // Each one's value, and its index.
  std::vector<Operation> operations_;
  std::vector<std::uint32_t> outputs_;
};

/// Values and exact derivatives, by reverse accumulation over several outputs at once.
class PointEvaluator {
 public:
  explicit PointEvaluator(const PointProgram& program);

  /// Writes as many outputs as there is room for. NaN marks an undefined one.
  void evaluate(std::span<const double> point, std::span<double> outputs);

  /// At the point last evaluated.
  [[nodiscard]] double output(std::size_t k) const { return values_[program_->outputs_[k]]; }

  /// Fills `jacobian`, a row for each of `outputs` and a column for each of `variables`, at the
  /// point last evaluated. Entries are finite: infinite slopes are capped, and undefined ones are
  /// 0.
  void differentiate(std::span<const std::size_t> outputs, std::span<const std::size_t> variables,
                     std::span<double> jacobian);

 private:
  static constexpr std::size_t outputs_per_sweep = 8;
  using Adjoint = std::array<double, outputs_per_sweep>;

  void sweep(std::size_t last_value);
  void take_differences(std::span<const std::size_t> outputs,
                        std::span<const std::size_t> variables, std::span<double> jacobian);

  const PointProgram* program_;
  std::vector<double> values_;
  std::vector<Adjoint> adjoints_;
  std::vector<std::uint8_t> reached_;  // Where the adjoint is in use.
};

}  // namespace gavel
