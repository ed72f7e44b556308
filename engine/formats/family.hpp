#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formats/expression_parser.hpp"

namespace gavel {

/// The members that a key such as "x[i in 1..n, 2]" declares, or the text of a "for" counts out.
/// Everything here throws `ExpressionError`.
class Family {
 public:
  struct Member {
    std::string name;
    std::vector<Binding> bindings;
  };
  /// Reads a constant expression into the graph.
  using ReadConstant = std::function<NodeId(Phrase)>;

  /// A key with no indices has one member.
  [[nodiscard]] static Family of_key(std::string_view key);
  [[nodiscard]] static Family of_ranges(std::string stem, std::string_view ranges);

  /// Each costs `characters_each` of the expander's allowance.
  [[nodiscard]] std::vector<Member> members(Graph& graph, Expander& expander,
                                            const ReadConstant& read, std::size_t characters_each,
                                            std::size_t most) const;

 private:
  /// A fixed index has no name, and the same two ends.
  struct Range {
    std::string_view index;
    Span first;
    Span last;
  };

  Family(std::string stem, std::string_view text) : stem_(std::move(stem)), text_(text) {}
  void read_ranges(std::size_t offset, TokenKind closing);

  std::string stem_;
  std::string_view text_;
  std::vector<Range> ranges_;
};

}  // namespace gavel
