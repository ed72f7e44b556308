#include "reference.hpp"

#include <fmt/format.h>

#include "gavel/gavel.hpp"

namespace gavel::cli {
namespace {

std::string escaped(std::string_view text, std::string_view special, std::string_view mark) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += mark;
    result += c;
  }
  return result;
}

std::string for_man(std::string_view text) { return "\\&" + escaped(text, "-", "\\"); }

std::string for_shell(std::string_view text) { return '"' + escaped(text, "\"$\\", "\\") + '"'; }

bool is_flag(const OptionEntry& option) { return option.flag.starts_with('-'); }

}  // namespace

std::string manual_page(const Reference& reference) {
  std::string page = fmt::format(
      ".TH GAVEL 1 \"\" \"Gavel {}\"\n.SH NAME\ngavel \\- a constrained nonlinear global "
      "optimizer\n.SH SYNOPSIS\n.B gavel\n.I COMMAND FILE\n[options]\n.SH "
      "DESCRIPTION\n{}\n.PP\n{}\n",
      version(), for_man(reference.summary), for_man(reference.footer));
  for (const auto& [name, help, options] : reference.commands) {
    page += fmt::format(".SH \"gavel {}\"\n{}.\n", name, for_man(help));
    for (const OptionEntry& option : options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.{}\n", for_man(option.flag),
                          for_man(option.placeholder), for_man(option.help),
                          option.choices.empty() ? "" : " One of: " + option.choices + '.');
    }
  }
  return page;
}

std::string bash_completion(const Reference& reference) {
  std::string names;
  std::string cases;
  for (const auto& [name, help, options] : reference.commands) {
    names += name + ' ';
    std::string flags;
    for (const OptionEntry& option : options) {
      if (is_flag(option)) flags += option.flag + ' ';
      if (option.choices.empty()) continue;
      cases += fmt::format("    {}:{}:*) words='{}' ;;\n", name, option.flag, option.choices);
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", name, flags);
  }
  return fmt::format(R"(_gavel() {{
  local words=
  ((COMP_CWORD > 1)) || words='{}--help --version'
  case ${{COMP_WORDS[1]}}:$3:$2 in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _gavel gavel
)",
                     names, cases);
}

std::string zsh_completion(const Reference& reference) {
  std::string names;
  std::string cases;
  for (const auto& [name, help, options] : reference.commands) {
    names += ' ' + for_shell(fmt::format("{}:{}", name, help));
    cases += fmt::format("  {}) _arguments '*:file:_files'", name);
    for (const OptionEntry& option : options) {
      if (!is_flag(option)) continue;
      const std::string value =
          fmt::format(":{}:{}", escaped(option.placeholder, ":", "\\"),
                      option.choices.empty() ? "_files" : '(' + option.choices + ')');
      cases += " \\\n    " + for_shell(fmt::format("*{}[{}]{}", option.flag, option.help,
                                                   option.placeholder.empty() ? "" : value));
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef gavel
local -a subcommands=({} )
((CURRENT > 2)) || {{ _describe command subcommands; return }}
case $words[2] in
{}esac
)",
                     names, cases);
}

std::string fish_completion(const Reference& reference) {
  std::string lines;
  for (const auto& [name, help, options] : reference.commands) {
    lines += fmt::format("complete -c gavel -n __fish_use_subcommand -f -a {} -d {}\n", name,
                         for_shell(help));
    for (const OptionEntry& option : options) {
      if (!is_flag(option)) continue;
      lines += fmt::format(
          "complete -c gavel -n '__fish_seen_subcommand_from {}' -l {} -d {}{}{}\n", name,
          option.flag.substr(2), for_shell(option.help), option.placeholder.empty() ? "" : " -r",
          option.choices.empty() ? "" : " -f -a " + for_shell(option.choices));
    }
  }
  return lines;
}

}  // namespace gavel::cli
