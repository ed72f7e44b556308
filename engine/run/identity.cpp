#include "run/identity.hpp"

#include <fmt/format.h>

#include "formats/certificate.hpp"

namespace gavel {

std::string identity_of(const Model& model) {
  return model.has_doubts() ? certificate::fingerprint_of(loosened(model))
                            : certificate::fingerprint_of(model);
}

std::string aims_of(const Options& options) {
  std::string text = fmt::format("--gap {}", options.gap);
  if (options.target) text += fmt::format(" --target {}", *options.target);
  if (!options.prove) text += " --no-proof";
  if (options.center) text += " --center";
  if (options.population) text += fmt::format(" --population {}", *options.population);
  if (options.islands) text += fmt::format(" --islands {}", *options.islands);
  return text;
}

}  // namespace gavel
