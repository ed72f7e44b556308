#include "gavel/gavel.hpp"

namespace gavel {

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::feasible: return "feasible";
    case Verdict::optimal: return "optimal";
    case Verdict::infeasible: return "infeasible";
    case Verdict::unknown: return "unknown";
  }
  return {};
}

std::string_view to_string(StopReason reason) {
  switch (reason) {
    case StopReason::solution: return "solution";
    case StopReason::proof: return "proof";
    case StopReason::target: return "target";
    case StopReason::restarts: return "restarts";
    case StopReason::time_limit: return "time_limit";
    case StopReason::max_evals: return "max_evals";
    case StopReason::interrupted: return "interrupted";
    case StopReason::empty_domain: return "empty_domain";
  }
  return {};
}

std::string_view to_string(Backend backend) {
  switch (backend) {
    case Backend::automatic: return "auto";
    case Backend::cpu: return "cpu";
    case Backend::gpu: return "gpu";
    case Backend::reference: return "reference";
  }
  return {};
}

std::string_view version() { return GAVEL_VERSION; }

}  // namespace gavel
