#include "formats/json_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/text.hpp"

namespace gavel {
namespace {

using Kind = JsonValue::Kind;

/// With `long double`, the parser lets numbers such as 1e400 through to us.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, long double>;

/// An iterator that shares its position, since the parser's events come without one.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **position; }
  Cursor& operator++() {
    ++*position;
    deadline->poll(steps++);
    return *this;
  }
  bool operator==(const Cursor& other) const { return *position == *other.position; }

  const char** position;
  const Deadline* deadline;
  std::size_t steps = 0;
};

class TreeBuilder final : public Json::json_sax_t {
 public:
  explicit TreeBuilder(const Source& source)
      : source_(source), text_(source.text()), position_(text_.data()) {}

  JsonValue parse(const Deadline& deadline) {
    const char* end = text_.data() + text_.size();
    Json::sax_parse(Cursor{&position_, &deadline}, Cursor{&end, &deadline}, this,
                    Json::input_format_t::json,
                    /*strict=*/true, /*ignore_comments=*/true);
    if (position_ != end) fail_on_syntax(consumed() - 1, "");  // It takes a zero byte as the end.
    return std::move(root_);
  }

  bool null() override { return add(Kind::null, "null", ending_here(4)); }
  bool boolean(bool value) override {
    return add(Kind::boolean, value ? "true" : "false", ending_here(value ? 4 : 5));
  }
  bool number_integer(std::int64_t value) override { return number(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return number(std::to_string(value)); }
  bool number_float(long double /*value*/, const std::string& digits) override {
    return number(digits);
  }
  bool string(std::string& text) override { return add(Kind::string, std::move(text), quoted()); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& text) override {
    key_ = std::move(text);
    key_where_ = quoted();
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message quotes the whole token, which may be a megabyte long.
    std::string_view detail = error.what();
    detail = detail.substr(0, std::min(detail.find("; last read"), detail.find(" parsing '")));
    const auto start = detail.find(" - ");
    fail_on_syntax(
        position - 1,
        detail.substr(start == std::string_view::npos ? detail.find("] ") + 2 : start + 3));
  }

 private:
  [[nodiscard]] std::size_t consumed() const { return position_ - text_.data(); }
  [[nodiscard]] Span ending_here(std::size_t length) const { return {consumed() - length, length}; }

  /// The string that was just read.
  [[nodiscard]] Span quoted() const {
    std::size_t start = consumed() - 1;
    do {
      start = text_.rfind('"', start - 1);
    } while (start > 0 && text_[start - 1] == '\\');
    return ending_here(consumed() - start);
  }

  bool number(const std::string& digits) {
    // The parser has looked one character ahead. Its digits may hold the locale's decimal mark.
    const std::size_t start = text_.find_last_of("0123456789", consumed() - 1) + 1 - digits.size();
    return add(Kind::number, std::string(text_.substr(start, digits.size())),
               {start, digits.size()});
  }

  bool add(Kind kind, std::string text, Span where) {
    if (meta_depth_ > 0) return true;
    JsonValue& value = open_.empty() ? root_ : open_.back()->items.emplace_back();
    value = {kind, std::move(text), where, {}, std::exchange(key_, {}), key_where_};
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() + meta_depth_ == max_json_nesting) {
      source_.fail(ending_here(1),
                   fmt::format("JSON nested deeper than the limit of {} levels", max_json_nesting),
                   "flatten it");
    }
    const bool in_meta = meta_depth_ > 0 || (open_.size() == 1 && key_ == "meta");
    add(kind, "", ending_here(1));
    if (in_meta) {
      ++meta_depth_;
    } else {
      open_.push_back(open_.empty() ? &root_ : &open_.back()->items.back());
    }
    return true;
  }

  bool close() {
    key_.clear();
    if (meta_depth_ > 0) {
      --meta_depth_;
      return true;
    }
    JsonValue& value = *open_.back();
    open_.pop_back();
    value.where.length = consumed() - value.where.offset;
    if (value.kind == Kind::object) refuse_repeated_keys(value);
    return true;
  }

  void refuse_repeated_keys(const JsonValue& object) const {
    std::vector<const JsonValue*> members;
    for (const JsonValue& member : object.items) members.push_back(&member);
    std::ranges::stable_sort(members, {}, &JsonValue::key);
    const auto first = std::ranges::adjacent_find(members, {}, &JsonValue::key);
    if (first == members.end()) return;
    source_.fail(first[1]->key_where, fmt::format("repeated key '{}'", printable(first[1]->key)),
                 "remove or rename one of the two");
  }

