#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gavel/problem.hpp"
#include "gavel/result.hpp"

namespace gavel {

/// Rows of parameter values, as text so that decimals stay exact. A column that names no parameter
/// is carried along. Everything here throws `InputError`.
class ParameterTable {
 public:
  /// No columns, and one row for `add_grid` to multiply.
  ParameterTable() = default;
  ParameterTable(std::vector<std::string> columns,
                 const std::vector<std::vector<std::string>>& rows);

  /// Reads a CSV file, with commas, semicolons or tabs; "-" is standard input. The header is the
  /// row near the top that names the most of the problem's parameters.
  [[nodiscard]] static ParameterTable load(const std::filesystem::path& path,
                                           const Problem& problem);

  /// Repeats each row with `count` evenly spaced values, which are rounded to 15 digits.
  void add_grid(const std::string& parameter, std::string_view from, std::string_view to,
                std::size_t count);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// How many of the columns, which are the last, come from `add_grid`.
  [[nodiscard]] std::size_t grids() const { return grids_; }
  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const;
  /// How a message about a row begins.
  [[nodiscard]] std::string place(std::size_t row) const;

 private:
  friend class TableReader;

  void add_cell(std::string_view text);

  std::vector<std::string> columns_;
  std::string cells_;
  std::vector<std::size_t> ends_{0};
  std::vector<std::size_t> places_{1};  // Each row's line in the file, or its number.
  std::string file_;
  std::size_t grids_ = 0;
};

struct SweepProgress {
  std::size_t rows = 0;
  std::size_t feasible = 0;  ///< Or optimal.
  std::size_t infeasible = 0;
  std::size_t unknown = 0;
  double seconds = 0;
  double seconds_left = 0;  ///< If the rest go as the latest did.

  [[nodiscard]] std::size_t done() const { return feasible + infeasible + unknown; }
};

struct SweepOptions {
  /// Where to write the table of results. Rows go to this name plus ".journal" as they finish.
  std::filesystem::path out{};
  /// Keep the rows that the journal has. Without this, an existing output is an error.
  bool resume = false;
  /// Called on the calling thread, about ten times a second.
  std::function<void(const SweepProgress&)> on_progress{};
};

/// The results of a sweep. They stay in a file, and are read as they are asked for.
class Sweep {
 public:
  struct Store;

  explicit Sweep(std::shared_ptr<const Store> store) : store_(std::move(store)) {}

  [[nodiscard]] const ParameterTable& table() const;
  /// The columns that were swept.
  [[nodiscard]] const std::vector<std::string>& parameters() const;
  /// False if a stop was requested before every row had its result.
  [[nodiscard]] bool is_complete() const;
  /// Empty for a row that was not finished.
  [[nodiscard]] std::optional<Result> result(std::size_t row) const;

  /// The table's columns, and then the verdict, the objective, the bound, the point and the time.
  void write_csv(std::ostream& stream) const;
  /// A line for each finished row: its result, with its `row` and its `cells`.
  void write_json(std::ostream& stream) const;

  /// The engine's own form of the results, which is not part of the public interface.
  [[nodiscard]] const Store& store() const { return *store_; }

 private:
  std::shared_ptr<const Store> store_;
};

/// Gives each row a verdict as rigorous as `solve`'s. The limits in `options` are for each row, and
/// `Options::certificate` names a folder. A bad table throws `InputError` before any work starts.
[[nodiscard]] Sweep sweep(const Problem& problem, ParameterTable table, const Options& options = {},
                          const SweepOptions& sweep_options = {});

}  // namespace gavel
