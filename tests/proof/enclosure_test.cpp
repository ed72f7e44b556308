#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <regex>

#include "cpu/instruction_sets.hpp"
#include "cpu/reference.hpp"
#include "proof/relaxation.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/problems.hpp"
#include "support/samples.hpp"

namespace gavel::test {
namespace {

using Box3 = std::array<Interval, 3>;

/// What every instruction set knows of the objective over one box.
class Enclosures {
 public:
  explicit Enclosures(std::string_view expression)
      : problem_(minimizing(expression)),
        relaxation_(problem_.model(), Domain(problem_.model(), {}), {}) {
    kernels_.push_back(&scalar_kernels());
  }

  void enclose(const Box3& box) {
    const BoundProgram program = relaxation_.program();
    rows_.clear();
    for (const LaneKernels* kernels : kernels_) {
      std::vector<double> boxes(program.box_fields() * box_tile_width, -infinity);
      for (std::size_t k = 0; k < 3; ++k) {
        std::fill_n(&boxes[k * box_tile_width], box_tile_width, box[k].low);
        std::fill_n(&boxes[(3 + k) * box_tile_width], box_tile_width, box[k].high);
      }
      std::vector<double>& rows = rows_.emplace_back(program.scratch_rows() * box_tile_width);
      kernels->prune(program, rows.data(), boxes.data(), box_tile_width, {});
    }
  }

  [[nodiscard]] bool hold(Interval range) const {
    return std::ranges::all_of(rows_, [&](const auto& rows) {
      return cost(rows, row_absent) == 0 && cost(rows, row_low) <= range.low &&
             range.high <= cost(rows, row_high);
    });
  }

  /// Checks the range and the affine form at a point of the box. Returns whether it is defined.
  [[nodiscard]] bool check_at(const std::vector<double>& point) const {
    const std::optional<BigFloat> truth =
        true_value(problem_.model().graph, problem_.model().cost, point);
    if (!truth) return false;
    CAPTURE(fmt::format("{} {} {}", point[0], point[1], point[2]));
    REQUIRE(hold({mpfr_get_d(truth->get(), MPFR_RNDD), mpfr_get_d(truth->get(), MPFR_RNDU)}));
    for (const std::vector<double>& rows : rows_) {
      if (cost(rows, row_error) == infinity) continue;
      BigFloat miss(4000);
      const Rational line = line_at(rows, point);
      mpfr_sub_q(miss.get(), truth->get(), line.get_mpq_t(), MPFR_RNDN);
      REQUIRE(std::abs(mpfr_get_d(miss.get(), MPFR_RNDZ)) <= cost(rows, row_error));
    }
    return true;
  }

 private:
  static double at(const std::vector<double>& rows, std::size_t row) {
    return rows[row * box_tile_width];
  }
  [[nodiscard]] double cost(const std::vector<double>& rows, ValueRow row) const {
    return at(rows, relaxation_.outputs[0].value + row);
  }

  [[nodiscard]] Rational line_at(const std::vector<double>& rows,
                                 const std::vector<double>& point) const {
    const BoundOutput output = relaxation_.outputs[0];
    Rational line = cost(rows, row_center);
    for (const Link& link : std::span(relaxation_.links).subspan(output.first_link, output.links)) {
      const std::size_t variable = relaxation_.outputs[1 + link.variable].value;
      if (at(rows, link.result) == 0) continue;
      const Rational offset = Rational(point[link.variable]) - at(rows, variable + row_center);
      line += at(rows, link.result) * offset / at(rows, variable + row_radius);
    }
    return line;
  }

