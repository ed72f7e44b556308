#include "mpi.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string>

#include "gavel/error.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): there is only one thread yet.

namespace gavel::cli {
namespace {

bool is_above_one(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) != "1";
}

}  // namespace

std::unique_ptr<Cluster> join_any_mpi_job() {
  const bool is_under_srun =
      std::getenv("PMIX_RANK") != nullptr && is_above_one("SLURM_STEP_NUM_TASKS");
  if (!is_above_one("OMPI_COMM_WORLD_SIZE") && !is_under_srun) return nullptr;
  // Open MPI's own plug-ins need its symbols to be global.
  void* library = dlopen("libgavel_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* join = library == nullptr ? nullptr : dlsym(library, "gavel_join_mpi");
  if (join == nullptr) {
    throw BackendError(std::string("Gavel cannot use MPI: ") + dlerror() +
                       ". Install libopenmpi-dev, and build again.");
  }
  return std::unique_ptr<Cluster>(reinterpret_cast<Cluster* (*)()>(join)());
}

}  // namespace gavel::cli

// NOLINTEND(concurrency-mt-unsafe)
