#pragma once

// The symbols that the reader knows. Each group is a range of `Head`.

#include <cstdint>

// clang-format off
/// Functions of one number that are operations of the graph, and that operation.
#define GAVEL_WOLFRAM_UNARY(ROW)                                                                   \
  ROW(Sin, Sin) ROW(Cos, Cos) ROW(Tan, Tan) ROW(Cot, Cot) ROW(Sec, Sec) ROW(Csc, Csc)              \
  ROW(ArcSin, Asin) ROW(ArcCos, Acos) ROW(Sinh, Sinh) ROW(Cosh, Cosh) ROW(Tanh, Tanh)              \
  ROW(ArcSinh, Asinh) ROW(ArcCosh, Acosh) ROW(ArcTanh, Atanh) ROW(Exp, Exp) ROW(Log10, Log10)      \
  ROW(Log2, Log2) ROW(Sqrt, Sqrt) ROW(CubeRoot, Cbrt) ROW(Abs, Abs) ROW(RealAbs, Abs)              \
  ROW(Sign, Sign) ROW(RealSign, Sign) ROW(Floor, Floor) ROW(Ceiling, Ceil) ROW(Erf, Erf)           \
  ROW(Minus, Neg)

#define GAVEL_WOLFRAM_OTHERS(ROW)                                                                  \
  /* More functions of numbers. Like those above, they thread over lists. */                       \
  ROW(Plus) ROW(Times) ROW(Subtract) ROW(Divide) ROW(Power) ROW(Mod) ROW(Quotient) ROW(Log)        \
  ROW(ArcTan) ROW(ArcCot) ROW(ArcSec) ROW(ArcCsc) ROW(Coth) ROW(Sech) ROW(Csch) ROW(Sinc)          \
  ROW(Erfc) ROW(Round) ROW(UnitStep) ROW(Ramp) ROW(Boole)                                          \
  ROW(Min) ROW(Max) ROW(Clip)                                                                      \
  ROW(Less) ROW(LessEqual) ROW(Greater) ROW(GreaterEqual) ROW(Equal) ROW(Unequal)                  \
  ROW(Inequality) ROW(Not) ROW(Xor) ROW(Implies) ROW(Equivalent) ROW(Element)                      \
  /* Lists. */                                                                                     \
  ROW(Total) ROW(Mean) ROW(Norm) ROW(Dot) ROW(Cross) ROW(Transpose) ROW(DiagonalMatrix)            \
  ROW(IdentityMatrix) ROW(Det) ROW(Tr) ROW(Part) ROW(First) ROW(Last) ROW(Rest) ROW(Most) ROW(Length)\
  ROW(Flatten) ROW(Join) ROW(Append) ROW(Range) ROW(ConstantArray) ROW(Array) ROW(Thread)          \
  ROW(Map) ROW(MapThread) ROW(MapApply) ROW(Apply) ROW(ReplaceAll)                                 \
  /* These give their argument's value. */                                                         \
  ROW(N) ROW(Evaluate) ROW(Simplify) ROW(FullSimplify) ROW(Expand) ROW(Factor) ROW(Together)       \
  ROW(TrigExpand) ROW(TrigReduce)                                                                  \
  /* These may be put round the solver's answer. */                                                \
  ROW(Chop) ROW(Rationalize) ROW(Timing) ROW(AbsoluteTiming) ROW(TimeConstrained) ROW(InputForm)   \
  ROW(NumberForm) ROW(TableForm) ROW(MatrixForm) ROW(Print) ROW(SeedRandom)                        \
  ROW(NMinimize) ROW(Minimize) ROW(NMinValue) ROW(NArgMin) ROW(FindMinimum) ROW(FindMaximum)       \
  ROW(NMaximize) ROW(Maximize) ROW(NMaxValue) ROW(NArgMax) ROW(FindInstance)                       \
  /* These take their arguments as written. */                                                     \
  ROW(CompoundExpression) ROW(Set) ROW(SetDelayed) ROW(Clear) ROW(ClearAll) ROW(Remove) ROW(Quiet) \
  ROW(AddTo) ROW(SubtractFrom) ROW(TimesBy) ROW(AppendTo)                                          \
  ROW(Table) ROW(Sum) ROW(Product) ROW(Do) ROW(With) ROW(Module) ROW(Block) ROW(If) ROW(Which)     \
  ROW(Piecewise) ROW(And) ROW(Or) ROW(Function) ROW(Pattern) ROW(PatternTest) ROW(Slot)            \
  ROW(RuleDelayed)                                                                                 \
  /* These just stand for themselves. */                                                           \
  ROW(Rule) ROW(List) ROW(Span) ROW(Alternatives) ROW(Subscript) ROW(In)          \
  ROW(Pi) ROW(E) ROW(I) ROW(Degree) ROW(GoldenRatio) ROW(Infinity) ROW(True) ROW(False) ROW(Null)  \
  ROW(All) ROW(Nothing) ROW(Sequence) ROW(NumericQ) ROW(NumberQ) ROW(Integer) ROW(Real)            \
  ROW(Reals) ROW(PositiveReals) ROW(NonNegativeReals) ROW(Integers) ROW(PositiveIntegers)          \
  ROW(NonNegativeIntegers)
// clang-format on

namespace gavel::wolfram {

/// A built-in symbol's term has the same number. Every other term is `other`.
enum class Head : std::uint8_t {
#define GAVEL_ROW(name, op) name,
  GAVEL_WOLFRAM_UNARY(GAVEL_ROW)
#undef GAVEL_ROW
#define GAVEL_ROW(name) name,
      GAVEL_WOLFRAM_OTHERS(GAVEL_ROW)
#undef GAVEL_ROW
          other,
};

[[nodiscard]] constexpr bool among(Head head, Head first, Head last) {
  return head >= first && head <= last;
}
[[nodiscard]] constexpr bool is_listable(Head head) { return head <= Head::Boole; }
[[nodiscard]] constexpr bool is_numeric(Head head) { return head <= Head::Clip; }
[[nodiscard]] constexpr bool is_relation(Head head) {
  return among(head, Head::Less, Head::Unequal);
}
[[nodiscard]] constexpr bool is_solver(Head head) {
  return among(head, Head::NMinimize, Head::FindInstance);
}
[[nodiscard]] constexpr bool holds_arguments(Head head) {
  return among(head, Head::CompoundExpression, Head::RuleDelayed);
}

}  // namespace gavel::wolfram
