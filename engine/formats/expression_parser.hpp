#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/lexer.hpp"
#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Open brackets and waiting operators in one expression.
inline constexpr std::size_t max_expression_nesting = 20'000;

enum class Expecting : std::uint8_t { number, constant, condition };

/// Reads one expression into a model's graph. It never recurses, so length and depth cost no stack.
class ExpressionParser {
 public:
  /// `tolerance` is for the `==` of a condition.
  ExpressionParser(Model& model, std::string_view text, Expecting expecting,
                   NodeId tolerance = no_node);

  /// Reads to the end, or up to a name that the model lacks, which it returns. Once that name is
  /// defined, a second call carries on. Throws `ExpressionError` and `OutOfTime`.
  [[nodiscard]] std::optional<Token> read(const Deadline& deadline = {});

  [[nodiscard]] NodeId result() const { return operands_.back().node; }
  /// In a condition, the first side of a comparison that depends on a variable.
  [[nodiscard]] NodeId subject() const { return subject_; }

 private:
  struct Operand {
    NodeId node = no_node;
    Span where;
    bool is_condition = false;
    NodeId chain_end = no_node;  ///< The right side of a comparison that another may continue.
  };

  /// An operator that lacks its right operand, an open bracket, or a call, which is a `name`.
  struct Pending {
    Token token;
    int precedence = 0;
    Op function = Op::Constant;
    std::size_t first_argument = 0;
  };

  bool read_operand(const Token& token);
  bool read_name(const Token& token);
  void read_operator(const Token& token);
  void push(const Pending& pending);
  void push_value(NodeId node, const Token& token);
  void reduce_above(int precedence);
  void compare(const Token& token, Operand& left, const Operand& right);
  void close_bracket(const Token& token);
  NodeId call(const Pending& pending, std::span<const Operand> arguments);
  void finish();

  Model* model_;
  std::string_view text_;
  Expecting expecting_;
  NodeId tolerance_;
  std::size_t offset_ = 0;
  bool wants_operand_ = true;
  std::size_t open_calls_ = 0;
  NodeId subject_ = no_node;
  std::vector<Operand> operands_;
  std::vector<Pending> pending_;
};

/// The exact value of a decimal. Throws `ExpressionError`, at `where`, if it is past the limits.
[[nodiscard]] Rational read_decimal(std::string_view text, Span where);

/// The fault for a name that is neither in the model nor among `later_names`.
[[nodiscard]] ExpressionError unknown_name(const Token& token, const Model& model,
                                           std::vector<std::string_view> later_names = {});

}  // namespace gavel
