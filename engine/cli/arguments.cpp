#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>
#include <map>
#include <type_traits>

#include "gavel/gavel.hpp"
#include "reference.hpp"

namespace gavel::cli {
namespace {

/// Stricter than CLI11's own conversion, which wraps "-1" round and reads "010" as octal.
template <class Number>
Number read_number(const std::string& flag, const std::string& text) {
  const auto read_as = [&](auto& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size();
  };
  if (Number number{}; read_as(number)) return number;
  if (double real = 0; read_as(real) && real >= 0 && real < 0x1p53) {  // A count such as 1e6.
    const auto whole = static_cast<std::uint64_t>(real);
    if (static_cast<double>(static_cast<Number>(whole)) == real) return static_cast<Number>(whole);
  }
  throw CLI::ValidationError(
      fmt::format("{} needs {}, not '{:.40}'", flag,
                  std::is_integral_v<Number> ? "a whole number in its range" : "a number", text));
}

template <class Number, class Field>
void add_number(CLI::App& command, const std::string& flag, const std::string& placeholder,
                Field& field, const std::string& help) {
  const auto store = [&field, flag](const std::string& text) {
    field = Field(read_number<Number>(flag, text));
  };
  command.add_option_function<std::string>(flag, store, help)->type_name(placeholder);
}

template <class Value>
void add_choice(CLI::App& command, const std::string& flag, Value& field,
                const std::map<std::string, Value>& choices, const std::string& help) {
  const auto choose = [&field, choices](const std::string& name) { field = choices.at(name); };
  command.add_option_function<std::string>(flag, choose, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(choices));
}

template <class Path>
void add_output(CLI::App& command, const std::string& flag, const std::string& placeholder,
                Path& field, const std::string& help) {
  const auto is_named = [](const std::string& name) {
    return name.empty() || name == "-" ? "name a file" : "";
  };
  command
      .add_option_function<std::string>(
          flag, [&field](const std::string& name) { field = name; }, help)
      ->type_name(placeholder)
      ->check(is_named);
}

CLI::App& add_command(CLI::App& app, Command which, const std::string& name,
                      const std::string& help, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&arguments, which] { arguments.command = which; });
  command.add_option("FILE", arguments.file, "The problem file, or - for standard input")
      ->required()
      ->type_name("");
  add_choice<Format>(command, "--format", arguments.format,
                     {{"json", Format::json},
                      {"wolfram", Format::wolfram},
                      {"wl", Format::wolfram},
                      {"nl", Format::nl},
                      {"smt2", Format::smtlib}},
                     "What FILE is written in (default: by its extension)");
  command.add_flag("--json", arguments.json, "Print one JSON object");
  const auto has_equals = [](const std::string& text) {
    return text.find('=') == std::string::npos ? "write it as NAME=VALUE" : "";
  };
  command.add_option("--set", arguments.settings, "Give a parameter another value; repeatable")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->check(has_equals);
  return command;
}

void add_threads(CLI::App& command, Options& options) {
  add_number<int>(command, "--threads", "N", options.threads,
                  "Use at most this many cores (default all)");
}

void add_search_options(CLI::App& command, Arguments& arguments) {
  Options& options = arguments.options;
  const Options defaults;
  const auto with = [](std::string_view help, auto value) {
    return fmt::format("{} (default {})", help, value);
  };
  add_number<std::uint64_t>(command, "--seed", "N", options.seed,
                            with("The seed of the random numbers", defaults.seed));
  add_number<double>(command, "--time-limit", "SECONDS", options.time_limit,
                     with("For the whole run", defaults.time_limit.count()));
  add_number<std::uint64_t>(command, "--max-evals", "N", options.max_evaluations,
                            "Evaluate the problem at most this often");
  add_number<double>(command, "--target", "VALUE", options.target,
                     "Stop at a verified objective at least this good");
  add_number<double>(command, "--gap", "G", options.gap,
                     with("How near the best an optimal point must be", defaults.gap));
  add_threads(command, options);

  std::map<std::string, Backend> backends;
  for (const Backend backend :
       {Backend::automatic, Backend::cpu, Backend::gpu, Backend::reference}) {
    backends.emplace(to_string(backend), backend);
  }
  add_choice(command, "--backend", options.backend, backends, "Where to search (default auto)");
  command.add_flag_callback(
      "--no-proof", [&options] { options.prove = false; },
      "Only search; points are verified all the same");
  command.add_flag_callback(
      "--no-lemmas", [&options] { options.lemmas = false; },
      "Prove without symbolic sums of constraints");
  add_output(command, "--report", "OUT.html", arguments.report_file, "Write a page with pictures");
  add_output(command, "--certificate", command.get_name() == "sweep" ? "DIR" : "OUT",
             options.certificate, "Write a proof of infeasible or optimal, for 'gavel verify'");
  add_number<std::uint64_t>(command, "--certificate-limit", "BYTES", options.certificate_limit,
                            "Write no larger certificate than this (default 1 GiB)");
  command.add_flag("--explain", options.explain,
                   "Shrink an infeasible problem to a minimal conflict");
  command.add_flag("--center", options.center,
                   "Maximize the smallest scaled margin in place of the objective");

  const std::map<std::string, bool Options::*> parts{
      {"evolution", &Options::evolution}, {"repair", &Options::repair}, {"slsqp", &Options::slsqp}};
  const auto leave_out = [&options, parts](const std::vector<std::string>& names) {
    for (const std::string& name : names) options.*parts.at(name) = false;
  };
  command
      .add_option_function<std::vector<std::string>>("--without", leave_out,
                                                     "Leave out a part of the search; repeatable")
      ->type_name("PART")
      ->allow_extra_args(false)
      ->check(CLI::IsMember(parts));
  add_number<int>(command, "--population", "N", options.population,
                  "Individuals over all islands (default 64 for each)");
  add_number<int>(command, "--islands", "N", options.islands,
                  "The number of islands (default: grows with the run)");
  add_number<double>(command, "--penalty", "P", options.penalty,
                     with("The starting penalty of a typical violation", defaults.penalty));
  add_number<double>(command, "--penalty-growth", "F", options.penalty_growth,
                     with("How fast penalties adapt; 1 freezes them", defaults.penalty_growth));
  add_number<int>(command, "--restarts", "N", options.restarts,
                  with("Fruitless restarts for each island that end a search", defaults.restarts));
}

