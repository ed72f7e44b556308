#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace gavel {

inline constexpr std::size_t max_file_bytes = std::size_t{128} << 20;

/// A run of bytes in a text.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 1;
};

/// A user's text, kept so that errors can point into it.
class Source {
 public:
  /// Throws `InputError` if the text is longer than `max_file_bytes`.
  Source(std::string name, std::string text);

  /// Reads a file; "-" is standard input. Throws `InputError`.
  [[nodiscard]] static Source read(const std::filesystem::path& path);

  [[nodiscard]] std::string_view text() const { return text_; }

  /// Throws an `InputError` that gives the line and column of `where`, and a short excerpt.
  [[noreturn]] void fail(Span where, std::string_view cause, std::string_view hint) const;

 private:
  std::string name_;
  std::string text_;
};

/// Where something was written, for faults that show only once parameters have their values.
struct Origin {
  std::shared_ptr<const Source> source;
  Span where;

  [[noreturn]] void fail(std::string_view cause, std::string_view hint) const {
    source->fail(where, cause, hint);
  }
};

}  // namespace gavel
