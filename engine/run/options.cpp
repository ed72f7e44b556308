#include "gavel/options.hpp"

#include <cmath>
#include <string>

#include "gavel/error.hpp"

namespace gavel {

void validate(const Options& options) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError(std::string("error: ") + rule);
  };
  const auto finite_from = [](double value, double least) {
    return value >= least && std::isfinite(value);
  };
  require(options.time_limit.count() > 0, "the time limit must be above zero");
  require(options.max_evaluations != 0, "the limit on evaluations must be above zero");
  require(finite_from(options.gap, 0), "the gap must be a finite number, zero or more");
  require(options.threads >= 0, "the number of threads must be above zero, or zero for all cores");
  require(options.islands.value_or(1) > 0, "there must be at least one island");
  require(!options.population || *options.population >= 4L * options.islands.value_or(1),
          "the population must have at least 4 individuals for each island");
  require(finite_from(options.penalty, 0) && options.penalty > 0,
          "the penalty must be a finite number above zero");
  require(finite_from(options.penalty_growth, 1),
          "the penalty's growth must be a finite number, 1 or more");
  require(options.restarts > 0, "the number of restarts must be above zero");
  require(std::isfinite(options.target.value_or(0)), "the target must be a finite number");
  require(options.prove || options.certificate.empty(), "a certificate needs a proof");
  require(options.certificate.empty() || options.checkpoint.empty(),
          "a certificate needs the whole proof in one run, so it cannot go with a checkpoint");
  require(options.checkpoint_interval.count() >= 0,
          "the time between checkpoints must be zero or more");
  require(!(options.center && options.target),
          "centering sets the objective aside, so it cannot have a target");
}

}  // namespace gavel
