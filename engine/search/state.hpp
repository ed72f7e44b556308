#pragma once

#include <cstdint>
#include <vector>

namespace gavel {

/// What a search needs in order to go on in another run. Checkpoints hold these fields.
struct SearchState {
  struct Island {
    void serialize(auto& archive) { archive(age, span, individuals); }

    std::uint64_t age = 0;
    std::uint64_t span = 0;
    std::vector<double> individuals;
  };

  void serialize(auto& archive) {
    archive(best, closest, islands, lives, next_word, next_walkers_word, refinements, work);
  }

  std::vector<double> best;
  std::vector<double> closest;
  std::vector<Island> islands;
  std::uint64_t lives = 0;
  std::uint64_t next_word = 0;
  std::uint64_t next_walkers_word = 0;
  std::uint64_t refinements = 0;
  double work = 0;
};

}  // namespace gavel
