#include "formats/reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/ampl/model_file.hpp"
#include "formats/expression_parser.hpp"
#include "formats/foreign/bounds.hpp"
#include "formats/problem_file.hpp"
#include "formats/smtlib/script.hpp"
#include "formats/wolfram/script.hpp"
#include "gavel/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "verify/domain.hpp"

namespace gavel {
namespace {

Parameter& find_parameter(Model& model, std::string_view name, const Source& setting) {
  const auto parameter = std::ranges::find(model.parameters, name, &Parameter::name);
  if (parameter != model.parameters.end()) return *parameter;
  std::vector<std::string_view> names;
  for (const Parameter& known : model.parameters) names.push_back(known.name);
  setting.fail({0, name.size()}, fmt::format("'{}' is not a parameter", printable(name)),
               names.empty() ? R"(declare it under "parameters")" : suggestion(name, names, true));
}

NodeId read_value(Model& model, const Parameter& parameter, std::string_view value) {
  Expander expander(model.graph);
  ExpressionParser parser(model, expander, {value, Expecting::constant});
  while (const std::optional<MissingName> missing = parser.read()) {
    if (missing->name != "π") throw unknown_name(*missing, model);
    model.names.emplace("π", model.graph.leaf(Op::Pi));
  }
  expander.depend_on(parser.result());
  if (expander.depends_on(parameter.node)) {
    throw ExpressionError(
        {0, value.size()},
        fmt::format("a cycle: this value depends on '{}'", printable(parameter.name)),
        "write it without that parameter");
  }
  return parser.result();
}

/// Returns false if the model has to be read again.
bool set_parameter(Model& model, const Setting& setting) {
  const auto& [name, value] = setting;
  const auto source =
      std::make_shared<const Source>("<setting>", fmt::format("{}={}", name, value));
  Parameter& parameter = find_parameter(model, name, *source);
  const Span where{name.size() + 1, value.size()};
  NodeId node = no_node;
  try {
    node = read_value(model, parameter, value);
  } catch (const ExpressionError& error) {
    source->fail({where.offset + error.where.offset, error.where.length}, error.cause, error.hint);
  }
  if (!parameter.is_structural) {
    model.graph.rebind(parameter.node, node);
    parameter.text = value;
    parameter.origin = {source, where};
    if (model.reread) model.settings.emplace_back(name, value);
    return true;
  }
  Expander expander(model.graph);
  const std::optional<Rational> rational = expander.rational(node);
  const auto is_used = [&](const Parameter& other) { return expander.depends_on(other.node); };
  if (!rational || std::ranges::any_of(model.parameters, is_used)) {
    source->fail(
        where,
        fmt::format("'{}' shapes the problem, so it has to be a rational number", printable(name)),
        "write it as a decimal or a fraction");
  }
  model.structure[name] = *rational;
  return false;
}

/// Each new reading may find that one more of the settings is structural.
void read_again(Model& model) {
  for (bool is_settled = false; !is_settled;) {
    Model fresh = model.reread(model.structure);
    fresh.reread = std::move(model.reread);
    fresh.amendments = std::move(model.amendments);
    for (const auto& amend : fresh.amendments) amend(fresh);
    fresh.reread_text_hash = model.reread_text_hash;
    fresh.structure = std::move(model.structure);
    fresh.readings = model.readings + 1;
    is_settled = true;
    for (auto& [name, value] : model.settings) {
      if (!set_parameter(fresh, {std::move(name), std::move(value)})) is_settled = false;
    }
    model = std::move(fresh);
  }
}

/// Bounds that came from constraints may cross under other values, which is no error.
void release_wrong_bounds(Model& model) {
  if (model.bounding_constraints.empty()) return;
  try {
    static_cast<void>(Domain(model, {}));
  } catch (const InputError&) {
    foreign::bound_again(model);
    ++model.readings;
  }
}

Format format_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = is_ascii_letter(c) ? static_cast<char>(c | 0x20) : c;
  if (extension == ".wl" || extension == ".m" || extension == ".wls") return Format::wolfram;
  if (extension == ".smt2" || extension == ".smt") return Format::smtlib;
  return extension == ".nl" ? Format::nl : Format::json;
}

/// Files that go with the source are beside `path`, unless that is empty.
Model read_source(Source source, Format format, const std::filesystem::path& path,
                  const Deadline& deadline) {
  if (format == Format::by_extension) format = format_of(source.name());
  const auto text = std::make_shared<const Source>(std::move(source));
  if (format == Format::nl) return ampl::read_model_file(text, path, deadline);
  if (format == Format::smtlib) return smtlib::read_script(text, deadline);
  const auto read = format == Format::wolfram ? wolfram::read_script : read_problem_file;
  Model model = read(text, {}, deadline);
  if (std::ranges::any_of(model.parameters, &Parameter::is_structural)) {
    model.reread_text_hash = Hash().add(text->text()).value();
    model.reread = [read, text](const Structure& structure) { return read(text, structure, {}); };
  }
  return model;
}

}  // namespace

Model read_model(const std::filesystem::path& path, Format format, const Deadline& deadline) {
  return read_source(Source::read(path), format, path == "-" ? "" : path, deadline);
}

Model read_model(Source source, Format format, const Deadline& deadline) {
  return read_source(std::move(source), format, {}, deadline);
}

void set_parameters(Model& model, std::span<const Setting> settings) {
  for (const Setting& setting : settings) {
    if (!set_parameter(model, setting)) read_again(model);
  }
  release_wrong_bounds(model);
}

}  // namespace gavel
