#pragma once

#include "gavel/result.hpp"
#include "model/model.hpp"
#include "run/session.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Shrinks an infeasible result's conflict, by solving again without each constraint in turn.
/// The conflict stays proved throughout. It is minimal if each of its members was shown, by a
/// verified point, to be needed.
void explain(const Model& model, const Options& options, const Deadline& deadline, Session& session,
             Result& result);

}  // namespace gavel
