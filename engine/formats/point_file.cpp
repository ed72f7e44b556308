#include "formats/point_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/json_document.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

using Kind = JsonValue::Kind;

const JsonValue& coordinates_in(const JsonDocument& document, const Source& source) {
  const JsonValue& root = document.root();
  for (const char* key : {"point", "closest"}) {
    const JsonValue* member = root.find(key);
    if (member != nullptr && member->kind == Kind::object) return *member;
  }
  if (const JsonValue* verdict = root.find("verdict");
      verdict != nullptr && verdict->kind == Kind::string) {
    source.fail(verdict->where, "this result holds no point", "solve again with more time");
  }
  return root;
}

}  // namespace

Point read_point_file(const Source& source, const Model& model) {
  const JsonDocument document(source);
  document.expect(document.root(), {Kind::object}, "a point", R"({"x": 1})");
  const JsonValue& coordinates = coordinates_in(document, source);

  Point point;
  tsl::robin_map<std::string_view, std::size_t> indices;
  for (const Variable& variable : model.variables) {
    indices.emplace(variable.name, point.names.size());
    point.names.push_back(variable.name);
  }
  point.values.resize(point.names.size(), undefined);
  for (const JsonValue& member : coordinates.items) {
    const std::string name = printable(member.key);
    const auto index = indices.find(member.key);
    if (index == indices.end()) {
      const std::vector<std::string_view> names(point.names.begin(), point.names.end());
      source.fail(member.key_where, fmt::format("unknown variable '{}'", name),
                  suggestion(member.key, names, /*always=*/true));
    }
    document.expect(member, {Kind::number}, fmt::format("the value of '{}'", name), "0.5");
    const std::optional<Rational> exact = parse_decimal(member.text);
    point.values[index->second] = exact ? nearest_double(*exact) : undefined;
    if (!std::isfinite(point.values[index->second])) {
      source.fail(member.where, fmt::format("the value of '{}' does not fit a double", name),
                  "doubles reach about 1.8e308");
    }
  }
  for (std::size_t k = 0; k < point.names.size(); ++k) {
    if (!std::isnan(point.values[k])) continue;
    source.fail({coordinates.where.offset, 1},
                fmt::format("the point has no value for '{}'", printable(point.names[k])),
                "give every variable a number");
  }
  return point;
}

}  // namespace gavel
