#include <fmt/format.h>

#include "formats/certificate.hpp"
#include "support/catch.hpp"
#include "support/planted.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// A certificate as its three lines and its tree.
struct Parts {
  explicit Parts(const std::string& bytes) {
    const std::size_t second = bytes.find('\n') + 1;
    const std::size_t third = bytes.find('\n', second) + 1;
    const std::size_t end = bytes.find('\n', third) + 1;
    first_line = bytes.substr(0, second);
    claim = Json::parse(bytes.substr(second, third - second));
    formulas = Json::parse(bytes.substr(third, end - third));
    tree = bytes.substr(end);
  }

  [[nodiscard]] std::string bytes() const {
    return first_line + claim.dump() + '\n' + formulas.dump() + '\n' + tree;
  }

  std::string first_line;
  Json claim;
  Json formulas;
  std::string tree;
};

class Desk {
 public:
  [[nodiscard]] Options options(std::uint64_t evaluations = 1'000'000) const {
    return {.time_limit = std::chrono::minutes(10),
            .max_evaluations = evaluations,
            .certificate = file()};
  }
  [[nodiscard]] fs::path file() const { return folder_.path() / "proof.cert"; }
  [[nodiscard]] auto file_count() const {
    return std::distance(fs::directory_iterator(folder_.path()), {});
  }

  [[nodiscard]] Parts certify(const Problem& problem) const {
    REQUIRE(solve(problem, options()).certificate.value_or(CertificateReport{}).written);
    const Verification verification = verify(problem, file());
    REQUIRE(verification.reason.empty());
    REQUIRE(verification.holds);
    return Parts(contents_of(file()));
  }

  [[nodiscard]] Verification check(const Problem& problem, const std::string& bytes) const {
    std::ofstream(file(), std::ios::binary) << bytes;
    return verify(problem, file());
  }

  /// Why the certificate is rejected once its fingerprint is made to match; empty if it is not.
  [[nodiscard]] std::string objection(const Problem& problem, Parts parts) const {
    parts.claim["fingerprint"] = certificate::fingerprint_of(problem.model());
    parts.claim["tree_bytes"] = parts.tree.size();
    const Verification verification = check(problem, parts.bytes());
    CHECK(verification.holds == verification.reason.empty());
    return verification.reason;
  }

 private:
  TemporaryFolder folder_;
};

Problem with(Problem problem, std::string_view parameter, std::string_view value) {
  problem.set(parameter, value);
  return problem;
}

Problem changed(std::string text, std::string_view from, std::string_view to) {
  return Problem::parse(text.replace(text.find(from), from.size(), to));
}

const char* const hills = R"j({"variables": {"x": [-3, 3], "y": ["-w", 3]},
    "parameters": {"top": 1.47, "w": 0.5},
    "constraints": ["sin(3*x)*cos(y) + sin(y - x) >= top", "x^2 + y^2 <= 1.5"]})j";
const char* const bowl = R"j({"variables": {"x": [-3, 3], "n": {"bounds": [0, 4], "integer": true}},
    "parameters": {"p": 0}, "maximize": "sin(5*x) - (x - n/3)^2 + p*x", "constraints": ["x*n >= 0.7"]})j";

}  // namespace

