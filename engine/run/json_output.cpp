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
          {"seed", result.seed}};
}

}  // namespace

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
