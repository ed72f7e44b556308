#include "sweep/output.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "gavel/gavel.hpp"
#include "run/json_output.hpp"
#include "support/text.hpp"
#include "sweep/store.hpp"

namespace gavel {
namespace {

constexpr std::size_t bytes_to_write_at_once = 1 << 16;

/// A spreadsheet takes text that starts like this for a formula.
bool would_be_formula(std::string_view text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text[0]) == std::string_view::npos) {
    return false;
  }
  const bool is_signed_number = (text[0] == '-' || text[0] == '+') && text.size() > 1 &&
                                decimal_length(text.substr(1)) == text.size() - 1;
  return !is_signed_number;
}

void add_cell(std::string& line, std::string_view cell) {
  const std::string text = (would_be_formula(cell) ? "'" : "") + std::string(cell);
  // Some spreadsheets split on semicolons and tabs too.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
    line += text;
  } else {
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    line += quoted;
  }
  line += ',';
}

std::string heading_of(const Sweep::Store& store) {
  const std::vector<std::string> own{"verdict", "objective", "bound", "uses_tolerance", "seconds"};
  const auto is_own = [&](const std::string& name) { return std::ranges::count(own, name) > 0; };
  std::string line;
  for (const std::string& name : store.table.columns()) {
    const bool is_taken = is_own(name) || std::ranges::count(store.variables, name) > 0;
    add_cell(line, is_taken ? name + " (table)" : name);
  }
  for (const std::string& name : std::span(own).first(3)) add_cell(line, name);
  for (const std::string& name : store.variables) {
    add_cell(line, is_own(name) ? name + " (variable)" : name);
  }
  for (const std::string& name : std::span(own).subspan(3)) add_cell(line, name);
  line.back() = '\n';
  return line;
}

void add_row(std::string& line, const Sweep& sweep, std::size_t row) {
  const Sweep::Store& store = sweep.store();
  for (std::size_t column = 0; column < store.table.columns().size(); ++column) {
    add_cell(line, store.table.cell(row, column));
  }
  const std::optional<Result> result = sweep.result(row);
  if (!result) {
    line.append(4 + store.variables.size(), ',') += '\n';
    return;
  }
  const auto add_number = [&](std::optional<double> value) {
    line += value ? fmt::format("{},", *value) : ",";
  };
  add_cell(line, to_string(result->verdict));
  add_number(result->objective);
  add_number(result->bound);
  const Point& point = result->point;
  for (std::size_t k = 0; k < store.variables.size(); ++k) {
    const bool is_in_order = k < point.names.size() && point.names[k] == store.variables[k];
    const std::size_t at =
        is_in_order ? k : std::ranges::find(point.names, store.variables[k]) - point.names.begin();
    add_number(at < point.values.size() ? std::optional(point.values[at]) : std::nullopt);
  }
  line += fmt::format("{},{:.3g}\n", result->uses_tolerance, result->seconds);
}

void write_rows(const Sweep& sweep, const std::function<void(std::string_view)>& write) {
  std::string text = heading_of(sweep.store());
  for (std::size_t row = 0; row < sweep.table().size(); ++row) {
    add_row(text, sweep, row);
    if (text.size() >= bytes_to_write_at_once) write(std::exchange(text, {}));
  }
  write(text);
}

}  // namespace

const ParameterTable& Sweep::table() const { return store_->table; }

const std::vector<std::string>& Sweep::parameters() const { return store_->parameters; }

bool Sweep::is_complete() const { return store_->is_complete; }

std::optional<Result> Sweep::result(std::size_t row) const {
  if (row >= table().size()) throw std::out_of_range("the table has no such row");
  return store_->journal->has(row)
             ? std::optional(result_from_json(store_->journal->record_of(row)))
             : std::nullopt;
}

void Sweep::write_csv(std::ostream& stream) const {
  write_rows(*this, [&](std::string_view text) { stream << text; });
}

void Sweep::write_json(std::ostream& stream) const {
  for (std::size_t row = 0; row < table().size(); ++row) {
    if (!store_->journal->has(row)) continue;
    nlohmann::ordered_json cells;
    for (std::size_t column = 0; column < table().columns().size(); ++column) {
      cells[table().columns()[column]] = table().cell(row, column);
    }
    stream << R"({"row":)" << row + 1 << R"(,"cells":)" << cells.dump() << ','
           << store_->journal->record_of(row).substr(1) << '\n';
  }
}

void save_csv(const Sweep& sweep, const std::filesystem::path& path) {
  AtomicFile file(path);
  write_rows(sweep, [&](std::string_view text) { file.append(text); });
  if (exists(path) && !file.changes_nothing()) {
    throw InputError(fault_in(
        path,
        "the file differs from the journal, and is not replaced; move it away, and resume again"));
  }
  file.commit();
}

}  // namespace gavel
