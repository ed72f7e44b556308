#pragma once

// What the tests of the readers share.

#include <string>

#include "gavel/gavel.hpp"
#include "support/catch.hpp"

namespace gavel::test {

inline Problem converted(const Problem& problem) { return Problem::parse(to_json(problem)); }

/// Of the problem, and so of what `convert` makes of it. `unknown` is reached by work, not by time.
inline Result settled(const Problem& problem) {
  const Options options{.max_evaluations = 300'000, .threads = 1};
  Result result = solve(problem, options);
  CAPTURE(to_json(problem));
  const Result again = solve(converted(problem), options);
  CHECK(again.verdict == result.verdict);
  CHECK(again.point.names == result.point.names);
  CHECK(std::abs(again.objective.value_or(0) - result.objective.value_or(0)) <= 1e-5);
  return result;
}

inline std::string refusal_of(const std::string& text, const std::string& name) {
  try {
    static_cast<void>(Problem::parse(text, name));
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

struct Refusal {
  std::string text;
  std::string_view part;  ///< Of the message.
};

inline void check_refusals(const std::string& name, const std::vector<Refusal>& refusals) {
  for (const auto& [text, part] : refusals) {
    const std::string message = refusal_of(text, name);
    CAPTURE(text.substr(0, 200), message, part);
    CHECK(message.find(part) != std::string::npos);
  }
}

inline std::string with_windows_line_ends(std::string_view text) {
  std::string result = "\uFEFF";
  for (const char c : text) result += c == '\n' ? std::string("\r\n") : std::string(1, c);
  return result;
}

inline std::string in_utf16(std::string_view ascii) {
  std::string result = "\xFF\xFE";
  for (const char c : ascii) result += {c, '\0'};
  return result;
}

}  // namespace gavel::test
