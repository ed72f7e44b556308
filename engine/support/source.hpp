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

[[nodiscard]] inline Span spanning(Span first, Span last) {
  return {first.offset, last.offset + last.length - first.offset};
}

/// A user's text, kept so that errors can point into it.
class Source {
 public:
  /// Throws `InputError` if the text is longer than `max_file_bytes`.
  Source(std::string name, std::string text);

  /// Reads a file; "-" is standard input. Throws `InputError`.
  [[nodiscard]] static Source read(const std::filesystem::path& path);

  [[nodiscard]] std::string_view text() const { return text_; }

  /// Where the text begins, past any byte-order mark.
  [[nodiscard]] std::size_t start() const { return text().starts_with("\uFEFF") ? 3 : 0; }
  [[nodiscard]] std::string name() const;
  /// The name, the line and the column, as messages begin.
  [[nodiscard]] std::string place(std::size_t offset) const;

  /// Throws an `InputError` that gives the line and column of `where`, and a short excerpt.
  [[noreturn]] void fail(Span where, std::string_view cause, std::string_view hint) const;
  /// The same for a character that has no place there. It tells if the file is not UTF-8.
  [[noreturn]] void fail_on_character(std::size_t offset, std::string_view hint) const;
  [[noreturn]] void fail_on_encoding(std::size_t offset) const;
  void require_utf8_at(std::size_t offset) const;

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
