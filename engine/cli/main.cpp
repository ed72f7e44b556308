#include <unistd.h>

#include <chrono>
#include <exception>
#include <filesystem>
#include <iostream>
#include <new>

#include "ampl.hpp"
#include "arguments.hpp"
#include "gavel/gavel.hpp"
#include "interrupt.hpp"
#include "progress_line.hpp"

namespace gavel::cli {
namespace {

enum ExitStatus : std::uint8_t {
  success = 0,
  failure = 1,
  bad_input = 2,
  infeasible = 3,
  no_solution = 4
};

Problem with_settings(Problem problem, const Arguments& arguments) {
  for (const std::string_view setting : arguments.settings) {
    const std::size_t equals = setting.find('=');
    problem.set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  for (const std::string& note : problem.notes()) std::cerr << note << '\n';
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
  std::optional<Problem> problem = Problem::load_within(arguments.file, options, arguments.format);
  if (may_wait) options.stop = stop_on_interrupt();
  if (problem) {
    problem = with_settings(std::move(*problem), arguments);
    return {problem, watch(solve, *problem, options)};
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
  if (problem && arguments.wolfram) {
    print(to_wolfram(*problem, result));
  } else {
    print(result, arguments.json);
  }
  if (result.verdict == Verdict::infeasible) return infeasible;
  return result.has_point() ? success : no_solution;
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

ExitStatus run(const Arguments& arguments) {
  validate(arguments.options);
  switch (arguments.command) {
    case Command::solve: return run_solve(arguments);
    case Command::ampl: return run_for_ampl(arguments);
    case Command::eval: return run_eval(arguments);
    case Command::compare: return run_compare(arguments);
    case Command::verify: return run_verify(arguments);
    case Command::convert: print(to_json(load(arguments))); return success;
  }
  return failure;
}

}  // namespace
}  // namespace gavel::cli

int main(int argc, char** argv) {
  using gavel::cli::ExitStatus;
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto arguments = gavel::cli::is_ampl_call(words) ? gavel::cli::parse_ampl_call(words)
                                                           : gavel::cli::parse_arguments(words);
    return arguments ? gavel::cli::run(*arguments) : ExitStatus::success;
  } catch (const gavel::InputError& error) {
    std::cerr << error.what() << '\n';
    return ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    std::cerr << "error: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return ExitStatus::failure;
}
