#pragma once

#include <memory>

#include "gavel/cluster.hpp"

namespace gavel::cli {

/// Null unless this is one of several ranks that mpirun or srun started. Throws `BackendError` if
/// it is, and the build has no MPI.
[[nodiscard]] std::unique_ptr<Cluster> join_any_mpi_job();

}  // namespace gavel::cli
