#pragma once

// The manual page and the shells' completions, made from the program's own options.

#include <string>
#include <vector>

namespace gavel::cli {

struct OptionEntry {
  std::string flag;         ///< Or the name of a positional argument.
  std::string placeholder;  ///< Empty if it takes no value.
  std::string help;
  std::string choices;  ///< With spaces between them.
};

struct CommandEntry {
  std::string name;
  std::string help;
  std::vector<OptionEntry> options;
};

struct Reference {
  std::string summary;
  std::string footer;
  std::vector<CommandEntry> commands;
};

[[nodiscard]] std::string manual_page(const Reference& reference);
[[nodiscard]] std::string bash_completion(const Reference& reference);
[[nodiscard]] std::string zsh_completion(const Reference& reference);
[[nodiscard]] std::string fish_completion(const Reference& reference);

}  // namespace gavel::cli
