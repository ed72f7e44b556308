#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "kernels/device.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }

  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in which $gavel is the program and $tmp an empty folder.
Outcome shell(std::string_view command) {
  const TemporaryFolder folder;
  const std::string script =
      fmt::format(R"(export gavel='{}' tmp='{}'; {{ {}; }} >"$tmp/out" 2>"$tmp/err")",
                  (fs::canonical("/proc/self/exe").parent_path() / "gavel").string(),
                  folder.path().string(), command);
  const int status = std::system(script.c_str());  // NOLINT(cert-env33-c, concurrency-mt-unsafe)
  return {WEXITSTATUS(status), contents_of(folder.path() / "out"),
          contents_of(folder.path() / "err")};
}

bool has_card() {
  try {
    return open_cuda_device() != nullptr;
  } catch (const BackendError&) {
    return false;
  }
}

}  // namespace

TEST_CASE("solve prints a result with the documented names", "[program]") {
  const Outcome outcome = shell(
      "$gavel solve problems/two-link-arm.json --json --seed 010 --no-proof --gap 1e-4 --max-evals "
      "1e5");
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.empty());
  const nlohmann::json result = outcome.json();
  CHECK(result["verdict"] == "feasible");
  CHECK(result["point"]["gear"].dump() == "4");
  CHECK(result["constraints"][1]["name"] == "elbow");
  CHECK(result["constraints"][1]["satisfied"] == true);
  CHECK(result["seed"] == 10);
  CHECK(result["backend"] == "cpu");
  CHECK(result["setup_seconds"] < result["seconds"]);
  for (const char* key : {"objective", "bound", "evaluations", "boxes", "stopped_by"}) {
    CHECK(result.contains(key));
  }
}

TEST_CASE("solve prints a table for people", "[program]") {
  const Outcome outcome = shell("$gavel solve problems/scalar-sector.json");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.starts_with("feasible"));
  CHECK(has(outcome.out, "  top coupling    yes"));
}

TEST_CASE("with no point the status is 4, and the result holds no NaN", "[program]") {
  const Outcome outcome = shell(
      "$gavel solve - --json --no-proof --max-evals 1000 < "
      "tests/data/edge/undefined-everywhere.json");
  CHECK(outcome.status == 4);
  const nlohmann::json result = outcome.json();
  CHECK(result["verdict"] == "unknown");
  CHECK(result["point"].is_null());
  CHECK(result["closest"].size() == 2);
  CHECK(result["constraints"][0]["margin"].is_null());
}

TEST_CASE("an infeasible problem exits 3, and names its conflict", "[program]") {
  const Outcome outcome =
      shell("$gavel solve tests/data/edge/contradictory-disc.json --json --explain");
  CHECK(outcome.status == 3);
  CHECK(outcome.json()["conflict"] ==
        nlohmann::json::parse(
            R"({"constraints": ["c1", "c2"], "needs_objective": false, "minimal": true})"));
  CHECK(has(shell("$gavel solve tests/data/edge/contradictory-disc.json").out, "a^2 + b^2 <= 1"));
  CHECK(shell("$gavel solve problems/two-link-arm.json").out.starts_with("optimal"));
}

TEST_CASE("eval takes a whole result, a point, and settings", "[program]") {
  const std::string solve =
      "$gavel solve problems/can.json --json --set volume=500 | $gavel eval problems/can.json --at "
      "- ";
  CHECK(shell(solve + "--set volume=1000/2").status == 0);
  CHECK(shell(solve).status == 4);
  const auto at = [](std::string_view point) {
    return shell(fmt::format(
        "echo '{}' | $gavel eval tests/data/edge/outside-bounds-only.json --json --at -", point));
  };
  const Outcome outside = at(R"({"x": 1.5})");
  CHECK(outside.status == 4);
  CHECK(outside.json()["faults"][0] == "x = 1.5 is outside its bounds");
  CHECK(outside.json()["constraints"][0]["satisfied"] == true);
  CHECK(has(at(R"({"y": 1})").err, "unknown variable 'y'"));
  CHECK(has(at("{}").err, "no value for 'x'"));
  CHECK(at(R"({"x": 1e999})").status == 2);
}

TEST_CASE("compare runs each back end, and says why one is left out", "[program]") {
  const Outcome outcome = shell("$gavel compare problems/scalar-sector.json --json");
  REQUIRE(outcome.status == 0);
  const nlohmann::json comparison = outcome.json();
  CHECK(comparison["agree"] == true);
  CHECK(comparison["runs"].size() == (has_card() ? 3 : 2));
  CHECK(comparison["runs"].size() + comparison["left_out"].size() == 3);
  for (const nlohmann::json& run : comparison["runs"]) {
    CHECK(run["verdict"] == "feasible");
    CHECK(run["disagreement"] < 1e-11);
  }
  CHECK(has(shell("CUDA_VISIBLE_DEVICES= $gavel compare problems/scalar-sector.json").out,
            "gpu was left out: "));
}

