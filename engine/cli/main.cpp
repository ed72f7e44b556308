#include <unistd.h>

#include <chrono>
#include <exception>
#include <iostream>
#include <new>

#include "arguments.hpp"
#include "gavel/gavel.hpp"
#include "interrupt.hpp"
#include "progress_line.hpp"

namespace gavel::cli {
namespace {

enum ExitStatus : std::uint8_t { success = 0, failure = 1, bad_input = 2, no_solution = 4 };

Problem load(const Arguments& arguments) {
  Problem problem = Problem::load(arguments.file);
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

/// Runs `solve` or `compare`, which Ctrl-C ends early and a terminal can watch.
template <class Search>
auto watch(Search search, const Problem& problem, Options options) {
  options.stop = stop_on_interrupt();
  ProgressLine line;
  if (isatty(STDERR_FILENO) != 0)
    options.on_progress = [&](const Progress& progress) { line.show(progress); };
  return search(problem, options);
}

ExitStatus run(Arguments arguments) {
  arguments.options.started = std::chrono::steady_clock::now();
  const Problem problem = load(arguments);
  if (arguments.command == Command::eval) {
    const Evaluation evaluation = evaluate(problem, problem.load_point(arguments.point_file));
    print(evaluation, arguments.json);
    return evaluation.solution ? success : no_solution;
  }
  if (arguments.command == Command::compare) {
    const Comparison comparison = watch(compare, problem, arguments.options);
    print(comparison, arguments.json);
    return comparison.agree ? success : failure;
  }
  const Result result = watch(solve, problem, arguments.options);
  print(result, arguments.json);
  return result.verdict == Verdict::feasible ? success : no_solution;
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
