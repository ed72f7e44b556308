#pragma once

#include <cstdint>
#include <span>

#include "checker/contractor.hpp"
#include "checker/statement.hpp"
#include "checker/tree.hpp"

namespace gavel::checker {

/// Margins that every solution which would break the claim has to meet.
struct Margins {
  std::vector<NodeId> written;  ///< In the statement's graph.
  Plain plain;
  std::vector<NodeId> copied;  ///< The same, in `plain`.
};

/// Meets duties, on one thread. Where its bounds are looser than the prover's, it splits further.
class Refuter {
 public:
  Refuter(const Statement& statement, const Margins& margins);

  [[nodiscard]] bool meets(const Duty& duty);
  [[nodiscard]] std::uint64_t enclosed_boxes() const { return enclosed_boxes_; }

 private:
  /// Returns whether part of the box outside `kept` may still hold a solution.
  [[nodiscard]] bool shrink(Box& box, const Box& kept, std::span<const Hint> hints);
  [[nodiscard]] bool remains(Box& box, const Box& kept) const;
  [[nodiscard]] bool split(const Box& box, const Duty& duty, std::vector<Box>& parts) const;
  [[nodiscard]] bool refutes_point(const Box& box) const;

  const Statement* statement_;
  const Margins* margins_;
  Contractor contractor_;
  std::vector<Hint> every_output_;
  std::uint64_t enclosed_boxes_ = 0;
};

}  // namespace gavel::checker
