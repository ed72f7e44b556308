#pragma once

#include <stdexcept>

namespace gavel {

/// The base of everything that Gavel throws. `what()` is a whole message, ready to print.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A problem, a point or an option is wrong. Faults in a file give its name, line and column.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A back end is missing from this build or this machine, or its device failed.
class BackendError : public Error {
 public:
  using Error::Error;
};

}  // namespace gavel
