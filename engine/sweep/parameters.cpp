#include "sweep/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/expression_parser.hpp"
#include "formats/reading.hpp"
#include "gavel/error.hpp"
#include "support/text.hpp"
#include "verify/domain.hpp"
#include "verify/rigorous.hpp"

namespace gavel {
namespace {

bool is_decimal(std::string_view text) {
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  return !text.empty() && decimal_length(text) == text.size();
}

/// Spreadsheets turn numbers into dates, which would pass for sums and quotients.
bool looks_like_a_date(std::string_view text) {
  if (text.empty() || !is_digit(text[0]) ||
      text.find_first_not_of("0123456789/-") != std::string_view::npos) {
    return false;
  }
  return text.find('-') != std::string_view::npos || std::ranges::count(text, '/') > 1;
}

}  // namespace

const Parameter* find_parameter(const Model& model, std::string_view name) {
  if (!model.names.contains(name)) return nullptr;
  const auto found = std::ranges::find(model.parameters, name, &Parameter::name);
  return found == model.parameters.end() ? nullptr : &*found;
}

Rational value_of_cell(std::string_view text, std::string_view place) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(
        fmt::format("{}: error: '{}' is not a number: {}", place, printable(text), cause));
  };
  if (text.empty()) throw InputError(fmt::format("{}: error: a value is missing", place));
  if (looks_like_a_date(text)) throw refuse("it looks like a date");
  std::optional<Rational> value = is_decimal(text) ? parse_decimal(text) : std::nullopt;
  try {
    if (!value) {
      Model scratch;
      scratch.names.emplace("π", scratch.graph.leaf(Op::Pi));
      Expander expander(scratch.graph);
      ExpressionParser parser(scratch, expander, {text, Expecting::constant});
      if (parser.read()) throw refuse("write a decimal, or a constant such as pi/4, with no unit");
      value = expander.rational(parser.result());
      const double nearest = constant_value(scratch.graph, parser.result(), {});
      if (!value && std::isfinite(nearest)) value = nearest;
    }
  } catch (const ExpressionError& error) {
    throw refuse(error.cause);
  }
  if (!value || !std::isfinite(nearest_double(*value))) {
    throw refuse("it is undefined, or no double can be shown to be nearest to it");
  }
  return std::move(*value);
}

SweptParameters::SweptParameters(const Model& model, const ParameterTable& table) : table_(&table) {
  find_columns(model);
  if (table.size() == 0) throw InputError("error: the table has no rows of values");
  values_.reserve(table.size() * names_.size());
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t k = 0; k < names_.size(); ++k) {
      const std::string place =
          fmt::format("{}: under '{}'", table.place(row), printable(names_[k]));
      values_.push_back(nearest_double(value_of_cell(table.cell(row, columns_[k]), place)));
    }
  }
  for (std::size_t k = 0; k < names_.size(); ++k) {
    Interval hull{infinity, -infinity};
    for (std::size_t row = 0; row < table.size(); ++row) {
      hull = {std::min(hull.low, values(row)[k]), std::max(hull.high, values(row)[k])};
    }
    widths_.push_back(hull.width() > 0 ? std::min(hull.width(), largest_double) : 1);
  }
  check_rows(model);
}

void SweptParameters::find_columns(const Model& model) {
  const std::vector<std::string>& columns = table_->columns();
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const Parameter* parameter = find_parameter(model, columns[k]);
    if (parameter == nullptr) continue;
    if (std::ranges::count(names_, columns[k]) > 0) {
      throw InputError(
          fmt::format("error: two columns set '{}'; remove one", printable(columns[k])));
    }
    names_.push_back(columns[k]);
    columns_.push_back(k);
    are_structural_ = are_structural_ || parameter->is_structural;
  }
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (std::ranges::count(columns_, k) == 0) check_other_column(model, k);
  }
  if (!names_.empty()) return;
  std::vector<std::string> known;
  for (const Parameter& parameter : model.parameters) {
    if (known.size() < 10) known.push_back(printable(parameter.name));
  }
  throw InputError(
      known.empty()
          ? "error: the problem has no parameters to sweep"
          : fmt::format("error: no column of the table is named after a parameter, such as {}",
                        fmt::join(known, ", ")));
}