  Problem problem_;
  Relaxation relaxation_;
  std::vector<const LaneKernels*> kernels_ = supported_lane_kernels();
  std::vector<std::vector<double>> rows_;
};

/// Returns how many defined points it checked.
int check_random_box(Enclosures& enclosures, Rng& rng, bool awkward) {
  Box3 box;
  for (Interval& side : box) {
    const double a = awkward ? rng.awkward() : rng.between(-3, 3);
    const double near =
        a + rng.among({0.0, 1e-15, 1e-6, 0.1, 1.0, 3.1, 6.2}) * rng.among({1.0, -a / 8});
    const double b = awkward && rng.below(2) == 0
                         ? rng.awkward()
                         : std::clamp(near, -largest_double, largest_double);
    side = {std::min(a, b), std::max(a, b)};
  }
  Box3 wider = box;
  if (rng.below(8) == 0) wider[rng.below(2)].low = -infinity;
  if (rng.below(8) == 0) wider[rng.below(2)].high = infinity;
  CAPTURE(wider[0].low, wider[0].high, wider[1].low, wider[1].high);
  enclosures.enclose(wider);
  int checked = 0;
  for (int sample = 0; sample < 8; ++sample) {
    std::vector<double> point;
    for (const auto [low, high] : box) {
      const double share = rng.between(0, 1);
      const double inner = low * (1 - share) + high * share;
      point.push_back(std::clamp(
          rng.among({low, high, inner, inner, inner, std::round(inner), 0.0}), low, high));
    }
    checked += static_cast<int>(enclosures.check_at(point));
  }
  return checked;
}

Interval read_interval(std::string text) {
  if (text == "entire") return {-infinity, infinity};
  const std::size_t comma = text.find(',');
  return {std::strtod(text.c_str(), nullptr),
          std::strtod(&text[comma == std::string::npos ? 0 : comma + 1], nullptr)};
}

}  // namespace

TEST_CASE("each operation's bounds hold over a box", "[proof]") {
  Rng rng(6);
  for (const std::string& operation : every_operation()) {
    CAPTURE(operation);
    Enclosures enclosures(operation);
    int checked = 0;
    for (int k = 0; k < 60; ++k) checked += check_random_box(enclosures, rng, k % 2 == 0);
    CHECK(checked > 40);
  }
}

TEST_CASE("a random expression's bounds hold over a box", "[proof]") {
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Rng rng(seed);
    const std::string text = seed % 4 == 0 ? random_polynomial(rng) : random_expression(rng, 4);
    CAPTURE(seed, text);
    Enclosures enclosures(text);
    for (int k = 0; k < 2; ++k) checked += check_random_box(enclosures, rng, false);
  }
  CHECK(checked > 3000);
}

TEST_CASE("a power's curvature survives underflow", "[proof]") {
  Enclosures enclosures("x^(2^42)");
  enclosures.enclose({{{1 - 689 * 0x1p-42, 1 - 688 * 0x1p-42}, {}, {}}});
  CHECK(enclosures.check_at({1 - 688.5 * 0x1p-42, 0, 0}));
}

TEST_CASE("ranges hold the results of the IEEE 1788 test suite", "[proof]") {
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  const char* folder = std::getenv("GAVEL_ITF1788");
  if (folder == nullptr) {
    skip("set GAVEL_ITF1788 to a folder of the suite's .itl files");
    return;
  }
  std::map<std::string, std::string> expressions = {
      {"neg", "-x"},    {"add", "x + y"},   {"sub", "x - y"}, {"mul", "x * y"},
      {"div", "x / y"}, {"recip", "1 / x"}, {"sqr", "x^2"}};
  for (const std::string& operation : every_operation()) {
    if (operation.ends_with("(x)") || operation.ends_with("(x, y)")) {
      expressions[operation.substr(0, operation.find('('))] = operation;
    }
  }
  const std::regex statement(R"(\s*(\w+) \[([^\]]*)\](?: +\[([^\]]*)\])? *= *\[([^\]]*)\];.*)");
  int checked = 0;
  for (const auto& path : files_in(folder)) {
    std::ifstream file(path);
    std::smatch match;
    for (std::string line; std::getline(file, line);) {
      if (line.find("empty") != std::string::npos || line.find("nai") != std::string::npos) {
        continue;
      }
      if (!std::regex_match(line, match, statement) || !expressions.contains(match[1])) continue;
      Enclosures enclosures(expressions[match[1]]);
      enclosures.enclose({read_interval(match[2]), read_interval(match[3]), {}});
      CAPTURE(path, line);
      CHECK(enclosures.hold(read_interval(match[4])));
      ++checked;
    }
  }
  CHECK(checked > 3000);
}

}  // namespace gavel::test
