#pragma once

#include <mpfr.h>

namespace gavel {

/// Owns an MPFR number, which starts as NaN.
class BigFloat {
 public:
  explicit BigFloat(mpfr_prec_t precision) { mpfr_init2(value_, precision); }
  BigFloat(const BigFloat& other) : BigFloat(other.precision()) {
    mpfr_set(value_, other.value_, MPFR_RNDN);
  }
  BigFloat(BigFloat&& other) noexcept : BigFloat(MPFR_PREC_MIN) { mpfr_swap(value_, other.value_); }
  BigFloat& operator=(const BigFloat& other) {
    if (this != &other) *this = BigFloat(other);
    return *this;
  }
  BigFloat& operator=(BigFloat&& other) noexcept {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~BigFloat() { mpfr_clear(value_); }

  [[nodiscard]] mpfr_ptr get() { return value_; }
  [[nodiscard]] mpfr_srcptr get() const { return value_; }
  [[nodiscard]] mpfr_prec_t precision() const { return mpfr_get_prec(value_); }

 private:
  mpfr_t value_{};
};

}  // namespace gavel
