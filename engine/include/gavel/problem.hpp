#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// Variables, parameters, constraints and perhaps an objective, read over the real numbers.
///
/// Copies are cheap and independent. Threads may share a problem that none of them changes.
class Problem {
 public:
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

  /// Reads a point of this problem from a file holding `{"x": 1}` or a whole result.
  [[nodiscard]] Point load_point(const std::filesystem::path& path) const;

  /// The engine's own form of the problem, which is not part of the public interface.
  [[nodiscard]] const Model& model() const { return *model_; }

 private:
  explicit Problem(Model model);

  std::shared_ptr<const Model> model_;
};

}  // namespace gavel
