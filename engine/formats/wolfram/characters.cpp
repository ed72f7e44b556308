#include "formats/wolfram/characters.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace gavel::wolfram {
namespace {

// clang-format off
/// In the order of Unicode, from alpha.
constexpr auto greek = std::to_array<std::string_view>({
    "Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta", "Iota", "Kappa", "Lambda",
    "Mu", "Nu", "Xi", "Omicron", "Pi", "Rho", "FinalSigma", "Sigma", "Tau", "Upsilon", "Phi", "Chi",
    "Psi", "Omega"});

/// These come before `greek`: Wolfram's plain epsilon and phi are Unicode's variants.
constexpr auto named = std::to_array<std::pair<std::string_view, char32_t>>({
    {"Epsilon", U'ϵ'}, {"CurlyEpsilon", U'ε'}, {"Phi", U'ϕ'}, {"CurlyPhi", U'φ'},
    {"CurlyTheta", U'ϑ'}, {"CurlyKappa", U'ϰ'}, {"CurlyRho", U'ϱ'}, {"CurlyPi", U'ϖ'},
    {"HBar", U'ℏ'}, {"ScriptL", U'ℓ'}, {"Micro", U'µ'}, {"Aleph", U'ℵ'},
    {"Degree", U'°'}, {"Infinity", U'∞'}, {"ExponentialE", U'ⅇ'}, {"ImaginaryI", U'ⅈ'},
    {"LessEqual", U'≤'}, {"GreaterEqual", U'≥'}, {"LessSlantEqual", U'≤'},
    {"GreaterSlantEqual", U'≥'}, {"NotEqual", U'≠'}, {"Equal", U'\uF431'}, {"LongEqual", U'\uF431'},
    {"Element", U'∈'}, {"And", U'∧'}, {"Or", U'∨'}, {"Not", U'¬'}, {"Implies", U'\uF523'},
    {"Rule", U'\uF522'}, {"RuleDelayed", U'\uF51F'}, {"Times", U'×'}, {"Divide", U'÷'},
    {"Minus", U'−'}, {"LeftDoubleBracket", U'〚'}, {"RightDoubleBracket", U'〛'},
    {"InvisibleTimes", U' '}, {"InvisibleSpace", U' '}, {"NonBreakingSpace", U' '},
    {"ThinSpace", U' '}, {"IndentingNewLine", U'\n'}, {"NewLine", U'\n'}});
// clang-format on

constexpr std::size_t longest_escape = 32;

char32_t code_of(std::string_view name) {
  for (const auto& [known, code] : named) {
    if (known == name) return code;
  }
  const bool is_capital = name.starts_with("Capital");
  const auto* letter = std::ranges::find(greek, name.substr(is_capital ? 7 : 0));
  if (letter == greek.end()) return 0;
  return (is_capital ? U'Α' : U'α') + static_cast<char32_t>(letter - greek.begin());
}

}  // namespace

Character first_written_character(std::string_view text) {
  if (text[0] != '\\') return first_character(text);
  if (text.starts_with("\\:") && text.size() >= 6) {
    std::uint32_t code = 0;
    const bool is_whole =
        std::from_chars(&text[2], text.data() + 6, code, 16).ptr == text.data() + 6;
    return {code, 6, is_whole};
  }
  const std::size_t end = text.substr(0, longest_escape).find(']');
  if (!text.starts_with("\\[") || end == std::string_view::npos) return {};
  const char32_t code = code_of(text.substr(2, end - 2));
  return {code, end + 1, code != 0};
}

std::size_t continuation_length(std::string_view text) {
  if (!text.starts_with("\\\n") && !text.starts_with("\\\r")) return 0;
  const std::size_t line_end = text.starts_with("\\\r\n") ? 3 : 2;
  return std::min(text.find_first_not_of(" \t", line_end), text.size());
}

}  // namespace gavel::wolfram
