#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gavel {

struct ExprNode;
class Expr;

/// Comparisons of expressions, joined by `&&` and `||`.
class Condition {
 public:
  enum class Relation : std::uint8_t { less, less_equal, equal, not_equal };

  Condition(const Expr& left, Relation relation, const Expr& right);

  explicit operator bool() const = delete;  // An Expr has no value to branch on: use gavel::where.

  friend Condition operator&&(const Condition& a, const Condition& b);
  friend Condition operator||(const Condition& a, const Condition& b);

  /// The engine's own form, which is not part of the public interface.
  [[nodiscard]] const std::shared_ptr<const ExprNode>& term() const { return term_; }

 private:
  explicit Condition(std::shared_ptr<const ExprNode> term) : term_(std::move(term)) {}

  std::shared_ptr<const ExprNode> term_;
};

/// A formula over the real numbers. A function template that is called on `Expr` records what it
/// computes. Call functions unqualified, as `sin(x)`: `std::sin` takes no `Expr`.
///
/// It never changes, copies are cheap, and threads may share it. It knows variables by name, so it
/// suits any problem that has those names. Faults in it show when a problem takes it.
class Expr {
 public:
  // NOLINTBEGIN(google-explicit-constructor): formulas mix these freely.
  /// The double's exact binary value: 0.1 is not one tenth, and "0.1" is.
  Expr(double value = 0);
  Expr(long double value) = delete;  // It would be rounded.
  template <std::integral Integer>
  Expr(Integer value) : Expr(std::to_string(value)) {}
  /// A name, or any expression as a problem file has it, such as "pi/2".
  Expr(const char* text) : Expr(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)
  explicit Expr(std::string_view text);

  /// One of + - * / or a function of the problem file. Throws `InputError` if there is none.
  [[nodiscard]] static Expr apply(std::string_view function, const Expr& a);
  [[nodiscard]] static Expr apply(std::string_view function, const Expr& a, const Expr& b);

  friend Expr operator+(const Expr& a) { return a; }
  friend Expr operator-(const Expr& a) { return apply("-", a); }
  friend Expr operator+(const Expr& a, const Expr& b) { return apply("+", a, b); }
  friend Expr operator-(const Expr& a, const Expr& b) { return apply("-", a, b); }
  friend Expr operator*(const Expr& a, const Expr& b) { return apply("*", a, b); }
  friend Expr operator/(const Expr& a, const Expr& b) { return apply("/", a, b); }
  Expr& operator+=(const Expr& other) { return *this = *this + other; }
  Expr& operator-=(const Expr& other) { return *this = *this - other; }
  Expr& operator*=(const Expr& other) { return *this = *this * other; }
  Expr& operator/=(const Expr& other) { return *this = *this / other; }

  using enum Condition::Relation;
  friend Condition operator<(const Expr& a, const Expr& b) { return {a, less, b}; }
  friend Condition operator>(const Expr& a, const Expr& b) { return {b, less, a}; }
  friend Condition operator<=(const Expr& a, const Expr& b) { return {a, less_equal, b}; }
  friend Condition operator>=(const Expr& a, const Expr& b) { return {b, less_equal, a}; }
  /// Within the tolerance in a constraint, and exact in `where`.
  friend Condition operator==(const Expr& a, const Expr& b) { return {a, equal, b}; }
  friend Condition operator!=(const Expr& a, const Expr& b) { return {a, not_equal, b}; }

  friend Expr where(const Condition& condition, const Expr& then, const Expr& otherwise);

  /// The engine's own form, which is not part of the public interface.
  [[nodiscard]] const std::shared_ptr<const ExprNode>& term() const { return term_; }

 private:
  explicit Expr(std::shared_ptr<const ExprNode> term) : term_(std::move(term)) {}

  std::shared_ptr<const ExprNode> term_;
};

/// The problem file's `if`. Only the branch that is taken has to be defined.
[[nodiscard]] Expr where(const Condition& condition, const Expr& then, const Expr& otherwise);

inline Expr sin(const Expr& x) { return Expr::apply("sin", x); }
inline Expr cos(const Expr& x) { return Expr::apply("cos", x); }
inline Expr tan(const Expr& x) { return Expr::apply("tan", x); }
inline Expr cot(const Expr& x) { return Expr::apply("cot", x); }
inline Expr sec(const Expr& x) { return Expr::apply("sec", x); }
inline Expr csc(const Expr& x) { return Expr::apply("csc", x); }
inline Expr asin(const Expr& x) { return Expr::apply("asin", x); }
inline Expr acos(const Expr& x) { return Expr::apply("acos", x); }
inline Expr atan(const Expr& x) { return Expr::apply("atan", x); }
inline Expr sinh(const Expr& x) { return Expr::apply("sinh", x); }
inline Expr cosh(const Expr& x) { return Expr::apply("cosh", x); }
inline Expr tanh(const Expr& x) { return Expr::apply("tanh", x); }
inline Expr asinh(const Expr& x) { return Expr::apply("asinh", x); }
inline Expr acosh(const Expr& x) { return Expr::apply("acosh", x); }
inline Expr atanh(const Expr& x) { return Expr::apply("atanh", x); }
inline Expr exp(const Expr& x) { return Expr::apply("exp", x); }
inline Expr log(const Expr& x) { return Expr::apply("log", x); }
inline Expr log10(const Expr& x) { return Expr::apply("log10", x); }
inline Expr log2(const Expr& x) { return Expr::apply("log2", x); }
inline Expr sqrt(const Expr& x) { return Expr::apply("sqrt", x); }
inline Expr cbrt(const Expr& x) { return Expr::apply("cbrt", x); }
inline Expr abs(const Expr& x) { return Expr::apply("abs", x); }
inline Expr sign(const Expr& x) { return Expr::apply("sign", x); }
inline Expr floor(const Expr& x) { return Expr::apply("floor", x); }
inline Expr ceil(const Expr& x) { return Expr::apply("ceil", x); }
inline Expr erf(const Expr& x) { return Expr::apply("erf", x); }
inline Expr fabs(const Expr& x) { return abs(x); }
inline Expr atan2(const Expr& y, const Expr& x) { return Expr::apply("atan2", y, x); }
inline Expr pow(const Expr& a, const Expr& b) { return Expr::apply("pow", a, b); }
inline Expr hypot(const Expr& a, const Expr& b) { return Expr::apply("hypot", a, b); }
inline Expr min(const Expr& a, const Expr& b) { return Expr::apply("min", a, b); }
inline Expr max(const Expr& a, const Expr& b) { return Expr::apply("max", a, b); }
inline Expr fmin(const Expr& a, const Expr& b) { return min(a, b); }
inline Expr fmax(const Expr& a, const Expr& b) { return max(a, b); }
/// It takes the sign of `b`, as `std::fmod` does not.
inline Expr mod(const Expr& a, const Expr& b) { return Expr::apply("mod", a, b); }

/// For people to read. Deep parts are left out.
[[nodiscard]] std::string to_text(const Expr& expr);
[[nodiscard]] std::string to_text(const Condition& condition);

}  // namespace gavel
