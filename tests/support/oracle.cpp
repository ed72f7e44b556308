#include "support/oracle.hpp"

#include <map>
#include <vector>

#include "numeric/portable.hpp"

namespace gavel::test {
namespace {

constexpr mpfr_prec_t precision = 600;
constexpr mpfr_rnd_t nearest = MPFR_RNDN;

void modulo(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b) {
  mpfr_fmod(out, a, b, nearest);
  if (mpfr_regular_p(out) && (mpfr_sgn)(out) != (mpfr_sgn)(b)) mpfr_add(out, out, b, nearest);
}

/// For defined operands. `out` is left NaN or infinite where the result is undefined.
void apply(Op op, mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b) {
  static const std::map<Op, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)> unary = {
      {Op::Neg, mpfr_neg},        {Op::Sin, mpfr_sin},     {Op::Cos, mpfr_cos},
      {Op::Tan, mpfr_tan},        {Op::Cot, mpfr_cot},     {Op::Sec, mpfr_sec},
      {Op::Csc, mpfr_csc},        {Op::Asin, mpfr_asin},   {Op::Acos, mpfr_acos},
      {Op::Atan, mpfr_atan},      {Op::Sinh, mpfr_sinh},   {Op::Cosh, mpfr_cosh},
      {Op::Tanh, mpfr_tanh},      {Op::Asinh, mpfr_asinh}, {Op::Acosh, mpfr_acosh},
      {Op::Atanh, mpfr_atanh},    {Op::Exp, mpfr_exp},     {Op::Log, mpfr_log},
      {Op::Log10, mpfr_log10},    {Op::Log2, mpfr_log2},   {Op::Sqrt, mpfr_sqrt},
      {Op::Cbrt, mpfr_cbrt},      {Op::Abs, mpfr_abs},     {Op::Floor, mpfr_rint_floor},
      {Op::Ceil, mpfr_rint_ceil}, {Op::Erf, mpfr_erf},     {Op::Parameter, mpfr_set}};
  static const std::map<Op, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)> binary = {
      {Op::Add, mpfr_add},     {Op::Sub, mpfr_sub},     {Op::Mul, mpfr_mul}, {Op::Div, mpfr_div},
      {Op::Pow, mpfr_pow},     {Op::Atan2, mpfr_atan2}, {Op::Min, mpfr_min}, {Op::Max, mpfr_max},
      {Op::Hypot, mpfr_hypot}, {Op::And, mpfr_min},     {Op::Or, mpfr_max}};
  static const std::map<Op, int (*)(mpfr_srcptr, mpfr_srcptr)> comparisons = {
      {Op::Less, mpfr_less_p},
      {Op::LessEqual, mpfr_lessequal_p},
      {Op::Equal, mpfr_equal_p},
      {Op::NotEqual, mpfr_lessgreater_p}};
  if (op == Op::Mod) {
    modulo(out, a, b);
  } else if (op == Op::Sign) {
    mpfr_set_si(out, (mpfr_sgn)(a), nearest);
  } else if (comparisons.contains(op)) {
    mpfr_set_si(out, comparisons.at(op)(a, b) == 0 ? 0 : 1, nearest);
  } else if (arity(op) == 1) {
    unary.at(op)(out, a, nearest);
  } else {
    binary.at(op)(out, a, b, nearest);
  }
}

void apply_with_domains(const Node& node, mpfr_ptr out, const std::vector<BigFloat>& values) {
  const mpfr_srcptr a = values[node.args[0]].get();
  const mpfr_srcptr b = values[node.operands().back()].get();
  const auto defined = [](mpfr_srcptr x) { return mpfr_number_p(x) != 0; };
  const auto is_true = [&](mpfr_srcptr x) { return defined(x) && !mpfr_zero_p(x); };
  if (node.op == Op::If) {
    if (defined(a)) mpfr_set(out, values[node.args[is_true(a) ? 1 : 2]].get(), nearest);
  } else if (node.op == Op::Or && (is_true(a) || is_true(b))) {
    mpfr_set_si(out, 1, nearest);
  } else if (defined(a) && defined(b)) {
    apply(node.op, out, a, b);
  }
}

}  // namespace

std::optional<BigFloat> true_value(const Graph& graph, NodeId root, std::span<const double> point) {
  std::vector<BigFloat> values(graph.size(), BigFloat(precision));
  for (const NodeId id : graph.schedule(std::array{root})) {
    mpfr_ptr out = values[id].get();
    switch (graph[id].op) {
      case Op::Constant: mpfr_set_q(out, graph.literal(id)->get_mpq_t(), nearest); break;
      case Op::Pi: mpfr_const_pi(out, nearest); break;
      case Op::Variable: mpfr_set_d(out, point[graph[id].index()], nearest); break;
      default: apply_with_domains(graph[id], out, values);
    }
    if (mpfr_zero_p(out)) mpfr_set_zero(out, 1);
  }
  return mpfr_number_p(values[root].get()) != 0 ? std::optional(values[root]) : std::nullopt;
}

double true_double(const Graph& graph, NodeId root, std::span<const double> point) {
  const std::optional<BigFloat> value = true_value(graph, root, point);
  return value ? mpfr_get_d(value->get(), nearest) : undefined;
}

}  // namespace gavel::test
