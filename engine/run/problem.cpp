#include "gavel/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/point_file.hpp"
#include "formats/reading.hpp"
#include "gavel/error.hpp"
#include "support/float_environment.hpp"
#include "support/text.hpp"

namespace gavel {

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
