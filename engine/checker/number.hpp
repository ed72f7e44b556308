#pragma once

#include <mpfr.h>

#include <algorithm>
#include <compare>
#include <concepts>
#include <vector>

namespace gavel::checker {

/// Ten bits more than a double, and the most for which MPFR has its fastest code.
inline constexpr mpfr_prec_t quick_precision = 63;

/// An MPFR number. At the quick precision it allocates nothing.
class Number {
 public:
  /// `precision` is at least a double's.
  // NOLINTNEXTLINE(google-explicit-constructor): the conversion is exact.
  Number(double value, mpfr_prec_t precision = quick_precision) {
    reserve(precision);
    mpfr_set_d(get(), value, MPFR_RNDN);
  }
  Number() { reserve(quick_precision); }
  Number(const Number& other) { copy(other); }
  Number& operator=(const Number& other) {
    if (this != &other) copy(other);
    return *this;
  }
  ~Number() = default;

  /// NaN, with room for a result.
  [[nodiscard]] static Number blank(mpfr_prec_t precision) {
    Number number;
    if (precision != quick_precision) number.reserve(precision);
    return number;
  }

  [[nodiscard]] mpfr_ptr get() { return &value_; }
  [[nodiscard]] mpfr_srcptr get() const { return &value_; }
  [[nodiscard]] mpfr_prec_t precision() const { return mpfr_get_prec(get()); }
  [[nodiscard]] bool is_finite() const { return mpfr_number_p(get()) != 0; }
  [[nodiscard]] bool is_nan() const { return mpfr_nan_p(get()) != 0; }
  /// Zero for NaN too.
  [[nodiscard]] int sign() const { return mpfr_sgn(get()); }

  friend bool operator<(const Number& a, const Number& b) {
    return mpfr_less_p(a.get(), b.get()) != 0;
  }
  friend bool operator<=(const Number& a, const Number& b) {
    return mpfr_lessequal_p(a.get(), b.get()) != 0;
  }
  friend bool operator==(const Number& a, const Number& b) {
    return mpfr_equal_p(a.get(), b.get()) != 0;
  }

 private:
  void reserve(mpfr_prec_t precision) {
    void* digits = &limb_;
    if (precision > quick_precision) {
      limbs_.resize(mpfr_custom_get_size(precision) / sizeof(mp_limb_t));
      digits = limbs_.data();
    }
    mpfr_custom_init_set(get(), MPFR_NAN_KIND, 0, precision, digits);
  }

  void copy(const Number& other) {
    value_ = other.value_;
    limb_ = other.limb_;
    if (precision() > quick_precision) limbs_ = other.limbs_;
    mpfr_custom_move(get(), precision() > quick_precision ? limbs_.data() : &limb_);
  }

  __mpfr_struct value_{};
  mp_limb_t limb_ = 0;
  std::vector<mp_limb_t> limbs_;
};

/// Applies one of MPFR's functions, at the greatest precision of the operands.
template <class Function, std::same_as<Number>... Operands>
Number rounded(mpfr_rnd_t rounding, Function function, const Operands&... operands) {
  Number result = Number::blank(std::max({operands.precision()...}));
  function(result.get(), operands.get()..., rounding);
  return result;
}

template <class Function, class... Operands>
Number down(Function function, const Operands&... operands) {
  return rounded(MPFR_RNDD, function, operands...);
}

template <class Function, class... Operands>
Number up(Function function, const Operands&... operands) {
  return rounded(MPFR_RNDU, function, operands...);
}

template <class Function, class... Operands>
Number nearest(Function function, const Operands&... operands) {
  return rounded(MPFR_RNDN, function, operands...);
}

inline Number operator-(const Number& a) { return nearest(mpfr_neg, a); }
inline Number size_of(const Number& a) { return nearest(mpfr_abs, a); }

}  // namespace gavel::checker
