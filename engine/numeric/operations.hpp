#pragma once

#include <cstdint>

// One table of operations for the parser, the host and the device. A row holds the name, the
// spelling in a problem file, the value and the slopes, in terms of the operands `a` and `b` and
// the value `v`. A condition's value is 1 or 0, and NaN means undefined.
// The reference evaluator and the verifier are written without the table, so that they check it.

// clang-format off
#define GAVEL_UNARY_OPS(ROW)                                                                    \
  ROW(Neg,    "",      -a,                                   -1.0)                              \
  ROW(Sin,    "sin",   sincos(a).sine,                       cos(a))                            \
  ROW(Cos,    "cos",   sincos(a).cosine,                     -sin(a))                           \
  ROW(Tan,    "tan",   sincos(a).sine / sincos(a).cosine,    1 + v * v)                         \
  ROW(Cot,    "cot",   divide(sincos(a).cosine, sincos(a).sine), -1 - v * v)                    \
  ROW(Sec,    "sec",   Real(1.0) / sincos(a).cosine,         v * v * sin(a))                    \
  ROW(Csc,    "csc",   divide(Real(1.0), sincos(a).sine),    -v * v * cos(a))                   \
  ROW(Asin,   "asin",  asin(a),                              1 / sqrt(1 - a * a))               \
  ROW(Acos,   "acos",  acos(a),                              -1 / sqrt(1 - a * a))              \
  ROW(Atan,   "atan",  atan(a),                              1 / (1 + a * a))                   \
  ROW(Sinh,   "sinh",  sinh(a),                              cosh(a))                           \
  ROW(Cosh,   "cosh",  cosh(a),                              sinh(a))                           \
  ROW(Tanh,   "tanh",  tanh(a),                              1 - v * v)                         \
  ROW(Asinh,  "asinh", where_far(a, asinh(a)),               1 / hypot(a, 1.0))                 \
  ROW(Acosh,  "acosh", only_if(a >= 1.0, where_far(a, acosh(a))), 1 / sqrt(a * a - 1))          \
  ROW(Atanh,  "atanh", only_if(fabs(a) < 1.0, atanh(a)),     1 / (1 - a * a))                   \
  ROW(Exp,    "exp",   exp(a),                               v)                                 \
  ROW(Log,    "log",   only_if(a > 0.0, log(a)),             1 / a)                             \
  ROW(Log10,  "log10", only_if(a > 0.0, log10(a)),           0.4342944819032518 / a)            \
  ROW(Log2,   "log2",  only_if(a > 0.0, log2(a)),            1.4426950408889634 / a)            \
  ROW(Sqrt,   "sqrt",  sqrt(a),                              0.5 / v)                           \
  ROW(Cbrt,   "cbrt",  cbrt(a),                              1 / (3 * v * v))                   \
  ROW(Abs,    "abs",   fabs(a),                              sign(a))                           \
  ROW(Sign,   "sign",  sign(a),                              0.0)                               \
  ROW(Floor,  "floor", floor(a),                             0.0)                               \
  ROW(Ceil,   "ceil",  ceil(a),                              0.0)                               \
  ROW(Erf,    "erf",   erf(a),                               1.1283791670955126 * exp(-a * a))  \
  /* The margin of a strict comparison, for the search: a tie is a violation. */                \
  ROW(Strict, "",      select(a == 0.0, Real(-1.0), a),      1.0)

#define GAVEL_BINARY_OPS(ROW)                                                                   \
  ROW(Add,        "",      a + b,                            1.0, 1.0)                          \
  ROW(Sub,        "",      a - b,                            1.0, -1.0)                         \
  ROW(Mul,        "",      a * b,                            b, a)                              \
  ROW(Div,        "",      divide(a, b),                     1 / b, -v / b)                     \
  ROW(Pow,        "pow",   power(a, b),                      b * pow(a, b - 1), v * log(a))     \
  ROW(Atan2,      "atan2", atan2(a + 0.0, b + 0.0),          b / (a * a + b * b),               \
                                                             -a / (a * a + b * b))              \
  ROW(Mod,        "mod",   modulo(a, b),                     1.0, -floor(a / b))                \
  ROW(Min,        "min",   of_both(a, b, select(a < b, a, b)), truth(v == a), truth(v != a))    \
  ROW(Max,        "max",   of_both(a, b, select(a > b, a, b)), truth(v == a), truth(v != a))    \
  ROW(Hypot,      "hypot", of_both(a, b, hypot(a, b)),       a / v, b / v)                      \
  ROW(Less,       "",      of_both(a, b, truth<Real>(a < b)),  0.0, 0.0)                        \
  ROW(LessEqual,  "",      of_both(a, b, truth<Real>(a <= b)), 0.0, 0.0)                        \
  ROW(Equal,      "",      of_both(a, b, truth<Real>(a == b)), 0.0, 0.0)                        \
  ROW(NotEqual,   "",      of_both(a, b, truth<Real>(a != b)), 0.0, 0.0)                        \
  ROW(And,        "",      a * b,                            0.0, 0.0)                          \
  ROW(Or,         "",      select(a == 1.0 || b == 1.0, Real(1.0), a + b), 0.0, 0.0)            \
  /* The margin of an `or`: the greater of the sides that are defined. */                       \
  ROW(MaxDefined, "",      select(a > b || is_undefined(b), a, b), truth(v == a), truth(v != a))
// clang-format on

namespace gavel {

enum class Op : std::uint8_t {
  Constant,  ///< An exact rational.
  Pi,
  Variable,
  Uniform,    ///< In a simplified graph, a value that the parameters alone decide.
  Parameter,  ///< Its one operand is its present value.
#define GAVEL_ROW(name, ...) name,
  GAVEL_UNARY_OPS(GAVEL_ROW) GAVEL_BINARY_OPS(GAVEL_ROW)
#undef GAVEL_ROW
      If,  ///< Condition, value if true, value if false.
  Near,    ///< A constraint's `a == b`, with the tolerance as its third operand.
};

[[nodiscard]] constexpr unsigned arity(Op op) {
  if (op < Op::Parameter) return 0;
  if (op < Op::Add) return 1;
  return op < Op::If ? 2 : 3;
}

[[nodiscard]] constexpr bool is_comparison(Op op) {
  return (op >= Op::Less && op <= Op::NotEqual) || op == Op::Near;
}
[[nodiscard]] constexpr bool is_junction(Op op) { return op == Op::And || op == Op::Or; }

}  // namespace gavel
