#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/deadline.hpp"
#include "support/source.hpp"

namespace gavel {

inline constexpr std::size_t max_json_nesting = 200;

/// JSON that remembers where each value was, and each number's own digits.
struct JsonValue {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  /// The member with this key, or null.
  [[nodiscard]] const JsonValue* find(std::string_view wanted) const;

  Kind kind = Kind::null;
  std::string text;  ///< Of a string, a number or a boolean.
  Span where;
  std::vector<JsonValue> items;  ///< Of an array or an object.
  std::string key;               ///< If this is a member of an object.
  Span key_where;
};

/// A JSON file, with the checks that readers need. All of them throw `InputError`.
class JsonDocument {
 public:
  /// Refuses repeated keys. The top-level "meta" is checked only for syntax, and left empty.
  explicit JsonDocument(const Source& source, const Deadline& deadline = {});

  [[nodiscard]] const JsonValue& root() const { return root_; }

  /// `example` shows a good value for `what`.
  void expect(const JsonValue& value, std::initializer_list<JsonValue::Kind> kinds,
              std::string_view what, std::string_view example) const;
  void allow_keys(const JsonValue& object, std::initializer_list<std::string_view> keys) const;

  /// Where a part of a value's `text` is in the file.
  [[nodiscard]] Span locate(const JsonValue& value, Span part) const;

 private:
  const Source* source_;
  JsonValue root_;
};

}  // namespace gavel
