#pragma once

#include <string>
#include <string_view>

#include "formats/expression_parser.hpp"
#include "gavel/problem.hpp"

namespace gavel {

/// Adds to a model what a program gives it. A call that throws `InputError` changes no meaning.
class Editor {
 public:
  explicit Editor(Model& model) : model_(&model) {}

  void add_variable(const std::string& name, const Expr& lower, const Expr& upper, bool integer);
  void add_parameter(const std::string& name, const Expr& value);
  void set_objective(const Expr& objective, bool maximize);
  void require(const Condition& condition, const ConstraintOptions& options);
  void require(std::string_view text, const ConstraintOptions& options);

 private:
  void check_new(const std::string& name) const;
  [[nodiscard]] Constraint constraint_of(std::string_view text,
                                         const ConstraintOptions& options) const;
  NodeId tolerance_of(const ConstraintOptions& options);
  ExpressionParser parse(Phrase phrase);
  NodeId leaf_of(const ExprNode& term);
  NodeId node_of(const std::shared_ptr<const ExprNode>& root);
  NodeId constant_of(const Expr& value, const Origin& origin);

  Model* model_;
};

}  // namespace gavel