  [[noreturn]] void fail_on_syntax(std::size_t offset, std::string_view detail) const {
    const std::size_t last = text_.find_last_not_of(" \t\r\n");
    if (last == std::string_view::npos) {
      source_.fail({0, 0}, "the file is empty", "it should hold a JSON object");
    }
    if (offset >= text_.size()) {
      source_.fail({last + 1, 0}, "the JSON ends too early",
                   "the file is cut off, or a closing bracket or quote is missing");
    }
    if (detail.find("UTF-8") != std::string_view::npos) source_.fail_on_encoding(offset);
    source_.require_utf8_at(offset);
    source_.fail({offset, 1}, fmt::format("bad JSON: {}", printable(detail, 120)),
                 advice_at(offset, detail));
  }

  [[nodiscard]] std::string_view advice_at(std::size_t offset, std::string_view detail) const {
    const char found = text_[offset];
    const std::size_t before = text_.substr(0, offset).find_last_not_of(" \t\r\n");
    const bool after_comma = before != std::string_view::npos && text_[before] == ',';
    if (after_comma && (found == ']' || found == '}')) return "remove the comma before it";
    if (found == '\n' || found == '\r') return "close the string, and keep it on one line";
    if (found == 'I' || found == 'i') return R"(an infinite bound is "inf" or "-inf", in quotes)";
    if (detail.starts_with("number overflow")) return "the limit on exponents is 4000";
    if (found == '.' || found == '+' || detail.starts_with("invalid number")) {
      return "write numbers like 0.5 or -1e-3";
    }
    if (detail.starts_with("invalid literal")) {
      return "names and expressions need \"double quotes\"";
    }
    return "check the commas, colons and quotes near here";
  }

  const Source& source_;
  std::string_view text_;
  const char* position_;
  JsonValue root_;
  std::vector<JsonValue*> open_;
  std::size_t meta_depth_ = 0;
  std::string key_;
  Span key_where_;
};

}  // namespace

const JsonValue* JsonValue::find(std::string_view wanted) const {
  if (kind != Kind::object) return nullptr;
  const auto member = std::ranges::find(items, wanted, &JsonValue::key);
  return member == items.end() ? nullptr : &*member;
}

JsonDocument::JsonDocument(const Source& source, const Deadline& deadline)
    : source_(&source), root_(TreeBuilder(source).parse(deadline)) {}

void JsonDocument::expect(const JsonValue& value, std::initializer_list<Kind> kinds,
                          std::string_view what, std::string_view example) const {
  if (std::ranges::find(kinds, value.kind) != kinds.end()) return;
  constexpr std::array names = {"null",     "true or false", "a number",
                                "a string", "a list",        "an object"};
  source_->fail(value.where,
                fmt::format("{} cannot be {}", what, names.at(static_cast<int>(value.kind))),
                fmt::format("write it like {}", example));
}

void JsonDocument::allow_keys(const JsonValue& object,
                              std::initializer_list<std::string_view> keys) const {
  for (const JsonValue& member : object.items) {
    if (std::ranges::find(keys, member.key) != keys.end()) continue;
    source_->fail(member.key_where, fmt::format("unknown key '{}'", printable(member.key)),
                  suggestion(member.key, keys, /*always=*/true));
  }
}

Span JsonDocument::locate(const JsonValue& value, Span part) const {
  if (value.kind != Kind::string) return value.where;
  const std::string_view raw = source_->text();
  std::size_t at = value.where.offset + 1;
  std::size_t decoded = 0;
  const auto advance_to = [&](std::size_t wanted) {
    while (decoded < wanted) {
      const std::size_t bytes = first_character(std::string_view(value.text).substr(decoded)).bytes;
      decoded += bytes;
      if (raw[at] != '\\') {
        at += bytes;
      } else if (raw[at + 1] == 'u') {
        at += bytes == 4 ? 12 : 6;  // Four bytes were written as a surrogate pair.
      } else {
        at += 2;
      }
    }
    return at;
  };
  const std::size_t start = advance_to(part.offset);
  return {start, advance_to(part.offset + part.length) - start};
}

}  // namespace gavel
