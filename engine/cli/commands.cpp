#include "commands.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <iostream>

#include "ampl.hpp"
#include "gavel/gavel.hpp"
#include "interrupt.hpp"
#include "progress_line.hpp"

namespace gavel::cli {
namespace {

bool has_the_answer(const Arguments& arguments) {
  return arguments.options.cluster == nullptr || arguments.options.cluster->rank() == 0;
}

Problem with_settings(Problem problem, const Arguments& arguments) {
  for (const std::string_view setting : arguments.settings) {
    const std::size_t equals = setting.find('=');
    problem.set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  for (const std::string& note : problem.notes()) {
    if (has_the_answer(arguments)) std::cerr << note << '\n';
  }
  return problem;
}

Problem load(const Arguments& arguments) {
  return with_settings(Problem::load(arguments.file, arguments.format), arguments);
}

void print(std::string_view text) {
  std::cout << text << std::flush;
  if (!std::cout) throw Error("the result could not be written to standard output");
}

template <class Answer>
void print(const Answer& answer, bool json) {
  print(json ? to_json(answer) + '\n' : to_text(answer));
}

template <class Answer>
void report(const Problem& problem, const Answer& answer, const Arguments& arguments) {
  if (!arguments.report_file.empty()) save_report(arguments.report_file, to_html(problem, answer));
}

/// Runs `solve` or `compare`, with a progress line if a terminal is watching.
template <class Search>
auto watch(Search search, const Problem& problem, Options options) {
  ProgressLine line;
  if (isatty(STDERR_FILENO) != 0) {
    options.on_progress = [&](const Progress& progress) { line.show(progress); };
  }
  return search(problem, options);
}

ExitStatus run_eval(const Arguments& arguments) {
  const Problem problem = load(arguments);
  const Evaluation evaluation = evaluate(problem, problem.load_point(arguments.point_file));
  print(evaluation, arguments.json);
  return evaluation.solution ? success : no_solution;
}

ExitStatus run_verify(const Arguments& arguments) {
  const Problem problem = load(arguments);
  const Verification verification =
      verify(problem, arguments.certificate_file, arguments.options.threads);
  print(verification, arguments.json);
  return verification.holds ? success : no_solution;
}

ExitStatus run_compare(Arguments arguments) {
  const Problem problem = load(arguments);
  arguments.options.stop = stop_on_interrupt();
  const Comparison comparison = watch(compare, problem, arguments.options);
  print(comparison, arguments.json);
  report(problem, comparison, arguments);
  return comparison.agree ? success : failure;
}

/// The problem is empty if the run ended while it was being read.
std::pair<std::optional<Problem>, Result> load_and_solve(const Arguments& arguments) {
  using Clock = std::chrono::steady_clock;
  const auto started = Clock::now();
  Options options = arguments.options;
  options.started = started;
  // While the input may be waiting on a keyboard or a pipe, Ctrl-C has to end the process.
  std::error_code no_such_file;
  const bool may_wait = !std::filesystem::is_regular_file(arguments.file, no_such_file);
  if (!may_wait) options.stop = stop_on_interrupt();
  // Every rank has to turn up, however late.
  std::optional<Problem> problem =
      options.cluster != nullptr ? Problem::load(arguments.file, arguments.format)
                                 : Problem::load_within(arguments.file, options, arguments.format);
  if (may_wait) options.stop = stop_on_interrupt();
  if (problem) {
    problem = with_settings(std::move(*problem), arguments);
    const auto search = [](const auto&... both) { return solve(both...); };
    return {problem, watch(search, *problem, options)};
  }

  Result unread;
  unread.stopped_by =
      options.stop.stop_requested() ? StopReason::interrupted : StopReason::time_limit;
  unread.seconds = unread.setup_seconds =
      std::chrono::duration<double>(Clock::now() - started).count();
  unread.backend = options.backend;
  if (!options.certificate.empty()) unread.certificate = {.reason = "the problem was not read"};
  unread.seed = options.seed;
  return {std::nullopt, unread};
}

ExitStatus run_solve(const Arguments& arguments) {
  const auto [problem, result] = load_and_solve(arguments);
  if (!result.gpu_fault.empty()) {
    std::cerr << "note: the run went on without the GPU: " << result.gpu_fault << '\n';
  }
  if (!has_the_answer(arguments)) return success;
  if (problem && arguments.wolfram) {
    print(to_wolfram(*problem, result));
  } else {
    print(result, arguments.json);
  }
  if (problem) report(*problem, result, arguments);
  if (!result.checkpoint_fault.empty()) {
    throw Error("the checkpoint could not be written: " + result.checkpoint_fault);
  }
  if (result.verdict == Verdict::infeasible) return infeasible;
  return result.has_point() ? success : no_solution;
}

void add_grid(ParameterTable& table, const std::string& grid) {
  const std::size_t equals = grid.find('=');
  const std::size_t first = grid.find(':', equals);
  const std::size_t second = grid.rfind(':');
  std::size_t count = 0;
  const char* const end = grid.data() + grid.size();
  if (first == second || first == std::string::npos ||
      std::from_chars(&grid[second + 1], end, count).ptr != end) {
    throw InputError("error: write a grid as NAME=FROM:TO:COUNT, like mass=0:2.5:11");
  }
  table.add_grid(grid.substr(0, equals), grid.substr(equals + 1, first - equals - 1),
                 grid.substr(first + 1, second - first - 1), count);
}

ParameterTable table_of(const Problem& problem, const Arguments& arguments) {
  if (arguments.table_file.empty() && arguments.grids.empty()) {
    throw InputError("error: a sweep needs --table or --grid");
  }
  ParameterTable table = arguments.table_file.empty()
                             ? ParameterTable()
                             : ParameterTable::load(arguments.table_file, problem);
  for (const std::string& grid : arguments.grids) add_grid(table, grid);
  for (const std::string& setting : arguments.settings) {
    if (const std::string name = setting.substr(0, setting.find('='));
        std::ranges::count(table.columns(), name) > 0) {
      throw InputError("error: '" + name + "' is both swept and given by --set");
    }
  }
  return table;
}

Sweep watch_sweep(const Problem& problem, Arguments arguments) {
  ParameterTable table = table_of(problem, arguments);
  arguments.options.stop = stop_on_interrupt();
  ProgressLine line;
  if (isatty(STDERR_FILENO) != 0) {
    arguments.sweep.on_progress = [&](const SweepProgress& progress) { line.show(progress); };
  }
  return sweep(problem, std::move(table), arguments.options, arguments.sweep);
}

ExitStatus run_sweep(const Arguments& arguments) {
  const Problem problem = load(arguments);
  const Sweep results = watch_sweep(problem, arguments);
  if (!has_the_answer(arguments)) return success;
  const bool has_journal = !arguments.sweep.out.empty();
  if (arguments.json) results.write_json(std::cout);
  if (!arguments.json && !has_journal) results.write_csv(std::cout);
  print("");
  report(problem, results, arguments);
  if (results.is_complete()) return success;
  throw Error(std::string("the sweep was interrupted") +
              (has_journal ? "; add --resume to finish it" : ""));
}

/// The verdict goes into the file, and a modelling system takes any other status for a crash.
ExitStatus run_for_ampl(const Arguments& arguments) {
  const auto [problem, result] = load_and_solve(arguments);
  if (!problem) throw Error("the run ended before the problem was read");
  const std::string answer = to_ampl(*problem, result);
  write_answer(arguments.file, answer);
  print(answer.substr(0, answer.find('\n') + 1));
  return success;
}

}  // namespace

ExitStatus run(Arguments arguments) {
  validate(arguments.options);
  const bool is_shared = arguments.command == Command::solve || arguments.command == Command::sweep;
  if (!has_the_answer(arguments) && !is_shared) return success;
  arguments.options.history = !arguments.report_file.empty();
  if (arguments.options.history && has_the_answer(arguments)) {
    check_report_path(arguments.report_file);
  }
  switch (arguments.command) {
    case Command::sweep: return run_sweep(arguments);
    case Command::solve: return run_solve(arguments);
    case Command::ampl: return run_for_ampl(arguments);
    case Command::eval: return run_eval(arguments);
    case Command::compare: return run_compare(arguments);
    case Command::verify: return run_verify(arguments);
    case Command::convert: print(to_json(load(arguments))); return success;
  }
  return failure;
}

}  // namespace gavel::cli
