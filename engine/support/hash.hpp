#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gavel {

/// FNV-1a. Stored certificates, checkpoints and journals depend on every detail of it.
class Hash {
 public:
  Hash& add(std::string_view text) {
    for (const char byte : text) add_byte(static_cast<unsigned char>(byte));
    add_byte(0);
    return *this;
  }
  Hash& add(std::uint64_t word) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte(word >> shift & 0xFF);
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] std::string digits() const {
    std::string text(length, '0');
    for (std::size_t k = 0; k < length; ++k) {
      text[k] = "0123456789abcdef"[value_ >> (60 - 4 * k) & 15];
    }
    return text;
  }

  static constexpr std::size_t length = 16;

 private:
  void add_byte(std::uint64_t byte) { value_ = (value_ ^ byte) * 0x100000001B3; }

  std::uint64_t value_ = 0xCBF29CE484222325;
};

}  // namespace gavel
