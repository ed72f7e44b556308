#pragma once

#include <memory>
#include <string>

#include "formats/foreign/claims.hpp"
#include "formats/foreign/doubts.hpp"
#include "model/model.hpp"

namespace gavel::foreign {

/// Makes a model out of what a reader finds in another language. It throws `InputError` and
/// `OutOfTime`.
class Builder {
 public:
  Builder(std::shared_ptr<const Source> source, Outside outside, const Deadline& deadline);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() = default;

  [[nodiscard]] Model& model() { return model_; }
  [[nodiscard]] Graph& graph() { return model_.graph; }
  [[nodiscard]] Claims& claims() { return claims_; }
  /// Call it for each small piece of work.
  void step() { deadline_->poll(steps_++); }

  NodeId whole(long value);
  /// A well-formed decimal, perhaps with a sign.
  NodeId decimal(std::string_view text, Span where);
  /// It works out what it can exactly, and leaves 0^0 and atan2(0, 0) to the language.
  NodeId apply(Op op, NodeId a, NodeId b = no_node);
  NodeId truncated(NodeId a);
  Claim is_whole(NodeId a) { return claims_.compare(Op::Equal, apply(Op::Floor, a), a); }

  /// It starts with no bounds. The name has to be new.
  NodeId add_variable(std::string_view name, bool is_integer, Span where);
  [[nodiscard]] Variable& variable(NodeId node) { return model_.variables[graph()[node].index()]; }

  /// Each part of a conjunction becomes a constraint or, if it is simple, a bound.
  void require(Claim claim, std::string_view name = {});
  /// One constraint, whatever it says.
  void require_whole(Claim claim, std::string name);
  void note(std::size_t offset, std::string_view text);

  /// `complex` marks the variables that the source lets be complex.
  [[nodiscard]] Model finish(const std::vector<bool>& complex = {}) &&;

 private:
  /// A part of a conjunction.
  struct Requirement {
    Sense sense;
    Span where;
    std::string name;
    bool may_be_bound = true;
  };

  [[nodiscard]] bool is_surely_positive(NodeId a) const;
  NodeId undefined_at_origin(NodeId a, NodeId b, NodeId value);
  void add_constraint(Requirement& requirement);
  [[nodiscard]] NodeId subject_of(Sense sense) const;
  void doubt_where_complex(const std::vector<bool>& complex);

  std::shared_ptr<const Source> source_;
  Outside outside_;
  const Deadline* deadline_;
  Model model_;
  Claims claims_{model_.graph};
  std::vector<Requirement> requirements_;
  std::vector<bool> required_;  // By claim, and then by sense.
  std::vector<NodeId> small_numbers_;
  std::size_t steps_ = 0;
};

}  // namespace gavel::foreign
