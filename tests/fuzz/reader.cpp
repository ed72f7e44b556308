// Any text is read or refused, and what is read means the same after `convert`.

#include <cstdlib>
#include <iostream>

#include "formats/problem_file.hpp"
#include "formats/reading.hpp"
#include "gavel/error.hpp"
#include "verify/verifier.hpp"

#ifndef GAVEL_FORMAT
#define GAVEL_FORMAT json
#endif

namespace gavel {
namespace {

Deadline soon() { return {Clock::now(), 0.1, {}}; }

/// Empty if the model's bounds are wrong.
std::optional<Check> check_somewhere(const Model& model) try {
  const Domain domain(model, soon());
  std::vector<double> point;
  for (const Extent& extent : domain.extents) {
    point.push_back(
        std::min(std::max(extent.lower, static_cast<double>(point.size() % 3)), extent.upper));
    if (!std::isfinite(point.back())) return std::nullopt;
  }
  return Verifier(model, domain).check(point, Effort::report, soon());
} catch (const InputError&) {
  return std::nullopt;
}

bool contradict(const std::optional<Check>& a, const std::optional<Check>& b) {
  if (!a || !b) return a.has_value() != b.has_value();
  const auto differ = [](const ConstraintCheck& x, const ConstraintCheck& y) {
    return x.satisfied && y.satisfied && x.satisfied != y.satisfied;
  };
  const bool have_objectives =
      a->objective.state == Definedness::defined && b->objective.state == Definedness::defined;
  return !std::ranges::equal(a->constraints, b->constraints, std::not_fn(differ)) ||
         (have_objectives && (a->objective.ends.high < b->objective.ends.low ||
                              b->objective.ends.high < a->objective.ends.low));
}

void read_and_convert(std::string text) {
  Model model;
  try {
    model = read_model(Source("input", std::move(text)), Format::GAVEL_FORMAT, soon());
  } catch (const InputError&) {
    return;
  }
  const std::optional<Check> before = check_somewhere(model);
  if (!before) return;
  const std::string converted = write_problem_file(model);
  const Model again = read_model(Source("converted", converted), Format::json, soon());
  if (contradict(before, check_somewhere(again)) ||
      contradict(check_somewhere(loosened(model)), check_somewhere(loosened(again)))) {
    std::cerr << converted;
    std::abort();
  }
}

}  // namespace
}  // namespace gavel

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  gavel::read_and_convert({data, size});
  return 0;
} catch (const gavel::OutOfTime&) {
  return -1;
}
