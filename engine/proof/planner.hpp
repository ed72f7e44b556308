#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "proof/bounder.hpp"
#include "proof/relaxation.hpp"
#include "support/workers.hpp"

namespace gavel {

/// A method, as another planner for the same model can find it again. Checkpoints hold these
/// fields.
struct MethodChoice {
  enum class Extra : std::uint8_t { none, lemmas, slopes };

  void serialize(auto& archive) { archive(extra, focus, least_share, next_look); }

  Extra extra = Extra::none;
  std::uint64_t focus = 0;
  double least_share = -1;
  std::uint64_t next_look = 0;
};

/// Learns during a proof which method suits the problem, by sampling the tree that each would grow.
class Planner {
 public:
  using MakeBounder = std::function<std::unique_ptr<Bounder>(const Relaxation&)>;

  /// Throws `OutOfTime`.
  Planner(const Model& model, const Domain& domain, bool use_lemmas, MakeBounder make_bounder,
          const Deadline& deadline);

  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] std::uint64_t sampled_boxes() const { return sampled_boxes_; }

  [[nodiscard]] MethodChoice choice() const;
  /// Returns whether the method has changed. Throws `OutOfTime`.
  bool adopt(const MethodChoice& choice, double cutoff, const Deadline& deadline);

  /// Call this as the count of boxes grows. It looks again each time that has grown fourfold, and
  /// returns true if another method is so much better that the proof should begin again with it.
  bool reconsider(std::uint64_t boxes, double cutoff, Workers& workers, const Deadline& deadline);

 private:
  void derive(double cutoff, const Deadline& deadline);
  [[nodiscard]] std::vector<Method> rivals(bool lemmas_only) const;

  const Model* model_;
  const Domain* domain_;
  bool lemmas_are_due_;
  bool slopes_are_due_ = true;
  MakeBounder make_bounder_;
  Relaxation plain_;
  std::optional<Relaxation> with_lemmas_;
  std::optional<Relaxation> with_slopes_;
  Method method_;
  std::uint64_t next_look_;
  std::uint64_t sampled_boxes_ = 0;
};

}  // namespace gavel
