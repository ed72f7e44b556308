#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "run/proof_run.hpp"
#include "search/state.hpp"

namespace gavel {

struct SavedRun {
  void serialize(auto& archive) { archive(search, proof); }

  SearchState search;
  std::optional<ProofPart> proof;
};

/// The file in which a run keeps its progress.
class Checkpoint {
 public:
  /// Reads the file, if there is one. Throws `InputError`, and leaves it untouched, if it is
  /// damaged or is another run's.
  Checkpoint(const Model& model, const Options& options);

  /// What the file held. It can be taken once.
  [[nodiscard]] std::optional<SavedRun> take() { return std::exchange(saved_, {}); }
  [[nodiscard]] bool is_due() const { return seconds_since(last_saved_) >= wait_; }
  /// A failure leaves the file as it was, and never stops the run.
  void save(const SavedRun& run);
  /// Why the last save failed; or empty.
  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  void read(const Model& model);

  std::filesystem::path path_;
  std::string identity_;
  std::string aims_;
  double interval_;
  double wait_;
  Clock::time_point last_saved_ = Clock::now();
  std::optional<SavedRun> saved_;
  std::string fault_;
};

}  // namespace gavel