TEST_CASE("certificates of edge cases, ties and lemmas hold", "[certificates]") {
  const Desk desk;
  for (const fs::path& path : files_in("tests/data/edge")) {
    CAPTURE(path);
    const Problem problem = Problem::load(path);
    const Result result = solve(problem, desk.options(100'000));
    const bool proved = result.verdict == Verdict::optimal || result.verdict == Verdict::infeasible;
    CHECK(result.certificate.value_or(CertificateReport{}).written == proved);
    if (proved) CHECK(verify(problem, desk.file()).verdict == result.verdict);
  }
  const char* whole = R"({"bounds": [-9, 9], "integer": true})";
  for (const auto& [bounds, constraint] : std::vector<std::pair<const char*, const char*>>{
           {"[0, 1]", "x > 1"},
           {R"(["-inf", "inf"])", "x^2 - 2*x < -1.01"},
           {"[-1, 1]", "abs(1/x) < 0.9"},
           {"[-1, 0]", "log(x) < 1 or sqrt(x - 1) > 0"},
           {"[-1, 1]", "if(x > 0 or x == -2, x + 1, -x + 2) < 0.9"},
           {"[0, 1]", "sin(pi) != 0"},
           {R"(["pi/3", "pi/3"])", "cos(x) > 0.5"},
           {"[0, 1]", "mod(pi, pi) > 0 or cot(max(0.5, abs(-pi))) > x"},
           {whole, "x^2 == 2"},
           {whole, "0.3 < 0.1*x < 0.4"},
           {R"({"bounds": [0.2, 0.8], "integer": true})", "x < 9"}}) {
    CAPTURE(bounds, constraint);
    const Parts parts = desk.certify(Problem::parse(
        fmt::format(R"({{"variables": {{"x": {}}}, "constraints": ["{}"]}})", bounds, constraint)));
    CHECK(parts.claim["verdict"] == "infeasible");
  }
  for (const char* name : {"arm-far-expanded", "waves-short-near"}) {
    const Parts parts =
        desk.certify(Problem::load(fmt::format("bench/problems/trig8/{}.json", name)));
    CHECK_FALSE(parts.formulas["lemmas"].empty());
  }
}

TEST_CASE("certificates of random problems hold", "[certificates]") {
  const Desk desk;
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Rng rng(seed);
    const std::string objective =
        seed % 4 == 0 ? random_polynomial(rng) : random_expression(rng, 3);
    const std::string text = fmt::format(
        R"({{"variables": {{"x": [-1.1, 2], "y": [0, 1], "z": {{"bounds": [-2, 3], "integer": true}}}},
            "minimize": "{}", "constraints": ["{} {} 0.7"]}})",
        objective, random_expression(rng, 3), rng.among({"<", ">=", "=="}));
    const Problem problem = Problem::parse(text);
    const Result result = solve(problem, desk.options(5000));
    if (!result.certificate.value_or(CertificateReport{}).written) continue;
    const Verification verification = verify(problem, desk.file());
    CAPTURE(seed, text, verification.reason);
    CHECK(verification.verdict == result.verdict);
    CHECK(verification.bound == result.bound);
    ++checked;
  }
  CHECK(checked > 100);
}

TEST_CASE("stored certificates still hold", "[certificates]") {
  for (const fs::path& path : files_in("tests/data/certificates")) {
    if (path.extension() != ".cert") continue;
    CAPTURE(path);
    const Verification verification =
        verify(Problem::load(fs::path(path).replace_extension("json")), path);
    CHECK(verification.reason.empty());
    CHECK(verification.holds);
  }
}

TEST_CASE("a changed problem is caught even if the fingerprint matches", "[certificates]") {
  const Desk desk;
  const Problem problem = Problem::parse(hills);
  const Parts parts = desk.certify(problem);
  CHECK(has(desk.check(with(problem, "top", "1.48"), parts.bytes()).reason, "made with top=1.47"));
  CHECK(desk.objection(with(problem, "top", "1.48"), parts).empty());  // The claim is still true.

  for (const auto& [other, reason] : std::vector<std::pair<Problem, const char*>>{
           {with(problem, "top", "1.46"), "the claim is not shown"},
           {changed(hills, "sin(y - x)", "sin(y + x) + 1"), "formula for inequality 1"},
           {changed(hills, "<= 1.5", "<= 15"), "formula for inequality 2"},
           {changed(hills, R"(, "x^2 + y^2 <= 1.5")", ""), "another number of constraints"}}) {
    CHECK(solve(other).verdict == Verdict::feasible);
    CHECK(has(desk.objection(other, parts), reason));
  }

  const char* gaps = R"j({"variables": {"n": {"bounds": [0, 9], "integer": true}},
      "constraints": ["cos(2*pi*n) + n/100 < 0.9 or n > 10"]})j";
  const Parts of_gaps = desk.certify(Problem::parse(gaps));
  CHECK_FALSE(desk.objection(changed(gaps, "true", "false"), of_gaps).empty());
  CHECK(has(desk.objection(changed(gaps, "9]", "11]"), of_gaps), "not shown"));
}