TEST_CASE("without a card the gpu back end says what is missing", "[program]") {
  const Outcome outcome =
      shell("CUDA_VISIBLE_DEVICES= $gavel solve problems/can.json --backend gpu");
  CHECK(outcome.status == 1);
  CHECK((has(outcome.err, "NVIDIA driver") || has(outcome.err, "CUDA card") ||
         has(outcome.err, "CUDA Toolkit")));
  const Outcome libraries = shell("ldd $gavel");
  CHECK(has(libraries.out, "libmpfr"));
  CHECK_FALSE(has(libraries.out, "libcu"));
}

TEST_CASE("bad usage exits 2 and says why", "[program]") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases = {
      {"", "no command"},
      {"slove problems/can.json", "solve, eval, sweep, compare, verify and convert"},
      {"solve", "FILE is required"},
      {"solve nowhere.json", "nowhere.json: error: cannot read the file: No such file"},
      {"solve problems", "Is a directory"},
      {"solve /dev/zero", "the limit of 128 MiB"},
      {"solve README.md", "README.md:1:1: error: bad JSON"},
      {"solve problems/can.json --sed 1", "--sed"},
      {"solve problems/can.json --seed -1", "--seed needs a whole number"},
      {"solve problems/can.json --threads 1.5", "--threads needs a whole number"},
      {"solve problems/can.json --time-limit nan", "the time limit must be above zero"},
      {"solve problems/can.json --backend tpu", "reference"},
      {"solve problems/can.json --set volume", "NAME=VALUE"},
      {"solve problems/can.json --set vol=1", "did you mean 'volume'?"},
      {"eval problems/can.json", "--at is required"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = shell(fmt::format("$gavel {}", arguments));
    CAPTURE(arguments, outcome.err);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(has(outcome.err, cause));
  }
}

TEST_CASE("help and version exit 0", "[program]") {
  CHECK(shell("$gavel --version").out == fmt::format("gavel {}\n", version()));
  const Outcome help = shell("$gavel solve --help");
  CHECK(help.status == 0);
  CHECK(has(help.out, "--time-limit SECONDS"));
}

TEST_CASE("a result that cannot be written is a failure", "[program]") {
  CHECK(shell("$gavel solve problems/scalar-sector.json >/dev/full").status == 1);
}

TEST_CASE("a constraint's name cannot drive the terminal", "[program]") {
  const Outcome outcome = shell(
      R"(printf '%s' '{"variables": {"x": [0, 1]}, "constraints": [{"name": "a\u001b[2Jb", "expr": "x < 2"}]}' | $gavel solve -)");
  CHECK(has(outcome.out, "a\uFFFD[2Jb"));
}

TEST_CASE("on a terminal there is a progress line, and Ctrl-C prints the best result",
          "[program]") {
  // The key is pressed once the progress line shows a point, so nothing hangs on timing.
  const Outcome outcome = shell(
      R"({ until grep -qs best "$tmp/screen"; do sleep 0.05; done; printf '\003'; } |)"
      R"( script -qef -c 'exec $gavel solve problems/can.json --no-proof --target 0 --time-limit 500' "$tmp/screen")");
  CHECK(outcome.status == 0);
  CHECK(has(outcome.out, "evaluations"));
  CHECK(has(outcome.out, "feasible: "));
  CHECK(has(outcome.out, "Interrupted"));
}

TEST_CASE("verify checks a certificate under the parameters that it was made with", "[program]") {
  const std::string solve =
      "$gavel solve problems/two-link-arm.json --set tx=2.5 --certificate $tmp/c >&2; "
      "$gavel verify problems/two-link-arm.json $tmp/c ";
  const Outcome same = shell(solve + "--set tx=2.50 --json");
  CHECK(same.status == 0);
  CHECK(same.json()["verdict"] == "infeasible");
  CHECK(has(same.err, "certificate: written"));
  const Outcome other = shell(solve);
  CHECK(other.status == 4);
  CHECK(has(other.out, "it was made with tx=2.5"));
  CHECK(shell("$gavel verify problems/two-link-arm.json problems/two-link-arm.json").status == 4);
  CHECK(shell("$gavel verify problems/two-link-arm.json $tmp/none").status == 2);
  CHECK(shell("$gavel solve problems/two-link-arm.json --no-proof --certificate $tmp/c").status ==
        2);
}

}  // namespace gavel::test
