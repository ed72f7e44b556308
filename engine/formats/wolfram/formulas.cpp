#include "formats/wolfram/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "verify/rigorous.hpp"

// NOLINTBEGIN(misc-no-recursion): no deeper than `max_depth`.

namespace gavel::wolfram {

using foreign::Claim;

/// A name that was given two values is no parameter, since it is unclear which one to replace.
void FormulaBuilder::add_parameters(const std::shared_ptr<const Source>& source) {
  tsl::robin_map<TermId, int> assignments;
  for (const NamedConstant& setting : settings_) ++assignments[setting.symbol];
  Model& model = builder_.model();
  for (const auto& [symbol, value, is_structural] : settings_) {
    NodeId& node = parameters_.emplace_back(number(value));
    const std::string name(terms_.name(symbol));
    if (assignments[symbol] > 1 || model.names.contains(name) ||
        std::isnan(constant_value(model.graph, node, {}))) {
      continue;
    }
    const NodeId parameter = model.graph.parameter(node);
    const Span where{terms_.place(value).offset, terms_.place(value).length};
    const Rational* literal = model.graph.literal(node);
    model.names.emplace(name, parameter);
    model.parameters.push_back({name,
                                parameter,
                                literal != nullptr
                                    ? literal->get_str()
                                    : printable(source->text().substr(where.offset, where.length)),
                                {source, where},
                                is_structural});
    if (!is_structural) node = parameter;
  }
}

FormulaBuilder::Arguments FormulaBuilder::expect(TermId term, std::size_t fewest,
                                                 std::size_t most) {
  const Arguments arguments = terms_.arguments(term);
  if (arguments.size() < fewest || arguments.size() > most) {
    terms_.refuse(term, "count its arguments");
  }
  return arguments;
}

NodeId FormulaBuilder::variable(TermId term) const {
  const Model& model = builder_.model();
  const auto found = model.names.find(terms_.variable_name(term));
  return found != model.names.end() && model.graph[found->second].op == Op::Variable ? found->second
                                                                                     : no_node;
}

NodeId FormulaBuilder::number(TermId term) {
  const Term written = terms_[term];
  if (written.kind == Kind::number) return written.value;
  if (written.kind == Kind::parameter) return parameters_[written.value];
  if (built_[term] == no_node) {
    const Terms::Descent descent(terms_, written.place);
    const bool is_formula = is_numeric(terms_.head(term)) || terms_.head(term) == Head::Which;
    built_[term] = is_formula ? call(term) : named_number(term);
  }
  return built_[term];
}

NodeId FormulaBuilder::named_number(TermId term) {
  foreign::Builder& b = builder_;
  switch (as_head(term)) {
    case Head::Pi: return b.graph().leaf(Op::Pi);
    case Head::E: return b.apply(Op::Exp, b.whole(1));
    case Head::Degree: return b.apply(Op::Div, b.graph().leaf(Op::Pi), b.whole(180));
    case Head::GoldenRatio:
      return b.apply(Op::Div, b.apply(Op::Add, b.apply(Op::Sqrt, b.whole(5)), b.whole(1)),
                     b.whole(2));
    default: break;
  }
  const NodeId node = variable(term);
  if (node == no_node) fail_on_unknown(term, "a number");
  return node;
}

NodeId FormulaBuilder::series(TermId term, Op op) {
  const Arguments arguments = expect(term, 1, SIZE_MAX);
  NodeId result = number(arguments[0]);
  for (const TermId argument : arguments.subspan(1)) {
    const bool subtracts = op == Op::Add && terms_.head(argument) == Head::Minus;
    result = builder_.apply(subtracts ? Op::Sub : op, result,
                            number(subtracts ? expect(argument, 1, 1)[0] : argument));
  }
  return result;
}

NodeId FormulaBuilder::call(TermId term) {
  const Head head = terms_.head(term);
  switch (head) {
    case Head::Plus: return series(term, Op::Add);
    case Head::Times: return series(term, Op::Mul);
    case Head::Min: return series(term, Op::Min);
    case Head::Max: return series(term, Op::Max);
    case Head::Which: return cases(term);
    case Head::Boole:
      return builder_.claims().choose(truth(expect(term, 1, 1)[0]), builder_.whole(1),
                                      builder_.whole(0));
    default: break;
  }
  const bool may_have_two = head == Head::Log || head == Head::ArcTan || head == Head::Clip;
  if (among(head, Head::Subtract, Head::Quotient) ||
      (may_have_two && terms_.arguments(term).size() > 1)) {
    return of_two(term);
  }
  return of_one(head, number(expect(term, 1, 1)[0]));
}

NodeId FormulaBuilder::of_one(Head head, NodeId x) {
  foreign::Builder& b = builder_;
  if (head <= Head::Minus) return b.apply(unary_op(head), x);
  foreign::Claims& claims = b.claims();
  const NodeId zero = b.whole(0);
  const NodeId one = b.whole(1);
  const NodeId half = b.graph().constant(0.5);
  const auto inverse = [&](NodeId a) { return b.apply(Op::Div, one, a); };
  const auto at_zero = [&](NodeId there, NodeId elsewhere) {
    return claims.choose(claims.compare(Op::Equal, x, zero), there, elsewhere);
  };
  switch (head) {
    case Head::Log: return b.apply(Op::Log, x);
    case Head::ArcTan: return b.apply(Op::Atan, x);
    case Head::ArcCot: {
      const NodeId right_angle = b.apply(Op::Mul, half, b.graph().leaf(Op::Pi));
      return at_zero(right_angle, b.apply(Op::Atan, inverse(x)));
    }
    case Head::ArcSec: return b.apply(Op::Acos, inverse(x));
    case Head::ArcCsc: return b.apply(Op::Asin, inverse(x));
    case Head::Coth: return inverse(b.apply(Op::Tanh, x));
    case Head::Sech: return inverse(b.apply(Op::Cosh, x));
    case Head::Csch: return inverse(b.apply(Op::Sinh, x));
    case Head::Sinc: return at_zero(one, b.apply(Op::Div, b.apply(Op::Sin, x), x));
    case Head::Erfc: return b.apply(Op::Sub, one, b.apply(Op::Erf, x));
    case Head::UnitStep: return claims.choose(claims.compare(Op::Less, x, zero), zero, one);
    case Head::Ramp: return b.apply(Op::Max, x, zero);
    case Head::Clip: return b.apply(Op::Min, b.apply(Op::Max, x, b.whole(-1)), one);
    default: {  // Round, which takes a tie to the even side.
      const NodeId up = b.apply(Op::Floor, b.apply(Op::Add, x, half));
      const Claim is_odd_tie = claims.compare(Op::Equal, b.apply(Op::Mod, x, b.whole(2)), half);
      return b.apply(Op::Sub, up, claims.choose(is_odd_tie, one, zero));
    }
  }
}

NodeId FormulaBuilder::of_two(TermId term) {
  foreign::Builder& b = builder_;
  const Arguments arguments = expect(term, 2, 2);
  const Head head = terms_.head(term);
  if (head == Head::Power && arguments[0] == term_of(Head::E)) {
    return b.apply(Op::Exp, number(arguments[1]));
  }
  const NodeId first = number(arguments[0]);
  if (head == Head::Clip) {
    if (!terms_.is_list(arguments[1])) terms_.refuse(term, "write it like Clip[x, {0, 1}]");
    const Arguments ends = expect(arguments[1], 2, 2);
    const NodeId raised = b.apply(Op::Max, first, number(ends[0]));
    return b.apply(Op::Min, raised, number(ends[1]));
  }
  const NodeId second = number(arguments[1]);
  switch (head) {
    case Head::Subtract: return b.apply(Op::Sub, first, second);
    case Head::Divide: return b.apply(Op::Div, first, second);
    case Head::Mod: return b.apply(Op::Mod, first, second);
    case Head::Quotient: return b.apply(Op::Floor, b.apply(Op::Div, first, second));
    case Head::ArcTan: return b.apply(Op::Atan2, second, first);
    case Head::Log: {
      const NodeId scale = b.apply(Op::Log, first);
      return b.apply(Op::Div, b.apply(Op::Log, second), scale);
    }
    default: {
      const Rational* exponent = b.graph().literal(second);
      return exponent != nullptr && *exponent == 0.5 ? b.apply(Op::Sqrt, first)
                                                     : b.apply(Op::Pow, first, second);
    }
  }
}

NodeId FormulaBuilder::cases(TermId term) {
  const Arguments parts = terms_.arguments(term);
  if (parts.back() == term_of(Head::Null)) {
    terms_.fail(terms_.place(term), "this has no value where its conditions fail", "give it one");
  }
  NodeId result = number(parts.back());
  for (std::size_t k = parts.size() - 2; k > 0; k -= 2) {
    const NodeId value = number(parts[k - 1]);
    result = builder_.claims().choose(truth(parts[k - 2]), value, result);
  }
  return result;
}

void FormulaBuilder::fail_on_unknown(TermId term, std::string_view wanted) const {
  const Place place = terms_.place(term);
  const std::string name = terms_.variable_name(term);
  const bool is_symbol = terms_.kind(term) == Kind::symbol;
  const std::string word = terms_.described(term);
  if (variable(term) != no_node || terms_.literal(term) != nullptr ||
      is_numeric(terms_.head(term)) || terms_.is_list(term) ||
      among(terms_.head(term), Head::Less, Head::Element) ||
      among(terms_.head(term), Head::And, Head::Or) || word == "this") {
    terms_.fail(place, fmt::format("expected {} here", wanted),
                terms_.is_list(term) ? "it is a list; Thread compares each of its parts"
                                     : "write == to compare, and Boole to count a truth");
  }
  std::vector<std::string_view> names;
  for (TermId id = 0; !is_symbol && id < term_of(Head::other); ++id) {
    names.push_back(terms_.name(id));
  }
  for (const auto& entry : builder_.model().names) names.push_back(entry.first);
  const bool may_be_variable =
      !name.empty() && (is_symbol || word.size() < 3 || terms_.head(term) == Head::Subscript);
  const bool is_known = as_head(is_symbol ? term : terms_[term].value) != Head::other;
  std::string hint =
      is_known && !may_be_variable ? "" : suggestion(may_be_variable ? name : word, names);
  if (is_symbol && !is_known && hint.empty()) {
    for (TermId id = 0; id <= term_of(Head::Clip) && name.size() > 2; ++id) {
      names.push_back(terms_.name(id));
    }
    names.emplace_back("Pi");
    hint = suggestion(name, names);
  }
  if (may_be_variable) {
    terms_.fail(place, fmt::format("'{}' is not a variable, and has no value", printable(name)),
                hint.empty() ? "list it among the variables, or assign it first" : hint);
  }
  terms_.fail(
      place,
      fmt::format("'{}' is not supported{}", word,
                  is_known ? " here" : ", and the script does not define it for these arguments"),
      hint.empty() ? "write it with real numbers and elementary functions" : hint);
}

}  // namespace gavel::wolfram

// NOLINTEND(misc-no-recursion)
