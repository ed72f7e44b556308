// Any certificate is accepted or rejected, and none proves what is false. Run it from the root.

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "checker/checker.hpp"
#include "formats/certificate.hpp"
#include "formats/reading.hpp"

namespace gavel {
namespace {

/// Each stored problem, by its fingerprint.
const std::map<std::string, Model>& stored_problems() {
  static const auto problems = [] {
    std::map<std::string, Model> found;
    for (const std::filesystem::path& path :
         std::filesystem::directory_iterator("tests/data/certificates")) {
      if (path.extension() != ".json") continue;
      const Model model = read_model(path, Format::json, {});
      found.emplace(certificate::fingerprint_of(model), model);
    }
    return found;
  }();
  return problems;
}

void check(const std::string& text) {
  Workers workers(1);
  for (const auto& [fingerprint, model] : stored_problems()) {
    if (text.find(fingerprint) == std::string::npos) continue;
    std::istringstream file(text);
    const Verification report = checker::check(model, file, workers);
    // The stored problems that have an objective have solutions.
    if (report.holds && model.objective && report.verdict == Verdict::infeasible) std::abort();
  }
}

}  // namespace
}  // namespace gavel

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  gavel::check({data, size});
  return 0;
}
