#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/expander.hpp"
#include "formats/lexer.hpp"
#include "model/model.hpp"
#include "support/deadline.hpp"

namespace gavel {

/// Open brackets and waiting operators in one expression.
inline constexpr std::size_t max_expression_nesting = 20'000;

enum class Expecting : std::uint8_t { number, constant, condition };

/// An index and its present value.
struct Binding {
  std::string_view name;
  NodeId value = no_node;
};

/// An expression, and what it may hold.
struct Phrase {
  std::string_view text;
  Expecting expecting = Expecting::number;
  NodeId tolerance = no_node;  ///< For the `==` of a condition; `no_node` is exact.
  std::vector<Binding> bindings{};
  std::size_t start = 0;  ///< What comes before this is no part of it.
};

/// A name that the model lacks, with any indices worked out.
struct MissingName {
  std::string name;
  Span where;
};

/// Reads one expression into a model's graph. It never recurses, so length and depth cost no stack.
class ExpressionParser {
 public:
  ExpressionParser(Model& model, Expander& expander, Phrase phrase);

  /// Reads to the end, or up to a name that the model lacks, which it returns. Once that name is
  /// defined, a second call carries on. Throws `ExpressionError` and `OutOfTime`.
  [[nodiscard]] std::optional<MissingName> read(const Deadline& deadline = {});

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

  enum class Bracket : std::uint8_t { none, plain, call, index, range, body };

  /// An operator that lacks its right operand, or an open bracket.
  struct Pending {
    Token token;
    int precedence = 0;
    Bracket bracket = Bracket::none;
    Op function = Op::Constant;  ///< Of a call; Add or Mul for a sum or a product.
    std::size_t first_argument = 0;
  };

  /// One index of a sum or a product. Its body is read again for each value.
  struct Loop {
    std::string_view index;
    bool is_outermost = true;  ///< Of those that share its brackets.
    long value = 0;
    long last = 0;
    std::size_t body = 0;
    std::size_t spent = 0;  ///< By the expander, when this round began.
    NodeId total = no_node;
  };

  void read_operand(const Token& token);
  void read_name(const Token& token);
  void look_up(std::string_view name, Span where);
  void read_operator(const Token& token);
  void read_separator(const Token& token);
  void close_index(const Token& token);
  bool open_loop(const Token& token, Op op, bool is_outermost);
  void begin_loop(const Token& comma);
  void begin_round();
  void end_round(const Token& token);
  void skip_body();
  void push(const Pending& pending);
  void push_value(NodeId node, Span where);
  void reduce_above(int precedence);
  void compare(const Token& token, Operand& left, const Operand& right);
  void close_bracket(const Token& token);
  NodeId call(const Pending& pending, std::span<const Operand> arguments);
  void finish();

  Model* model_;
  Expander* expander_;
  Phrase phrase_;
  std::size_t offset_;
  std::optional<MissingName> missing_;
  std::vector<Loop> loops_;
  bool wants_operand_ = true;
  std::size_t open_calls_ = 0;
  NodeId subject_ = no_node;
  std::vector<Operand> operands_;
  std::vector<Pending> pending_;
};

/// Throws `ExpressionError` for a number in the place of a condition, or the reverse.
void require_kind(bool is_condition, bool wanted, Span where);

/// The exact value of a decimal. Throws `ExpressionError`, at `where`, if it is past the limits.
[[nodiscard]] NodeId add_decimal(Graph& graph, std::string_view text, Span where);

/// How a problem file spells a function; empty for an operator.
[[nodiscard]] std::string_view spelling_of(Op op);

/// The reverse; Constant if there is no such function.
[[nodiscard]] Op function_called(std::string_view spelling);

/// The fault for a name that is neither in the model nor among `later_names`.
[[nodiscard]] ExpressionError unknown_name(const MissingName& missing, const Model& model,
                                           std::vector<std::string_view> later_names = {});

}  // namespace gavel
