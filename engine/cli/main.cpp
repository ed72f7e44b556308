#include <iostream>
#include <new>

#include "ampl.hpp"
#include "commands.hpp"
#include "gavel/error.hpp"
#include "mpi.hpp"

int main(int argc, char** argv) {
  using namespace gavel::cli;
  std::unique_ptr<gavel::Cluster> cluster;
  ExitStatus status = failure;
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    std::optional<Arguments> arguments =
        is_ampl_call(words) ? parse_ampl_call(words) : parse_arguments(words);
    if (!arguments) return success;
    // A modelling system under mpirun calls the solver from each rank on its own.
    if (arguments->command != Command::ampl) cluster = join_any_mpi_job();
    arguments->options.cluster = cluster.get();
    return run(std::move(*arguments));
  } catch (const gavel::InputError& error) {
    std::cerr << error.what() << '\n';
    status = bad_input;
  } catch (const std::bad_alloc&) {
    std::cerr << "error: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  // Leaving in good order would wait for ranks that are waiting for this one.
  if (cluster) std::_Exit(status);
  return status;
}