void SweptParameters::check_other_column(const Model& model, std::size_t column) const {
  const std::string& name = table_->columns()[column];
  const bool is_grid = column + table_->grids() >= table_->columns().size();
  std::vector<std::string_view> unset;
  for (const Parameter& parameter : model.parameters) {
    if (is_grid || std::ranges::count(names_, parameter.name) == 0) unset.push_back(parameter.name);
  }
  // A unit may follow the name, as in "mass (GeV)".
  std::string hint = suggestion(name, unset, is_grid);
  if (const std::size_t end = name.find_first_of(" ([/"); hint.empty() && end > 0) {
    hint = suggestion(name.substr(0, end), unset);
  }
  const bool has_numbers =
      table_->size() == 0 || table_->cell(0, column).find_first_of("0123456789") <= 1;
  if (!is_grid && (hint.empty() || !has_numbers)) return;
  throw InputError(
      fmt::format("error: '{}' is not a parameter; {}{}", printable(name),
                  hint.empty() ? "the problem has none" : hint,
                  is_grid ? "" : " If that column is a label, give it a name that is less alike."));
}

/// A row may make a bound or another parameter wrong.
void SweptParameters::check_rows(const Model& model) {
  std::vector<NodeId> bounds;
  std::vector<NodeId> derived;
  for (const Variable& variable : model.variables) {
    bounds.insert(bounds.end(), {variable.lower, variable.upper});
  }
  std::erase(bounds, no_node);
  for (const Parameter& parameter : model.parameters) {
    derived.push_back(model.graph[parameter.node].args[0]);
  }
  const auto depends = [&](std::span<const NodeId> roots) {
    std::vector<NodeId> nodes = model.graph.schedule(roots);
    std::ranges::sort(nodes);
    return std::ranges::any_of(names_, [&](const std::string& name) {
      return std::ranges::binary_search(nodes, model.names.at(name));
    });
  };
  are_plain_ = !are_structural_ && !depends(bounds);
  if (are_plain_ && !depends(derived)) return;
  RowModel row_model(model, names_);
  for (std::size_t row = 0; row < table_->size(); ++row) {
    try {
      row_model.set(texts(row));
      static_cast<void>(Domain(row_model.model(), {}));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: error: this row's values do not suit the problem:\n{}",
                                   table_->place(row), error.what()));
    }
  }
}

std::vector<std::string> SweptParameters::texts(std::size_t row) const {
  std::vector<std::string> texts;
  for (const std::size_t column : columns_) texts.emplace_back(table_->cell(row, column));
  return texts;
}

double SweptParameters::distance(std::size_t a, std::size_t b) const {
  double sum = 0;
  for (std::size_t k = 0; k < names_.size(); ++k) {
    sum += std::abs(values(a)[k] / widths_[k] - values(b)[k] / widths_[k]);
  }
  return sum;
}

/// The leaves of a k-d tree, in order.
std::vector<std::uint32_t> SweptParameters::rows_by_nearness() const {
  std::vector<std::uint32_t> rows(table_->size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::vector<std::pair<std::span<std::uint32_t>, std::size_t>> parts{{rows, 0}};
       !parts.empty();) {
    const auto [part, axis] = parts.back();
    parts.pop_back();
    if (part.size() < 2) continue;
    const std::size_t half = part.size() / 2;
    std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&, axis = axis](std::uint32_t row) {
                               return std::tuple(values(row)[axis],
                                                 values(row)[(axis + 1) % names_.size()], row);
                             });
    const std::size_t next = (axis + 1) % names_.size();
    parts.insert(parts.end(), {{part.first(half), next}, {part.subspan(half), next}});
  }
  return rows;
}

bool RowModel::set(std::span<const std::string> texts) {
  // Each value adds to the graph, and checking a point takes time for every node.
  const bool has_grown = model_.graph.size() > base_->graph.size() * 5 / 4 + 64;
  const bool was_read_again = model_.readings != base_->readings;
  if (has_grown || was_read_again) model_ = *base_;
  std::vector<Setting> settings;
  for (std::size_t k = 0; k < texts.size(); ++k) settings.push_back({(*names_)[k], texts[k]});
  set_parameters(model_, settings);
  return !was_read_again && model_.readings == base_->readings;
}

}  // namespace gavel
