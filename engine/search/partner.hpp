#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gavel/options.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// How a search stands.
struct Standing {
  std::optional<double> best_cost;
  std::span<const double> best;  ///< The best verified point, if there is one.
  bool is_done = false;          ///< It would have stopped by itself.
};

/// A point that was verified elsewhere, and the most that it was found to cost there.
struct Offer {
  void serialize(auto& archive) { archive(cost, point); }

  double cost = 0;
  std::vector<double> point{};
};

/// Work that runs between a search's epochs, and may settle the problem: in practice, a proof.
/// `best_cost` is the most that the best verified point may cost.
class Partner {
 public:
  Partner() = default;
  Partner(const Partner&) = delete;
  Partner& operator=(const Partner&) = delete;
  virtual ~Partner() = default;

  /// Follows an epoch that did `work`. Returns a point that is worth a look, or none.
  virtual std::vector<double> advance(double work, const Standing& standing,
                                      const Deadline& deadline) = 0;

  /// Whether more searching could change nothing.
  [[nodiscard]] virtual bool settles(std::optional<double> best_cost) const = 0;
  [[nodiscard]] virtual bool may_still_settle() const = 0;
  virtual void describe(Progress& progress) const = 0;
};

}  // namespace gavel
