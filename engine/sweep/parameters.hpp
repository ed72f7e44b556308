#pragma once

#include <span>
#include <string>
#include <vector>

#include "gavel/sweep.hpp"
#include "model/model.hpp"

namespace gavel {

inline constexpr std::size_t max_rows = 2'000'000;

/// Null if the model has none of that name.
[[nodiscard]] const Parameter* find_parameter(const Model& model, std::string_view name);

/// The value of a constant expression, or the nearest double if it is not rational. Throws an
/// `InputError` that starts with `place`.
[[nodiscard]] Rational value_of_cell(std::string_view text, std::string_view place);

/// The part of a table that sets parameters.
class SweptParameters {
 public:
  /// Checks the names and every value. Throws `InputError`. The table must outlast it.
  SweptParameters(const Model& model, const ParameterTable& table);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::vector<std::string> texts(std::size_t row) const;
  /// The nearest doubles.
  [[nodiscard]] std::span<const double> values(std::size_t row) const {
    return std::span(values_).subspan(row * names_.size(), names_.size());
  }
  /// Each parameter's spread over the table, by which distances are measured.
  [[nodiscard]] std::span<const double> widths() const { return widths_; }
  /// The rows, with those that are near one another kept together.
  [[nodiscard]] std::vector<std::uint32_t> rows_by_nearness() const;
  [[nodiscard]] double distance(std::size_t a, std::size_t b) const;

  /// Whether they are only numbers in the constraints and the objective. Otherwise they move
  /// bounds, or change the model's shape.
  [[nodiscard]] bool are_plain() const { return are_plain_; }
  [[nodiscard]] bool are_structural() const { return are_structural_; }

 private:
  void find_columns(const Model& model);
  void check_other_column(const Model& model, std::size_t column) const;
  void check_rows(const Model& model);

  const ParameterTable* table_;
  std::vector<std::string> names_;
  std::vector<std::size_t> columns_;
  std::vector<double> values_;
  std::vector<double> widths_;
  bool are_plain_ = true;
  bool are_structural_ = false;
};

/// A model that takes one row's values after another.
class RowModel {
 public:
  /// Both must outlast it.
  RowModel(const Model& base, const std::vector<std::string>& names)
      : base_(&base), names_(&names), model_(base) {}

  /// Returns whether the formulas are still those of the last row. Throws `InputError`.
  bool set(std::span<const std::string> texts);
  [[nodiscard]] const Model& model() const { return model_; }

 private:
  const Model* base_;
  const std::vector<std::string>* names_;
  Model model_;
};

}  // namespace gavel
