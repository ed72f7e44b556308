#include "gavel/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "code/editor.hpp"
#include "formats/point_file.hpp"
#include "formats/reading.hpp"
#include "gavel/error.hpp"
#include "support/float_environment.hpp"
#include "support/sharing.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

std::string exact_text(double value) {
  const DefaultFloatEnvironment environment;
  if (std::isfinite(value)) return exact_decimal(value).value_or("");
  throw InputError(fmt::format("error: a parameter cannot be {}", value));
}

std::vector<std::string> names_of(const auto& items) {
  std::vector<std::string> names;
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

}  // namespace

Problem::Problem() : Problem(Model()) {}

Problem::Problem(Model model) : model_(std::make_shared<Model>(std::move(model))) {}

Problem Problem::load(const std::filesystem::path& path, Format format) {
  const DefaultFloatEnvironment environment;
  return Problem(read_model(path, format, {}));
}

std::optional<Problem> Problem::load_within(const std::filesystem::path& path,
                                            const Options& options, Format format) {
  const DefaultFloatEnvironment environment;
  try {
    return Problem(read_model(path, format, Deadline(options)));
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
}

Problem Problem::parse(std::string text, std::string origin, Format format) {
  const DefaultFloatEnvironment environment;
  return Problem(read_model(Source(std::move(origin), std::move(text)), format));
}

const std::vector<std::string>& Problem::notes() const { return model_->notes; }

void Problem::set(std::string_view parameter, std::string_view value) {
  const DefaultFloatEnvironment environment;
  Model changed = *model_;  // So that a value that is refused changes nothing.
  set_parameters(changed, std::array{Setting{std::string(parameter), std::string(value)}});
  model_ = std::make_shared<Model>(std::move(changed));
}

void Problem::set(std::string_view parameter, double value) { set(parameter, exact_text(value)); }

void Problem::amend(const std::function<void(Model&)>& amendment) {
  const DefaultFloatEnvironment environment;
  if (!is_sole_owner(model_)) model_ = std::make_shared<Model>(*model_);
  amendment(*model_);
  if (model_->reread) model_->amendments.push_back(amendment);
}

Expr Problem::add_variable(const std::string& name, const Expr& lower, const Expr& upper,
                           VariableOptions options) {
  amend([=](Model& model) { Editor(model).add_variable(name, lower, upper, options.integer); });
  return Expr(name);
}

Expr Problem::add_parameter(const std::string& name, const Expr& value) {
  amend([=](Model& model) { Editor(model).add_parameter(name, value); });
  return Expr(name);
}

void Problem::minimize(const Expr& objective) {
  amend([=](Model& model) { Editor(model).set_objective(objective, /*maximize=*/false); });
}

void Problem::maximize(const Expr& objective) {
  amend([=](Model& model) { Editor(model).set_objective(objective, /*maximize=*/true); });
}

void Problem::require(const Condition& condition, const ConstraintOptions& options) {
  amend([=](Model& model) { Editor(model).require(condition, options); });
}

void Problem::require(std::string_view condition, const ConstraintOptions& options) {
  amend([text = std::string(condition), options](Model& model) {
    Editor(model).require(text, options);
  });
}

std::vector<std::string> Problem::variables() const { return names_of(model_->variables); }

std::vector<std::string> Problem::parameters() const { return names_of(model_->parameters); }

std::vector<std::string> Problem::constraints() const { return names_of(model_->constraints); }

Point Problem::load_point(const std::filesystem::path& path) const {
  const DefaultFloatEnvironment environment;
  return read_point_file(Source::read(path), *model_);
}

double Point::at(std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(fmt::format("error: the point has no variable '{}'", printable(name)));
  }
  return values.at(found - names.begin());
}

}  // namespace gavel
