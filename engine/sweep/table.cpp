#include <fmt/format.h>

#include <algorithm>

#include "gavel/error.hpp"
#include "gavel/sweep.hpp"
#include "support/float_environment.hpp"
#include "support/text.hpp"
#include "sweep/parameters.hpp"

namespace gavel {
namespace {

void require_rows_within_limit(std::size_t rows, std::size_t times) {
  if (times <= max_rows && rows * times <= max_rows) return;
  throw InputError(fmt::format("error: more than the limit of {} rows", max_rows));
}

}  // namespace

ParameterTable::ParameterTable(std::vector<std::string> columns,
                               const std::vector<std::vector<std::string>>& rows)
    : columns_(std::move(columns)), places_() {
  require_rows_within_limit(rows.size(), 1);
  for (const std::vector<std::string>& row : rows) {
    places_.push_back(places_.size() + 1);
    if (row.size() != columns_.size()) {
      throw InputError(fmt::format("{}: error: {} cells for {} columns", place(size() - 1),
                                   row.size(), columns_.size()));
    }
    for (const std::string& text : row) add_cell(text);
  }
}

void ParameterTable::add_cell(std::string_view text) {
  cells_ += text;
  ends_.push_back(cells_.size());
}

std::string_view ParameterTable::cell(std::size_t row, std::size_t column) const {
  if (row >= size() || column >= columns_.size()) {
    throw std::out_of_range("the table has no such cell");
  }
  const std::size_t k = row * columns_.size() + column;
  return std::string_view(cells_).substr(ends_.at(k), ends_.at(k + 1) - ends_[k]);
}

std::string ParameterTable::place(std::size_t row) const {
  return file_.empty() ? fmt::format("row {}", row + 1)
                       : fmt::format("{}:{}", file_, places_.at(row));
}

void ParameterTable::add_grid(const std::string& parameter, std::string_view from,
                              std::string_view to, std::size_t count) {
  const DefaultFloatEnvironment environment;
  require_rows_within_limit(size(), count);
  if (count == 0) throw InputError("error: a grid needs at least one value");
  const std::string place = fmt::format("the grid of '{}'", printable(parameter));
  const Rational first = value_of_cell(from, place);
  const Rational last = value_of_cell(to, place);
  std::vector<std::string> values;
  for (std::size_t k = 0; k < count; ++k) {
    const Rational value = count == 1 ? first : first + (last - first) * k / (count - 1);
    values.push_back(fmt::format("{:.15g}", nearest_double(value)));
  }
  const ParameterTable before = std::exchange(*this, ParameterTable(columns_, {}));
  file_ = before.file_;
  columns_.push_back(parameter);
  grids_ = before.grids_ + 1;
  for (std::size_t row = 0; row < before.size(); ++row) {
    for (const std::string& value : values) {
      for (std::size_t column = 0; column < before.columns_.size(); ++column) {
        add_cell(before.cell(row, column));
      }
      add_cell(value);
      places_.push_back(before.places_[row]);
    }
  }
}

}  // namespace gavel
