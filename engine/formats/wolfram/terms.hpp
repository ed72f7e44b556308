#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/foreign/builder.hpp"
#include "formats/wolfram/builtins.hpp"

namespace gavel::wolfram {

using TermId = std::uint32_t;
using TermList = std::vector<TermId>;
inline constexpr TermId no_term = ~TermId{0};

/// Beyond four for each byte of the script.
inline constexpr std::size_t max_steps = 10'000'000;
inline constexpr int max_depth = 2000;

[[nodiscard]] constexpr TermId term_of(Head head) { return static_cast<TermId>(head); }
[[nodiscard]] constexpr Head as_head(TermId term) {
  return term < term_of(Head::other) ? static_cast<Head>(term) : Head::other;
}

enum class Kind : std::uint8_t { symbol, number, string, call, parameter, answer };

/// Where a term was written, or what it was made from.
struct Place {
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

struct Term {
  static constexpr std::uint32_t no_index = (1 << 24) - 1;

  Kind kind : 8 = Kind::symbol;
  std::uint32_t index : 24 = no_index;  ///< A number's value, if it is whole and fits.
  /// A symbol's or a parameter's own number, a number's node, or a call's head.
  std::uint32_t value = 0;
  std::uint32_t count = 0;
  Place place;
  const TermId* arguments = nullptr;
};

/// Every expression of a script. A term never changes, and a name has just one. It counts the steps
/// and the depth of all work on them. Everything here throws `InputError` and `OutOfTime`.
class Terms {
 public:
  /// One level of recursion.
  class Descent {
   public:
    Descent(Terms& terms, Place place) : terms_(&terms) {
      if (++terms.depth_ > max_depth) terms.fail_on_depth(place);
      terms.step(place);
    }
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --terms_->depth_; }

   private:
    Terms* terms_;
  };

  Terms(const Source& source, foreign::Builder& builder);

  TermId symbol(std::string_view name, Place place);
  /// Another symbol of the same name, which nothing else is or uses.
  TermId fresh(TermId symbol);
  TermId atom(Kind kind, std::uint32_t value, Place place);
  TermId number(Rational value, Place place);
  /// A well-formed decimal.
  TermId decimal(std::string_view text, Place place);
  TermId call(TermId head, std::span<const TermId> arguments, Place place);
  TermId call(Head head, std::span<const TermId> arguments, Place place) {
    return call(term_of(head), arguments, place);
  }
  TermId call(Head head, std::initializer_list<TermId> arguments, Place place) {
    return call(term_of(head), arguments, place);
  }

  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] std::size_t symbols() const { return names_.size(); }
  [[nodiscard]] Term operator[](TermId id) const { return terms_[id]; }
  [[nodiscard]] Kind kind(TermId id) const { return terms_[id].kind; }
  [[nodiscard]] Place place(TermId id) const { return terms_[id].place; }
  /// `other` unless it is a call of something built in.
  [[nodiscard]] Head head(TermId id) const {
    return kind(id) == Kind::call ? as_head(terms_[id].value) : Head::other;
  }
  [[nodiscard]] bool is_list(TermId id) const { return head(id) == Head::List; }
  /// They stay where they are as more terms are made.
  [[nodiscard]] std::span<const TermId> arguments(TermId id) const {
    return {terms_[id].arguments, terms_[id].count};
  }
  /// Null unless it is a number.
  [[nodiscard]] const Rational* literal(TermId id) const {
    return kind(id) == Kind::number ? builder_->graph().literal(terms_[id].value) : nullptr;
  }
  [[nodiscard]] std::string_view name(TermId symbol) const { return names_[terms_[symbol].value]; }
  /// What a variable such as `x`, `x[1]` or `Subscript[x, 1]` is called; empty for any other term.
  [[nodiscard]] std::string variable_name(TermId id) const;
  /// A symbol's name, or that of a call's head.
  [[nodiscard]] std::string described(TermId id) const;

  /// Puts each of `values` in the place of the term at the same position in `names`.
  TermId substitute(TermId id, std::span<const TermId> names, std::span<const TermId> values);
  /// Rebuilds `id` with what `replace` gives for a part, if that is not `no_term`.
  TermId rewrite(TermId id, const std::function<TermId(TermId)>& replace);
  [[nodiscard]] bool alike(TermId a, TermId b);

  void step(Place place, std::size_t count = 1) {
    builder_->step();
    steps_left_ -= static_cast<std::ptrdiff_t>(count);
    if (steps_left_ < 0) fail_on_steps(place);
  }
  [[noreturn]] void fail(Place place, std::string_view cause, std::string_view hint) const;
  /// For a call whose arguments are not of a form that the reader takes.
  [[noreturn]] void refuse(TermId call, std::string_view hint) const;

  [[nodiscard]] foreign::Builder& builder() const { return *builder_; }
  [[nodiscard]] const Source& source() const { return *source_; }

 private:
  TermId add(const Term& term);
  TermId rewritten(TermId id, const std::function<TermId(TermId)>& replace);
  [[noreturn]] void fail_on_depth(Place place) const;
  [[noreturn]] void fail_on_steps(Place place) const;

  const Source* source_;
  foreign::Builder* builder_;
  std::vector<Term> terms_;
  std::deque<TermList> blocks_;  // Of arguments. None outgrows its capacity.
  std::deque<std::string> names_;
  tsl::robin_map<std::string_view, TermId> symbols_;
  tsl::robin_map<TermId, TermId> rewritten_;
  std::ptrdiff_t steps_left_;
  int depth_ = 0;
};

/// The operation of a `Head` in `GAVEL_WOLFRAM_UNARY`.
[[nodiscard]] Op unary_op(Head head);
[[nodiscard]] std::string_view name_of(Head head);

}  // namespace gavel::wolfram