TEST_CASE("no certificate bounds the cost above a planted solution's", "[certificates]") {
  const Desk desk;
  int forged = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const std::optional<Planted> planted = plant(seed);
    if (!planted) continue;
    CAPTURE(seed, planted->text);
    const Problem problem = Problem::parse(planted->text);
    const Result result = solve(problem, desk.options(5000));
    if (result.verdict != Verdict::optimal) continue;
    Parts parts(contents_of(desk.file()));
    CHECK(desk.objection(problem, parts).empty());
    const double cost = std::min(planted->cost, result.objective.value_or(planted->cost));
    parts.claim["bound"] = cost + 1e-15 * std::abs(cost) + 1e-300;
    CHECK_FALSE(desk.objection(problem, parts).empty());
    parts.claim["verdict"] = "infeasible";
    CHECK_FALSE(desk.objection(problem, parts).empty());
    ++forged;
  }
  CHECK(forged > 30);
}

TEST_CASE("a false claim of an optimum is rejected", "[certificates]") {
  const Desk desk;
  const Problem problem = Problem::parse(bowl);
  const Parts parts = desk.certify(problem);
  const auto objection = [&](const char* key, const Json& value) {
    Parts forged = parts;
    forged.claim[key] = value;
    return desk.objection(problem, forged);
  };
  const double bound = parts.claim["bound"];
  const double x = parts.claim["point"][0];
  const double n = parts.claim["point"][1];
  CHECK(has(objection("bound", bound - 2e-6), "the claim is not shown"));
  CHECK(has(objection("bound", bound + 1e-3), "within the gap"));
  CHECK(has(objection("point", {x + 0.1, n}), "within the gap"));
  CHECK(has(objection("point", {x, n + 1e-9}), "not shown to be a solution"));
  CHECK(has(objection("point", {0, n}), "not shown to be a solution"));
  CHECK(has(objection("point", {3.5, n}), "not shown to be a solution"));
  CHECK(has(objection("verdict", "infeasible"), "the claim is not shown"));
  CHECK_FALSE(desk.objection(with(problem, "p", "0.01"), parts).empty());
}

TEST_CASE("a formula means one thing to all parts of the checker", "[certificates]") {
  const Desk desk;
  const Problem problem = Problem::parse(R"({"variables": {"x": [0, 1]}, "minimize": "x"})");
  Parts parts = desk.certify(problem);
  parts.claim["verdict"] = "infeasible";
  // if(x - x + c, 1/0, x) and if(x - x + c, x, 1/0), with conditions that no problem file has.
  for (const char* condition : {"2", "1", "1/2", "0", "-1"}) {
    for (const int branch : {5, 0}) {
      parts.formulas = Json::parse(fmt::format(
          R"({{"outputs": [6], "lemmas": [], "slopes": [], "nodes": [["Variable", 0], ["Constant", "0"],
          ["Constant", "{}"], ["Sub", 0, 0], ["Add", 3, 2], ["Div", 2, 1], ["If", 4, {}, {}]]}})",
          condition, branch, 5 - branch));
      CAPTURE(condition, branch);
      CHECK(has(desk.objection(problem, parts), "not shown"));
    }
  }
}

TEST_CASE("a fixed variable's value is checked too", "[certificates]") {
  const Desk desk;
  const Problem problem =
      Problem::parse(R"({"variables": {"x": [0, 1], "c": [0.1, 0.1]}, "minimize": "x + c"})");
  Parts parts = desk.certify(problem);
  parts.claim["point"][1] = 999;
  CHECK(has(desk.objection(problem, parts), "not shown to be a solution"));
}

TEST_CASE("slopes hold only for the problem's own objective, within bounds", "[certificates]") {
  const Desk desk;
  const Problem problem = Problem::load("tests/data/certificates/slopes.json");
  Parts parts(contents_of("tests/data/certificates/slopes.cert"));
  Json file = Json::parse(contents_of("tests/data/certificates/slopes.json"));
  file["variables"].front()[1] = "inf";
  CHECK(has(desk.objection(Problem::parse(file.dump()), parts), "slopes say nothing"));
  std::swap(parts.formulas["slopes"][0][1], parts.formulas["slopes"][1][1]);
  CHECK(has(desk.objection(problem, parts), "slope along"));
}

