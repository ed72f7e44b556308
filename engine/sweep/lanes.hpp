#pragma once

#include <functional>
#include <vector>

#include "sweep/jobs.hpp"

namespace gavel {

/// Somewhere that does one job at a time: a thread here, or one on another rank.
using Lane = std::function<JobOutcome(const Job&)>;

/// One for each core or, with the GPU back end, for each card. The arguments must outlast them.
[[nodiscard]] std::vector<Lane> local_lanes(const Model& model,
                                            const std::vector<std::string>& names,
                                            const Options& options);

/// On rank 0: the lanes of all other ranks. Each has to be given a job with no rows in the end.
[[nodiscard]] std::vector<Lane> remote_lanes(Cluster& cluster, std::string_view fingerprint);

/// On any other rank: works for rank 0 until that has no more jobs.
void serve(Cluster& cluster, const std::string& fingerprint, const std::vector<Lane>& lanes);

}  // namespace gavel
