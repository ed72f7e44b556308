#include <fmt/format.h>

#include <fstream>

#include "checker/checker.hpp"
#include "gavel/gavel.hpp"
#include "support/deadline.hpp"
#include "support/float_environment.hpp"
#include "support/text.hpp"
#include "verify/domain.hpp"

namespace gavel {

Verification verify(const Problem& problem, const std::filesystem::path& certificate, int threads,
                    const std::stop_token& stop) {
  const DefaultFloatEnvironment environment;
  const auto started = Clock::now();
  validate({.threads = threads});
  static_cast<void>(Domain(problem.model(), {}));  // Bad bounds are the same error as in `solve`.

  std::error_code error;
  const bool is_regular = std::filesystem::is_regular_file(certificate, error);
  std::ifstream file;
  if (is_regular) file.open(certificate, std::ios::binary);
  if (!file.is_open()) {
    if (is_regular) error.assign(errno, std::generic_category());
    throw InputError(fmt::format("{}: error: cannot read the certificate: {}",
                                 printable(certificate.string(), 4096),
                                 error ? error.message() : "it is not a regular file"));
  }
  Workers workers(threads);
  Verification report = checker::check(problem.model(), file, workers, stop);
  report.seconds = seconds_since(started);
  return report;
}

}  // namespace gavel
