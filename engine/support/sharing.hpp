#pragma once

#include <memory>

namespace gavel {

/// Whether the object may be changed, since nothing else holds it.
template <class Object>
[[nodiscard]] bool is_sole_owner(const std::shared_ptr<Object>& owner) {
  // Dropping a copy orders this thread after those that dropped theirs, as reading a count does
  // not.
  return std::shared_ptr(owner).use_count() == 2;
}

}  // namespace gavel
