#pragma once

#include "gavel/sweep.hpp"
#include "sweep/journal.hpp"

namespace gavel {

struct Sweep::Store {
  ParameterTable table;
  std::unique_ptr<RowJournal> journal{};
  std::vector<std::string> variables{};
  std::vector<std::string> parameters{};  ///< The columns that are swept.
  bool is_complete = false;
};

}  // namespace gavel