TEST_CASE("a false lemma is rejected", "[certificates]") {
  const Desk desk;
  const char* tie = R"j({"variables": {"x": [-9, 9], "y": [-9, 9]}, "parameters": {"p": 1},
      "constraints": ["x*y + sin(y) + x^2 < p", "sin(y) + y*x >= p"]})j";
  const Problem problem = Problem::parse(tie);
  const Parts parts = desk.certify(problem);
  REQUIRE(parts.formulas["lemmas"].size() == 1);
  const auto objection = [&](const char* pointer, const Json& value) {
    Parts forged = parts;
    forged.formulas[Json::json_pointer(pointer)] = value;
    return desk.objection(problem, forged);
  };
  CHECK(has(objection("/lemmas/0/outputs/0/0", "2"), "lemma 1"));
  CHECK(has(objection("/lemmas/0/squares", Json::array()), "lemma 1"));
  CHECK(has(objection("/lemmas/0/squares/0/0", "-1"), "damaged"));
  CHECK(has(objection("/lemmas/0/outputs/0/1", 0), "damaged"));

  // With no strict constraint, the lemma may not be strict.
  Parts loose = parts;
  const std::size_t strict = loose.formulas["outputs"][1];
  loose.formulas["outputs"][1] = loose.formulas["nodes"][strict][1];
  CHECK(has(desk.objection(changed(tie, "< p", "<= p"), loose), "lemma 1"));
}

TEST_CASE("a cut or damaged certificate is rejected", "[certificates]") {
  const Desk desk;
  const Problem problem = Problem::parse(hills);
  const Parts parts = desk.certify(problem);
  const std::string bytes = parts.bytes();
  for (std::size_t size = 0; size < bytes.size(); size += size + 40 < bytes.size() ? 7 : 1) {
    CAPTURE(size);
    CHECK(has(desk.check(problem, bytes.substr(0, size)).reason,
              size < 18 ? "not a certificate" : "cut short"));
  }
  CHECK(has(desk.check(problem, bytes + '\n').reason, "follows the end"));
  CHECK(has(desk.check(problem, "gavel certificate 1\r\n").reason, "line endings"));
  CHECK(has(desk.check(problem, "gavel certificate 99\n").reason, "version 99"));

  // No change to the tree makes a false claim hold, and no shortening a true one.
  const Problem feasible = with(problem, "top", "1.46");
  Rng rng(3);
  for (std::size_t place = 0; place < parts.tree.size(); place += 1 + place / 32) {
    CAPTURE(place);
    Parts forged = parts;
    forged.tree[place] = static_cast<char>(rng.below(256));
    CHECK_FALSE(desk.objection(feasible, forged).empty());
    forged.tree = parts.tree.substr(0, place);
    CHECK_FALSE(desk.objection(problem, forged).empty());
  }
}

TEST_CASE("only a whole certificate is written, and over no other file", "[certificates]") {
  const Desk desk;
  const Problem problem = Problem::parse(hills);
  Options options = desk.options();
  options.certificate_limit = 600;
  const Result result = solve(problem, options);
  CHECK(result.verdict == Verdict::infeasible);
  CHECK(has(to_text(result), "none was written: it would pass the limit of 600 bytes"));
  CHECK(desk.file_count() == 0);

  REQUIRE(solve(problem, desk.options()).verdict == Verdict::infeasible);
  const std::string first = contents_of(desk.file());
  CHECK(has(to_json(solve(with(problem, "top", "1"), desk.options())), R"("written":false)"));
  CHECK(contents_of(desk.file()) == first);
  CHECK(desk.file_count() == 1);

  std::ofstream(desk.file()) << hills;
  CHECK_THROWS_AS(solve(problem, desk.options()), InputError);
  CHECK(contents_of(desk.file()) == hills);
  options.certificate = desk.file().parent_path() / "no" / "folder";
  CHECK_THROWS_AS(solve(problem, options), InputError);
}

TEST_CASE("a certificate is the same at any number of threads", "[certificates]") {
  const Desk desk;
  const auto written = [&](int threads) {
    Options options = desk.options();
    options.threads = threads;
    CHECK(solve(Problem::load("bench/problems/trig8/mixing-far.json"), options).verdict ==
          Verdict::infeasible);
    return contents_of(desk.file());
  };
  CHECK((written(1) == written(2)));
}

}  // namespace gavel::test
