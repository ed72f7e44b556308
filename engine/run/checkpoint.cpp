#include "run/checkpoint.hpp"

#include <fmt/format.h>

#include <fstream>

#include "gavel/error.hpp"
#include "run/identity.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/packing.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

constexpr std::string_view signature = "gavel checkpoint ";
constexpr std::string_view format_version = "1";
/// Saving takes at most about this share of a run.
constexpr double most_time_on_saving = 0.1;

}  // namespace

Checkpoint::Checkpoint(const Model& model, const Options& options)
    : path_(options.checkpoint),
      identity_(identity_of(model)),
      aims_(aims_of(options)),
      interval_(options.checkpoint_interval.count()),
      wait_(interval_) {
  if (!may_replace(path_, signature)) {
    throw InputError(fault_in(path_, "this is not a checkpoint; name another file"));
  }
  std::error_code no_such_file;
  if (exists(path_, no_such_file) && !is_empty(path_)) read(model);
  const AtomicFile can_be_written(path_);
}

void Checkpoint::read(const Model& model) {
  const auto refuse = [&](std::string_view cause) { return InputError(fault_in(path_, cause)); };
  std::ifstream file(path_, std::ios::binary);
  std::array<std::string, 4> lines;
  for (std::string& line : lines) std::getline(file, line);
  const auto& [heading, identity, aims, check] = lines;
  if (const std::string_view found = std::string_view(heading).substr(signature.size());
      file && found != format_version) {
    throw refuse(fmt::format("the checkpoint has format version {}, and this Gavel reads {}",
                             printable(found), format_version));
  }
  std::string body = (std::ostringstream() << file.rdbuf()).str();
  if (check != Hash().add(identity).add(aims).add(body).digits()) {
    throw refuse("the checkpoint is damaged; remove it to start afresh");
  }
  if (identity != identity_) {
    throw refuse(
        "the checkpoint is of another problem, or of other parameter values; name another file");
  }
  if (aims != aims_) {
    throw refuse(fmt::format("the checkpoint was made with '{}', and this run has '{}'",
                             printable(aims, 200), aims_));
  }
  saved_ = unpacked<SavedRun>(std::move(body));
  const std::size_t fields = 2 * model.variables.size() + 2;
  if (saved_->proof && saved_->proof->work.boxes.size() % fields != 0) {
    throw refuse("the checkpoint is damaged");
  }
}

void Checkpoint::save(const SavedRun& run) {
  const auto start = Clock::now();
  try {
    const std::string body = packed(run);
    AtomicFile file(path_);
    file.append(fmt::format("{}{}\n{}\n{}\n{}\n", signature, format_version, identity_, aims_,
                            Hash().add(identity_).add(aims_).add(body).digits()));
    file.append(body);
    file.commit();
    fault_.clear();
  } catch (const Error& error) {
    fault_ = error.what();
  }
  wait_ = std::max(interval_, seconds_since(start) / most_time_on_saving);
  last_saved_ = Clock::now();
}

}  // namespace gavel
