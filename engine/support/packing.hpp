#pragma once

// Values as bytes that are the same on every machine. A type lists its fields in `serialize`.

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace gavel {

template <class Value>
[[nodiscard]] std::string packed(const Value& value) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <class Value>
[[nodiscard]] Value unpacked(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Value value;
  cereal::PortableBinaryInputArchive{stream}(value);
  return value;
}

}  // namespace gavel
