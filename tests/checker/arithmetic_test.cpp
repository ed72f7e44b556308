// The checker's parts, each against the oracle.

#include <fmt/format.h>

#include "checker/contractor.hpp"
#include "checker/identities.hpp"
#include "checker/statement.hpp"
#include "proof/lemmas.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/planted.hpp"
#include "support/problems.hpp"

namespace gavel::test {
namespace {

using checker::Defined;
using checker::Number;

checker::Box random_box(Rng& rng, const std::vector<double>& around) {
  checker::Box box;
  for (const double side : {-1.0, 1.0}) {
    for (const double x : around) {
      const double reach = rng.among({0.0, 1e-15, 1e-6, 0.01, 0.3, 0.3, 1.0, 3.2, 40.0, infinity});
      box.push_back(x + side * reach * rng.between(0.1, 1));
    }
  }
  return box;
}

/// Returns whether the expression is defined at the point.
bool check_enclosure(const std::string& expression, Rng& rng) {
  const auto coordinate = [&] { return rng.below(3) == 0 ? rng.awkward() : rng.between(-2, 3); };
  const std::vector<double> point{coordinate(), coordinate(), coordinate()};
  const checker::Box box = random_box(rng, point);
  CAPTURE(expression, fmt::format("{} in {}", fmt::join(point, " "), fmt::join(box, " ")));
  const Problem problem = minimizing(expression);
  checker::Plain plain;
  const std::vector<NodeId> roots =
      checker::Statement(problem.model()).copy_to(plain, std::array{problem.model().cost});
  checker::Enclosures values(plain.graph(), checker::quick_precision);
  values.run(box, roots);
  const auto& [defined, range, form] = values[roots[0]];
  const std::optional<BigFloat> truth =
      true_value(problem.model().graph, problem.model().cost, point);
  if (!truth) return false;

  REQUIRE(defined != Defined::nowhere);
  Number miss = Number::blank(4000);
  mpfr_set(miss.get(), truth->get(), MPFR_RNDN);
  const Number noise = checker::up(mpfr_mul, size_of(miss), Number(1e-150));
  if (!miss.is_finite()) return false;
  REQUIRE(range.low <= checker::up(mpfr_add, miss, noise));
  REQUIRE(checker::down(mpfr_sub, miss, noise) <= range.high);
  miss = checker::nearest(mpfr_sub, miss, form.center);
  for (const auto& [k, slope] : form.coefficients) {
    const checker::Ball side({box[k], box[3 + k]});
    if (side.radius.sign() == 0) continue;
    const Number offset = checker::nearest(mpfr_sub, Number(point[k], 4000), side.center);
    const Number place = checker::nearest(mpfr_div, offset, side.radius);
    miss = checker::nearest(mpfr_sub, miss, checker::nearest(mpfr_mul, slope, place));
  }
  REQUIRE(size_of(miss) <= checker::up(mpfr_add, form.error, noise));
  return true;
}

bool are_identical(std::string_view a, std::string_view b) {
  const Problem problem = minimizing(fmt::format("atan2({}, {})", a, b));
  const Model& model = problem.model();
  checker::Identities identities;
  const std::vector<NodeId> sides =
      checker::Statement(model).copy_to(identities.formulas(), model.graph[model.cost].operands());
  return sides[0] == sides[1];
}

}  // namespace

TEST_CASE("the checker's enclosures hold the true values", "[checker]") {
  Rng rng(11);
  for (const std::string& operation : every_operation()) {
    int checked = 0;
    for (int k = 0; k < 80; ++k) checked += static_cast<int>(check_enclosure(operation, rng));
    CAPTURE(operation);
    CHECK(checked > 10);
  }
  int checked = 0;
  for (int k = 0; k < 1500; ++k) {
    checked += static_cast<int>(check_enclosure(random_expression(rng, 3), rng));
  }
  CHECK(checked > 500);
}

TEST_CASE("whatever the hints, the checker keeps a planted solution", "[checker]") {
  int shrunk = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const std::optional<Planted> planted = plant(seed);
    if (!planted) continue;
    CAPTURE(seed, planted->text);
    const Problem problem = Problem::parse(planted->text);
    const checker::Statement statement(problem.model());
    checker::Plain plain;
    const std::vector<NodeId> margins =
        statement.copy_to(plain, std::span(statement.outputs).subspan(1));
    checker::Contractor contractor(plain.graph(), margins);
    Rng rng(seed);
    for (int trial = 0; trial < 6; ++trial) {
      std::vector<checker::Hint> hints;
      for (std::size_t k = 0; k < margins.size(); ++k) {
        hints.push_back({k, rng.among({0.0, 1.0, rng.between(0, 9), -1.0, infinity, undefined})});
      }
      const checker::Box given = random_box(rng, planted->point);
      checker::Box box = given;
      REQUIRE(contractor.shrink(box, hints));
      for (std::size_t k = 0; k < 3; ++k) {
        REQUIRE((box[k] <= planted->point[k] && planted->point[k] <= box[3 + k]));
      }
      shrunk += static_cast<int>(box != given);
    }
  }
  CHECK(shrunk > 1000);
}

