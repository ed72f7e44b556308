#include <unistd.h>

#include <chrono>
#include <exception>
#include <filesystem>
#include <iostream>
#include <new>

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
  return problem;
}

template <class Answer>
void print(const Answer& answer, bool json) {
  std::cout << (json ? to_json(answer) + '\n' : to_text(answer)) << std::flush;
  if (!std::cout) throw Error("the result could not be written to standard output");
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
  const Problem problem = with_settings(Problem::load(arguments.file), arguments);
  const Evaluation evaluation = evaluate(problem, problem.load_point(arguments.point_file));
  print(evaluation, arguments.json);
  return evaluation.solution ? success : no_solution;
}

ExitStatus run_verify(const Arguments& arguments) {
  const Problem problem = with_settings(Problem::load(arguments.file), arguments);
  const Verification verification =
      verify(problem, arguments.certificate_file, arguments.options.threads);
  print(verification, arguments.json);
  return verification.holds ? success : no_solution;
}

ExitStatus run_compare(Arguments arguments) {
  const Problem problem = with_settings(Problem::load(arguments.file), arguments);
  arguments.options.stop = stop_on_interrupt();
  const Comparison comparison = watch(compare, problem, arguments.options);
  print(comparison, arguments.json);
  return comparison.agree ? success : failure;
}

Result load_and_solve(const Arguments& arguments) {
  using Clock = std::chrono::steady_clock;
  const auto started = Clock::now();
  Options options = arguments.options;
  options.started = started;
  // While the input may be waiting on a keyboard or a pipe, Ctrl-C has to end the process.
  std::error_code no_such_file;
  const bool may_wait = !std::filesystem::is_regular_file(arguments.file, no_such_file);
  if (!may_wait) options.stop = stop_on_interrupt();
  std::optional<Problem> problem = Problem::load_within(arguments.file, options);
  if (may_wait) options.stop = stop_on_interrupt();
  if (problem) return watch(solve, with_settings(std::move(*problem), arguments), options);

  Result unread;
  unread.stopped_by =
      options.stop.stop_requested() ? StopReason::interrupted : StopReason::time_limit;
  unread.seconds = unread.setup_seconds =
      std::chrono::duration<double>(Clock::now() - started).count();
  unread.backend = options.backend;
  if (!options.certificate.empty()) unread.certificate = {.reason = "the problem was not read"};
  unread.seed = options.seed;
  return unread;
}

ExitStatus run(const Arguments& arguments) {
  if (arguments.command == Command::eval) return run_eval(arguments);
  if (arguments.command == Command::verify) return run_verify(arguments);
  validate(arguments.options);
  if (arguments.command == Command::compare) return run_compare(arguments);
  const Result result = load_and_solve(arguments);
  print(result, arguments.json);
  if (result.verdict == Verdict::infeasible) return infeasible;
  return result.has_point() ? success : no_solution;
}

}  // namespace
}  // namespace gavel::cli

int main(int argc, char** argv) {
  using gavel::cli::ExitStatus;
  try {
    const auto arguments = gavel::cli::parse_arguments(argc, argv);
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
