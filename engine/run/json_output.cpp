#include "run/json_output.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gavel/gavel.hpp"

namespace gavel {
namespace {

using Json = nlohmann::ordered_json;

/// Whole numbers print without ".0". What is missing or infinite prints as null.
Json number(std::optional<double> value) {
  if (!value) return nullptr;
  const bool whole = *value == std::floor(*value) && std::abs(*value) < 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(*value)) : Json(*value);
}

Json json_of(const Point& point) {
  if (point.names.empty()) return nullptr;
  Json::object_t object;
  object.reserve(point.names.size());
  for (std::size_t k = 0; k < point.names.size(); ++k) {
    object.emplace_back(point.names[k], number(point.values[k]));  // `[]` would search each time.
  }
  return object;
}

Json json_of(const std::vector<ConstraintReport>& constraints) {
  Json list = Json::array();
  for (const ConstraintReport& constraint : constraints) {
    list.push_back({{"name", constraint.name},
                    {"value", number(constraint.value)},
                    {"margin", number(constraint.margin)},
                    {"satisfied", constraint.satisfied ? Json(*constraint.satisfied) : Json()}});
  }
  return list;
}

Json json_of(const std::vector<VariableRange>& region) {
  if (region.empty()) return nullptr;
  const auto end = [](double value) {
    if (std::isfinite(value)) return number(value);
    return Json(value < 0 ? "-inf" : "inf");
  };
  Json object = Json::object();
  for (const auto& [name, lower, upper] : region) {
    object[name] = Json::array({end(lower), end(upper)});
  }
  return object;
}

Json conflict_of(const Result& result) {
  if (result.verdict != Verdict::infeasible) return nullptr;
  Json names = Json::array();
  for (const std::size_t k : result.conflict) names.push_back(result.constraints[k].name);
  return {{"constraints", names},
          {"needs_objective", result.conflict_needs_objective},
          {"minimal", result.conflict_is_minimal}};
}

Json json_of(const std::optional<CertificateReport>& report) {
  if (!report) return nullptr;
  return {{"written", report->written},
          {"bytes", report->bytes},
          {"reason", report->written ? Json() : Json(report->reason)}};
}

Json json_of(const Result& result) {
  return {{"verdict", to_string(result.verdict)},
          {"rigorous", result.rigorous},
          {"point", json_of(result.point)},
          {"uses_tolerance", result.uses_tolerance},
          {"closest", json_of(result.closest)},
          {"objective", number(result.objective)},
          {"bound", number(result.bound)},
          {"excluded", number(result.excluded)},
          {"open_region", json_of(result.open_region)},
          {"conflict", conflict_of(result)},
          {"certificate", json_of(result.certificate)},
          {"constraints", json_of(result.constraints)},
          {"stopped_by", to_string(result.stopped_by)},
          {"evaluations", result.evaluations},
          {"restarts", result.restarts},
          {"boxes", result.boxes},
          {"seconds", result.seconds},
          {"setup_seconds", result.setup_seconds},
          {"startup_seconds", result.times.startup},
          {"transfer_seconds", result.times.transfer},
          {"compute_seconds", result.times.compute},
          {"backend", to_string(result.backend)},
          {"device", result.device},
          {"gpu_fault", result.gpu_fault.empty() ? Json() : Json(result.gpu_fault)},
          {"seed", result.seed}};
}

template <class Value>
std::optional<Value> optional_of(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<Value>());
}

Point point_of(const Json& object) {
  Point point;
  for (const auto& [name, value] : object.items()) {
    point.names.push_back(name);
    point.values.push_back(value);
  }
  return point;
}

template <class Enum>
Enum named(const Json& name, Enum last) {
  auto number = static_cast<int>(last);
  while (number > 0 && to_string(static_cast<Enum>(number)) != name.get_ref<const std::string&>()) {
    --number;
  }
  return static_cast<Enum>(number);
}

