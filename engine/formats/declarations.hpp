#pragma once

#include <deque>
#include <memory>
#include <string>

#include "formats/family.hpp"
#include "formats/json_document.hpp"

namespace gavel {

/// The names of a problem file, and the reading of expressions that use them. Parameters and
/// definitions may use one another in any order, so each is read when it is first needed.
/// Everything here throws `InputError` and `OutOfTime`.
class Declarations {
 public:
  Declarations(Model& model, std::shared_ptr<const Source> source, const JsonDocument& document,
               const Structure& structure, const Deadline& deadline);

  /// The members of the family that `member`'s key declares, whose names have to be new.
  [[nodiscard]] std::vector<Family::Member> members_of_key(const JsonValue& member,
                                                           std::size_t most);
  /// The members of a family of constraints, each of which is a copy of `item`.
  [[nodiscard]] std::vector<Family::Member> members_of_ranges(const std::string& stem,
                                                              const JsonValue& ranges,
                                                              const JsonValue& item);

  void declare_formulas(const JsonValue& formulas, bool are_parameters);
  void define_formulas();
  /// Call it last, once it is known which parameters are structural.
  void list_parameters();

  /// `value`'s own text is read, unless the phrase has some. `context` is for messages.
  ExpressionParser parse(const JsonValue& value, std::string context, Phrase phrase);

  [[nodiscard]] Expander& expander() { return expander_; }

 private:
  struct Formula {
    std::string name;
    const JsonValue* declaration = nullptr;
    const JsonValue* value = nullptr;
    std::vector<Binding> bindings;
    bool is_parameter = false;
    bool being_read = false;
  };

  /// An expression that is being read, or that waits for a formula that it uses.
  struct Reading {
    const JsonValue* value;
    std::string context;
    ExpressionParser parser;
    Formula* formula = nullptr;
  };

  std::vector<Family::Member> members_of(const std::function<Family()>& family,
                                         const JsonValue& text, std::size_t characters_each,
                                         std::size_t most);
  void require_new(const std::string& name, const JsonValue& declaration) const;
  void declare(Formula formula, std::vector<long>& indices);
  Reading begin(const JsonValue& value, std::string context, Phrase phrase);
  Reading begin(Formula& formula);
  Formula* advance(Reading& reading);
  ExpressionParser finish(Reading first);
  void record(const Formula& formula, NodeId node);
  [[noreturn]] void fail_on_cycle(std::span<const Reading> stack, const Formula& start) const;

  Model* model_;
  std::shared_ptr<const Source> source_;
  const JsonDocument* document_;
  const Structure* structure_;
  const Deadline* deadline_;
  Expander expander_;
  std::size_t readings_ = 0;
  std::deque<Formula> formulas_;
  tsl::robin_map<std::string_view, Formula*> formulas_by_name_;
};

/// `what "name"`, for messages.
[[nodiscard]] std::string context_of(std::string_view what, std::string_view name);

}  // namespace gavel
