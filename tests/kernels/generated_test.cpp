#include <fmt/format.h>

#include "kernels/kernel_cache.hpp"
#include "kernels/nvrtc_compiler.hpp"
#include "search/archipelago.hpp"
#include "support/backends.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

/// Every operation, then tangles of shared parts, with a parameter and a constant past the doubles.
Problem everything(std::string_view parameter) {
  std::string constraints = R"("x * 1e400 >= y")";
  for (const std::string& each : every_operation()) {
    constraints += fmt::format(R"(, "{} > p")", each);
  }
  Rng rng(8);
  for (int k = 0; k < 20; ++k) {
    constraints +=
        fmt::format(R"(, "{} <= {} or z != p")", random_polynomial(rng), random_expression(rng, 3));
  }
  return Problem::parse(fmt::format(
      R"({{"variables": {{"x": [-2, 2], "y": [-2, 2], "z": [-4, 4]}}, "parameters": {{"p": {}}},
          "minimize": "p*x - y", "constraints": [{}]}})",
      parameter, constraints));
}

bool same_values(std::span<const double> a, std::span<const double> b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

/// One run changes over whenever its kernels are ready, and the other never does.
void check_change_over(const std::shared_ptr<Device>& device, const Problem& problem) {
  const Landscape landscape(problem.model(), {});
  const Shape shape{landscape.variables(), landscape.outputs(), 70};
  const PopulationPlan plan{shape, 3, landscape.genes, 5};
  const auto changing = device_backend(device).populate(landscape, plan);
  const auto plain = simulated_device();
  const auto interpreting = device_backend(plain).populate(landscape, plan);
  Penalties penalties(landscape.model, std::vector<double>(landscape.outputs(), 1), {});
  Archipelago archipelago(shape, penalties);
  archipelago.grow_to(3);
  const Deadline patience = Deadline().within(120);
  for (int compiled_epochs = 0; compiled_epochs < 5;) {
    REQUIRE_FALSE(patience.passed());
    const Epoch epoch = archipelago.plan(3, 8);
    changing->start(epoch);
    interpreting->start(epoch);
    const std::vector<double> reports = changing->finish({}).reports;
    REQUIRE(same_values(reports, interpreting->finish({}).reports));
    archipelago.review(epoch, reports);
    if (changing->device().ends_with("compiled")) ++compiled_epochs;
  }
  const Table points = sample_points(landscape.genes, 500, 2);
  CHECK(same_values(changing->evaluate(points).values, interpreting->evaluate(points).values));
}

Problem waves() { return Problem::load("bench/problems/trig8/waves-short.json"); }

}  // namespace

TEST_CASE("generated kernels take over with the interpreter's very values", "[generated]") {
  const auto device = simulated_device();
  device->generates = true;
  check_change_over(device, GENERATE(everything("0.3"), waves()));
}

TEST_CASE("on a card: generated kernels take over with the same values", "[gpu]") {
  if (const auto card = card_or_skip()) check_change_over(card, waves());
}

TEST_CASE("one generated source serves every value of a parameter", "[generated]") {
  const auto source_of = [](const Problem& problem) {
    return KernelSource(Landscape(problem.model(), {}).tape).text;
  };
  CHECK(source_of(everything("0.3")) == source_of(everything("-7")));
}

TEST_CASE("generated kernels compile to cubins", "[generated]") {
#ifdef GAVEL_HAS_CUDA
  const KernelSource every(Landscape(everything("0.3").model(), {}).tape);
  CHECK(compile_cubin(every, 75).image.starts_with("\177ELF"));
  CHECK(cubin_key(every, 75) != cubin_key(every, 90));

  const KernelSource arm(
      Landscape(Problem::load("bench/problems/trig8/arm-loose.json").model(), {}).tape);
  const Cubin cubin = compile_cubin(arm, 90);
  CHECK(cubin.registers > 0);
  CHECK(cubin.spilled_bytes == 0);

  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(compile_cubin(every, 90, stop.get_token()), BackendError);
#else
  skip("this build has no CUDA");
#endif
}

TEST_CASE("the cache is private, and a damaged entry is made again", "[generated]") {
  namespace fs = std::filesystem;
  const TemporaryFolder home;
  const fs::path folder = home.path() / "cache" / "gavel";
  int made = 0;
  const auto get = [&](std::string_view key) {
    return cached(folder, key, [&] { return fmt::format("\n{}{}", '\0', ++made); }).substr(2);
  };
  CHECK(get("a") == "1");
  const fs::path entry = files_in(folder.c_str())[0];
  CHECK(get("b") == "2");
  CHECK(get("a") == "1");
  CHECK(fs::status(folder).permissions() == fs::perms::owner_all);

  resize_file(entry, file_size(entry) - 1);
  CHECK(get("a") == "3");
  CHECK(get("a") == "3");
  permissions(folder, fs::perms::all);
  CHECK(get("a") == "4");
}

}  // namespace gavel::test