void read_proof(const Json& json, Result& result) {
  for (const auto& [name, ends] : json.at("open_region").items()) {
    const auto end = [](const Json& value) {
      return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
    };
    result.open_region.push_back({name, end(ends.at(0)), end(ends.at(1))});
  }
  if (const Json& conflict = json.at("conflict"); !conflict.is_null()) {
    auto next = result.constraints.begin();
    for (const Json& name : conflict.at("constraints")) {
      next = std::ranges::find(next, result.constraints.end(), name.get<std::string>(),
                               &ConstraintReport::name);
      if (next != result.constraints.end()) {
        result.conflict.push_back(next++ - result.constraints.begin());
      }
    }
    result.conflict_needs_objective = conflict.at("needs_objective");
    result.conflict_is_minimal = conflict.at("minimal");
  }
  if (const Json& report = json.at("certificate"); !report.is_null()) {
    result.certificate = {report.at("written"), report.at("bytes"),
                          optional_of<std::string>(report.at("reason")).value_or("")};
  }
  result.bound = optional_of<double>(json.at("bound"));
  result.excluded = json.at("excluded");
  result.boxes = json.at("boxes");
}

}  // namespace

Result result_from_json(std::string_view text) {
  const Json json = Json::parse(text);
  Result result;
  result.verdict = named(json.at("verdict"), Verdict::unknown);
  result.stopped_by = named(json.at("stopped_by"), StopReason::empty_domain);
  result.point = point_of(json.at("point"));
  result.closest = point_of(json.at("closest"));
  result.uses_tolerance = json.at("uses_tolerance");
  result.objective = optional_of<double>(json.at("objective"));
  for (const Json& each : json.at("constraints")) {
    result.constraints.push_back({each.at("name"), "", optional_of<double>(each.at("value")),
                                  optional_of<double>(each.at("margin")),
                                  optional_of<bool>(each.at("satisfied"))});
  }
  read_proof(json, result);
  result.evaluations = json.at("evaluations");
  result.restarts = json.at("restarts");
  result.seconds = json.at("seconds");
  result.setup_seconds = json.at("setup_seconds");
  result.times = {json.at("startup_seconds"), json.at("transfer_seconds"),
                  json.at("compute_seconds")};
  result.backend = named(json.at("backend"), Backend::reference);
  result.device = json.at("device");
  result.seed = json.at("seed");
  return result;
}

std::string to_json(const Result& result) { return json_of(result).dump(); }

std::string to_json(const Evaluation& evaluation) {
  return Json{{"solution", evaluation.solution},
              {"point", json_of(evaluation.point)},
              {"uses_tolerance", evaluation.uses_tolerance},
              {"objective", number(evaluation.objective)},
              {"constraints", json_of(evaluation.constraints)},
              {"faults", evaluation.faults}}
      .dump();
}

std::string to_json(const Verification& verification) {
  return Json{{"holds", verification.holds},
              {"reason", verification.holds ? Json() : Json(verification.reason)},
              {"verdict", to_string(verification.verdict)},
              {"point", json_of(verification.point)},
              {"bound", number(verification.bound)},
              {"gap", number(verification.gap)},
              {"boxes", verification.boxes},
              {"enclosed_boxes", verification.enclosed_boxes},
              {"seconds", verification.seconds}}
      .dump();
}

std::string to_json(const Comparison& comparison) {
  Json runs = Json::array();
  for (const Comparison::Run& run : comparison.runs) {
    Json& entry = runs.emplace_back(json_of(run.result));
    entry["evaluations_per_second"] =
        static_cast<double>(run.result.evaluations) / run.result.seconds;
    entry["disagreement"] = run.disagreement;
    entry["within_rounding"] = run.within_rounding;
  }
  Json left_out = Json::array();
  for (const Comparison::Omission& omission : comparison.left_out) {
    left_out.push_back({{"backend", to_string(omission.backend)}, {"reason", omission.reason}});
  }
  return Json{{"runs", runs}, {"left_out", left_out}, {"agree", comparison.agree}}.dump();
}

}  // namespace gavel
