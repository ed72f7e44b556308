#pragma once

#include "run/session.hpp"
#include "search/landscape.hpp"

namespace gavel {

using Points = std::vector<std::vector<double>>;

/// What a caller with many runs keeps from one to the next.
struct Workbench {
  Session& session;
  /// Empty, or of the same model. Only its parameters' values may have changed since.
  std::optional<Landscape>& landscape;
};

struct Solved {
  Result result;
  std::vector<double> coordinates;  ///< Of the result's point.
};

/// `solve`, for options that are known to be valid. `starts` take the place of the options' own.
[[nodiscard]] Solved solve_model(const Model& model, const Options& options, Workbench workbench,
                                 Points starts = {});

/// Throws `InputError` if the options do not suit the model.
void validate(const Model& model, const Options& options);

/// The options for a part of a run, which writes no files and keeps to this process.
[[nodiscard]] Options for_a_part(Options options);

}  // namespace gavel
