#include "ampl.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <span>
#include <sstream>

#include "gavel/error.hpp"

namespace gavel::cli {

bool is_ampl_call(const std::vector<std::string>& words) {
  return std::ranges::find(words, "-AMPL") != words.end();
}

std::optional<Arguments> parse_ampl_call(const std::vector<std::string>& words) {
  const auto mark = std::ranges::find(words, "-AMPL");
  if (mark == words.begin()) throw InputError("error: the model's name has to come before -AMPL");
  const std::string stub = *(mark - 1);
  std::vector<std::string> options;
  const char* inherited = std::getenv("gavel_options");  // NOLINT(concurrency-mt-unsafe)
  std::istringstream stream(inherited == nullptr ? "" : inherited);
  for (std::string word; stream >> word;) options.push_back(word);
  // Pyomo passes each option both ways.
  for (const std::string& word : std::span(mark + 1, words.end())) {
    const auto name = [](const std::string& option) { return option.substr(0, option.find('=')); };
    std::erase_if(options, [&](const std::string& other) { return name(other) == name(word); });
    options.push_back(word);
  }

  std::vector<std::string> command{"solve", "--format=nl"};
  for (std::string& option : options) {
    std::replace(option.begin(), std::ranges::find(option, '='), '_', '-');
    const bool is_value =
        !option.empty() && std::isalpha(static_cast<unsigned char>(option[0])) == 0;
    command.push_back(is_value ? option : "--" + option);
  }
  command.insert(command.end(), {"--", stub.ends_with(".nl") ? stub : stub + ".nl"});
  std::optional<Arguments> arguments = parse_arguments(command);
  if (arguments) arguments->command = Command::ampl;
  return arguments;
}

void write_answer(std::filesystem::path model_file, std::string_view answer) {
  std::ofstream file(model_file.replace_extension(".sol"));
  file << answer << std::flush;
  if (!file) throw Error("the answer could not be written to " + model_file.string());
}

}  // namespace gavel::cli