TEST_CASE("formulas are identical only with equal values and domains", "[checker]") {
  CHECK(are_identical("(x + y)^2", "x^2 + 2*y*x + y*y"));
  CHECK(are_identical("z*sin(x + y)^4", "z*(1 - cos(y + x)^2)^2"));
  CHECK(are_identical("log(x/4 + y - y)", "log(0.25*x)"));
  CHECK(are_identical("(x + y + z)^60*(x - y)", "x*(x + y + z)^60 - (z + y + x)^60*y"));
  CHECK(are_identical("sqrt(x) - sqrt(x)", "0*sqrt(x)"));
  CHECK(are_identical("cos(pi/3) + 0.25^0.5", "1"));
  CHECK_FALSE(are_identical("(x + y)^2", "x^2 + 2.000000000000000000001*y*x + y*y"));
  CHECK_FALSE(are_identical("sin(x)^2 + cos(y)^2", "1"));
  CHECK_FALSE(are_identical("x/x", "1"));
  CHECK_FALSE(are_identical("x", "x + 0*sqrt(-1)"));
  CHECK_FALSE(are_identical("x + 0*sin(log(y))", "x"));
  CHECK_FALSE(are_identical("0*sqrt(x)", "0*if(y > 0, sqrt(x), 1)"));
  // These have the same value modulo the prime that picks out candidates.
  CHECK_FALSE(are_identical("x", "x + (2^61 - 1)*y"));
}

TEST_CASE("a lemma is the sum that it claims to be", "[lemmas]") {
  std::size_t lemmas = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Rng rng(seed);
    const std::string shared = random_polynomial(rng);
    const std::string text = fmt::format(
        R"j({{"variables": {{"x": [-1, 1], "y": [-1, 1], "z": [-1, 1]}}, "parameters": {{"p": {1}}},
        "constraints": ["{0} + x^2 - 2*x*y + y^2 < z", "3*({0}) >= z^4 + 1",
          "2*(cos(x)*(1 + cos(y)) - p)^2 + 2*(sin(x)*(1 + cos(y)) + 1)^2 <= {2}"]}})j",
        shared, rng.between(-3, 3), rng.among({0.0, 0.01, 9.0}));
    CAPTURE(text);
    const Problem problem = Problem::parse(text);
    const Lemmas found = find_lemmas(problem.model(), {});
    const std::vector<double> point{rng.between(-1, 1), rng.between(-1, 1), rng.between(-1, 1)};
    const auto value = [&](NodeId id) {
      const Node& node = found.graph[id];
      return true_double(found.graph, node.op == Op::Strict ? node.args[0] : id, point);
    };
    for (const Lemma& lemma : found.list) {
      double sum = 0;
      double size = 1;
      const auto add = [&](const Rational& weight, double part) {
        CHECK(weight > 0);
        sum += weight.get_d() * part;
        size += std::abs(weight.get_d() * part);
      };
      for (const auto& [weight, row] : lemma.rows) {
        add(weight, value(problem.model().rows[row].margin));
      }
      for (const auto& [weight, base] : lemma.squares) add(weight, value(base) * value(base));
      CHECK(std::abs(value(lemma.margin) - sum) < 1e-13 * size);
    }
    lemmas += found.list.size();
  }
  CHECK(lemmas > 100);
}

}  // namespace gavel::test
