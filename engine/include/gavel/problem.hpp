#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gavel/expr.hpp"
#include "gavel/options.hpp"
#include "gavel/point.hpp"

namespace gavel {

struct Model;

enum class Format : std::uint8_t {
  by_extension,  ///< As below, and JSON for any other name.
  json,
  wolfram,  ///< .wl, .wls or .m
  nl,       ///< AMPL's .nl
  smtlib,   ///< .smt2 or .smt
};

struct VariableOptions {
  bool integer = false;
};

struct ConstraintOptions {
  std::string name{};  ///< By default "c1", "c2" and so on.
  double weight = 1;   ///< In the search's penalty. It never changes a verdict.
  /// A number, for `==`. By default the problem file's, or else 1e-8.
  std::optional<Expr> tolerance{};
};

/// Variables, parameters, constraints and perhaps an objective, read over the real numbers.
///
/// Copies are cheap and independent. Threads may share a problem that none of them changes.
/// Bad input throws `InputError`, and leaves the problem as it was.
class Problem {
 public:
  /// One with nothing in it yet.
  Problem();

  /// Reads a problem; "-" is standard input. Throws `InputError`.
  [[nodiscard]] static Problem load(const std::filesystem::path& path,
                                    Format format = Format::by_extension);

  /// As `load`, but gives up and returns nothing at the time limit or a stop request in `options`.
  [[nodiscard]] static std::optional<Problem> load_within(const std::filesystem::path& path,
                                                          const Options& options,
                                                          Format format = Format::by_extension);

  /// Reads a problem from text. `origin` stands for the file's name.
  [[nodiscard]] static Problem parse(std::string text, std::string origin = "<text>",
                                     Format format = Format::by_extension);

  /// What the reader passed over, such as a solver's options. Each is a line, ready to print.
  [[nodiscard]] const std::vector<std::string>& notes() const;

  /// Gives a parameter a new value: a constant expression, as text so that "1.2" is six fifths.
  void set(std::string_view parameter, std::string_view value);
  /// To the double's exact binary value.
  void set(std::string_view parameter, double value);

  /// Each returns the new name. A bound may use parameters, or be an infinite double.
  Expr add_variable(const std::string& name, const Expr& lower = "-inf", const Expr& upper = "inf",
                    VariableOptions options = {});
  Expr add_parameter(const std::string& name, const Expr& value);

  /// Each takes the place of any objective so far.
  void minimize(const Expr& objective);
  void maximize(const Expr& objective);

  /// Adds a constraint. Text is as in a problem file.
  void require(const Condition& condition, const ConstraintOptions& options = {});
  void require(std::string_view condition, const ConstraintOptions& options = {});

  /// Names, in order.
  [[nodiscard]] std::vector<std::string> variables() const;
  [[nodiscard]] std::vector<std::string> parameters() const;
  [[nodiscard]] std::vector<std::string> constraints() const;

  /// Reads a point of this problem from a file holding `{"x": 1}` or a whole result.
  [[nodiscard]] Point load_point(const std::filesystem::path& path) const;

  /// The engine's own form of the problem, which is not part of the public interface.
  [[nodiscard]] const Model& model() const { return *model_; }

 private:
  explicit Problem(Model model);

  void amend(const std::function<void(Model&)>& amendment);

  std::shared_ptr<Model> model_;  // Copied before a change, if it is shared.
};

}  // namespace gavel
