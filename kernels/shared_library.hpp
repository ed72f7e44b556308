#pragma once

#include <dlfcn.h>
#include <fmt/format.h>

#include <string>

#include "gavel/error.hpp"

namespace gavel {

/// One of the toolkit's libraries, loaded only when it is needed: they are large, and a machine
/// that runs Gavel on its CPU need not have them. It is never unloaded. Throws `BackendError`.
class SharedLibrary {
 public:
  explicit SharedLibrary(std::string file)
      : file_(std::move(file)), handle_(dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ != nullptr) return;
    throw BackendError(fmt::format(
        "the library {} was not found: install it, or add its folder to LD_LIBRARY_PATH", file_));
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    void* const symbol = dlsym(handle_, name);
    if (symbol == nullptr) throw BackendError(fmt::format("{} has no {}", file_, name));
    return reinterpret_cast<Function*>(symbol);
  }

  /// For a function whose status is zero if it worked.
  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const auto status = static_cast<int>(find<Function>(name)(arguments...)); status != 0) {
      throw BackendError(fmt::format("{} failed with status {}", name, status));
    }
  }

 private:
  std::string file_;
  void* handle_;
};

}  // namespace gavel
