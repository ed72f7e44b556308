#pragma once

#include <memory>

#include "gavel/cluster.hpp"
#include "run/proof_run.hpp"

namespace gavel {

/// One rank's part in a run that a cluster shares.
///
/// Every rank searches with a seed of its own, and tells rank 0 of its best points, which are
/// verified again there. Rank 0 keeps the whole proof. It lends boxes out, and counts them as open
/// until what is left of them comes back, so a rank that is lost can change no verdict.
class Crew : public Partner {
 public:
  [[nodiscard]] static std::unique_ptr<Crew> join(Cluster& cluster, const Model& model);

  /// `proof` may be null, and otherwise has to last until `leave`.
  virtual void begin(ProofRun* proof) = 0;
  /// What the other ranks leave with rank 0.
  struct Legacy {
    std::uint64_t evaluations = 0;
    std::vector<Offer> offers;  ///< The best of each, which its search may have had no time for.
  };

  /// Call it once, however the search ended.
  virtual Legacy leave(const Standing& standing, std::uint64_t evaluations,
                       const Deadline& deadline) = 0;
};

/// This rank's seed, and its share of any limit on evaluations.
[[nodiscard]] Options share_of(Options options);

/// Waits for a message without keeping a core busy. Empty if `deadline` passes first.
[[nodiscard]] std::optional<std::string> await_message(Cluster& cluster, int from, int channel,
                                                       const Deadline& deadline);

/// Throws `InputError` unless another rank's fingerprint is this one's.
void require_same_run(std::string_view ours, std::string_view theirs);

}  // namespace gavel