void add_sweep(CLI::App& app, Arguments& arguments) {
  CLI::App& sweep = add_command(app, Command::sweep, "sweep",
                                "Give a verdict for each row of parameter values", arguments);
  sweep
      .add_option("--table", arguments.table_file,
                  "A table with a column for each parameter to set")
      ->type_name("POINTS.csv");
  sweep.add_option("--grid", arguments.grids, "Evenly spaced values of a parameter; repeatable")
      ->type_name("NAME=FROM:TO:COUNT")
      ->allow_extra_args(false);
  add_output(sweep, "--out", "RESULTS.csv", arguments.sweep.out,
             "Write the results here, and keep a journal");
  sweep.add_flag("--resume", arguments.sweep.resume, "Keep the rows that the journal has");
  add_search_options(sweep, arguments);
}

OptionEntry entry_of(const CLI::Option& option) {
  // CLI11 writes a choice as NAME:{a,b}.
  const std::string type = option.get_items_expected_max() == 0 ? "" : option.get_type_name();
  const std::size_t list = std::min(type.find(":{"), type.size());
  std::string choices = list == type.size() ? "" : type.substr(list + 2, type.size() - list - 3);
  std::ranges::replace(choices, ',', ' ');
  return {option.get_name(), type.substr(0, list), option.get_description(), choices};
}

void add_generate(CLI::App& app) {
  const std::map<std::string, std::string (*)(const Reference&)> writers{{"man", manual_page},
                                                                         {"bash", bash_completion},
                                                                         {"zsh", zsh_completion},
                                                                         {"fish", fish_completion}};
  const auto print = [&app, writers](const std::string& name) {
    Reference reference{app.get_description(), app.get_footer(), {}};
    for (const CLI::App* command : std::as_const(app).get_subcommands({})) {
      reference.commands.push_back({command->get_name(), command->get_description(), {}});
      for (const CLI::Option* option : command->get_options()) {
        reference.commands.back().options.push_back(entry_of(*option));
      }
    }
    std::cout << writers.at(name)(reference);
    throw CLI::Success();
  };
  app.add_option_function<std::string>("--generate", print,
                                       "Print the manual page, or a shell's completions")
      ->type_name("NAME")
      ->check(CLI::IsMember(writers));
}

}  // namespace

std::optional<Arguments> parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  CLI::App app("Finds a point that meets nonlinear constraints, or proves that there is none.",
               "gavel");
  app.set_version_flag("-v,--version", fmt::format("gavel {}", version()));
  app.footer(
      "Exit status: 0 a solution, 3 infeasible, 4 unknown, 2 bad input, 1 any other failure.");
  add_generate(app);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  CLI::App& solve =
      add_command(app, Command::solve, "solve", "Search for a verified point", arguments);
  solve.add_flag("--wolfram", arguments.wolfram, "Print the point as exact Wolfram Language rules")
      ->excludes("--json");
  add_output(solve, "--checkpoint", "FILE", arguments.options.checkpoint,
             "Save progress here, and go on from it if it exists");
  add_number<double>(solve, "--checkpoint-interval", "SECONDS",
                     arguments.options.checkpoint_interval, "Between saves (default 10)");
  add_search_options(solve, arguments);
  add_sweep(app, arguments);
  add_command(app, Command::eval, "eval",
              "Check a point, and show each constraint's value and margin", arguments)
      .add_option("--at", arguments.point_file,
                  R"(A file with {"x": 1} or a whole result, or - for standard input)")
      ->type_name("POINT.json")
      ->required();
  add_search_options(add_command(app, Command::compare, "compare",
                                 "Make the same run on each back end", arguments),
                     arguments);
  CLI::App& verify = add_command(app, Command::verify, "verify",
                                 "Check a certificate without trusting the solver", arguments);
  verify
      .add_option("CERTIFICATE", arguments.certificate_file,
                  "A file that 'solve --certificate' wrote")
      ->required()
      ->type_name("");
  add_threads(verify, arguments.options);
  add_command(app, Command::convert, "convert", "Print the problem as a JSON problem file",
              arguments);

  const auto misuse = [&](std::string_view cause) {
    const std::string advice =
        app.get_subcommands().empty()
            ? "The commands are solve, eval, sweep, compare, verify and convert; see 'gavel "
              "--help'."
            : fmt::format("See 'gavel {} --help'.", app.get_subcommands()[0]->get_name());
    return InputError(fmt::format("error: {:.200}\n{}", cause, advice));
  };
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw misuse(error.what());
  }
  if (app.get_subcommands().empty()) throw misuse("no command was given");
  return arguments;
}

}  // namespace gavel::cli
