#pragma once

#include <mpfr.h>

#include <cfenv>

namespace gavel {

/// Rounds to nearest, with subnormals and no traps, and restores the caller's settings afterwards.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    static thread_local const CacheKeeper keeper;
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
  /// MPFR keeps constants for each thread, and would leak them when the thread ends.
  struct CacheKeeper {
    CacheKeeper() = default;
    CacheKeeper(const CacheKeeper&) = delete;
    CacheKeeper& operator=(const CacheKeeper&) = delete;
    ~CacheKeeper() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
  };

  std::fenv_t saved_{};
};

}  // namespace gavel
