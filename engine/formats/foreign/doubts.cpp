#include "formats/foreign/doubts.hpp"

#include <algorithm>

namespace gavel::foreign {
namespace {

/// What is plain of a value, wherever it is defined.
enum class Sign : std::uint8_t { any, not_negative, positive };

constexpr unsigned complex = 1;
constexpr unsigned infinite = 2;

/// Conditions, with `no_node` for one that never holds. Wherever the value is undefined for us, one
/// of the two holds.
struct Hazard {
  NodeId unreal = no_node;  ///< Short of a doubt, the source's value is complex or infinite.
  NodeId doubt = no_node;
  unsigned kinds = 0;  ///< Of unreal value that it may take.
  Sign sign = Sign::any;
};

class Doubter {
 public:
  Doubter(Model& model, Outside outside)
      : model_(model),
        graph_(model.graph),
        outside_(outside),
        zero_(graph_.constant(0)),
        one_(graph_.constant(1)),
        always_(graph_.apply(Op::LessEqual, zero_, zero_)),
        hazards_(graph_.size()) {}

  /// Operands come first.
  void visit(NodeId id) {
    const Node node = graph_[id];
    Hazard hazard;
    if (node.op > Op::Parameter) {
      const auto is_plain = [&](NodeId operand) { return trouble_free(hazards_[operand]); };
      if (!std::ranges::all_of(node.operands(), is_plain)) hazard = inherited(node);
      add_own(node, hazard);
    }
    hazard.sign = sign_of(id, node);
    hazards_[id] = hazard;
  }

  NodeId with_doubt_of(NodeId id, NodeId known) { return either(known, hazards_[id].doubt); }

 private:
  static bool trouble_free(const Hazard& hazard) {
    return hazard.unreal == no_node && hazard.doubt == no_node;
  }

  NodeId either(NodeId a, NodeId b) {
    if (a == no_node || b == always_) return b;
    return b == no_node || a == b || a == always_ ? a : graph_.apply(Op::Or, a, b);
  }

  NodeId both(NodeId a, NodeId b) {
    if (a == no_node || b == always_) return a;
    return b == no_node || a == b || a == always_ ? b : graph_.apply(Op::And, a, b);
  }

  /// `a < b` or `a <= b`.
  NodeId below(Op op, NodeId a, NodeId b) {
    const Rational* left = graph_.literal(a);
    const Rational* right = graph_.literal(b);
    if (left == nullptr || right == nullptr) return graph_.apply(op, a, b);
    return *left < *right || (op == Op::LessEqual && *left == *right) ? always_ : no_node;
  }

  NodeId size_of(NodeId a) {
    const Rational* literal = graph_.literal(a);
    return literal == nullptr ? graph_.apply(Op::Abs, a) : graph_.constant(abs(*literal));
  }

  NodeId is_negative(NodeId a) {
    return hazards_[a].sign == Sign::any ? below(Op::Less, a, zero_) : no_node;
  }
  NodeId is_not_positive(NodeId a) {
    return hazards_[a].sign == Sign::positive ? no_node : below(Op::LessEqual, a, zero_);
  }
  NodeId is_zero(NodeId a) {
    if (const Rational* literal = graph_.literal(a)) return *literal == 0 ? always_ : no_node;
    return hazards_[a].sign == Sign::any ? below(Op::LessEqual, size_of(a), zero_)
                                         : is_not_positive(a);
  }
  /// Where `factor` may hide that another value is unreal.
  NodeId annuls(NodeId factor, NodeId unreal) {
    return unreal == no_node ? no_node : both(unreal, is_zero(factor));
  }

  Hazard inherited(const Node& node) {
    const auto [left, right, third] = node.args;
    const Hazard a = hazards_[left];
    const Hazard b = arity(node.op) == 1 ? Hazard{} : hazards_[right];
    if (node.op == Op::If) return of_branches(left, b, hazards_[third]);
    Hazard result{either(a.unreal, b.unreal), either(a.doubt, b.doubt), a.kinds | b.kinds};
    const auto doubt = [&](NodeId where) { result.doubt = either(result.doubt, where); };
    switch (node.op) {
      case Op::Neg:
      case Op::Sqrt:
      case Op::Log:
      case Op::Log2:
      case Op::Log10:
      case Op::And:
      case Op::Or: break;
      case Op::Div: doubt(b.kinds == complex ? annuls(left, b.unreal) : b.unreal); [[fallthrough]];
      case Op::Add:
      case Op::Sub:
      case Op::Less:
      case Op::LessEqual:
      case Op::Equal:
      case Op::Near: doubt(both(a.unreal, b.unreal)); break;
      case Op::Mul:
        doubt(both(a.unreal, b.unreal));
        doubt(annuls(left, b.unreal));
        doubt(annuls(right, a.unreal));
        break;
      case Op::Pow:  // A positive power of a pole is a pole.
        if (a.kinds == infinite && sign_of_literal(right) == Sign::positive) break;
        [[fallthrough]];
      default: return {no_node, either(result.doubt, result.unreal)};
    }
    return result;
  }

  Hazard of_branches(NodeId condition, const Hazard& yes, const Hazard& no) {
    const NodeId taken = graph_.apply(Op::If, condition, one_, zero_);
    const auto by_branch = [&](NodeId if_taken, NodeId if_not) {
      const NodeId first = both(graph_.apply(Op::Less, zero_, taken), if_taken);
      return either(first, both(graph_.apply(Op::Less, taken, one_), if_not));
    };
    const NodeId unreal = by_branch(yes.unreal, no.unreal);
    const NodeId undecided = either(hazards_[condition].unreal, hazards_[condition].doubt);
    return {unreal, either(undecided, by_branch(yes.doubt, no.doubt)), yes.kinds | no.kinds};
  }

  /// Where the operation is itself undefined, and what its value then is.
  std::pair<NodeId, unsigned> outside_domain(const Node& node) {
    const auto [a, b, unused] = node.args;
    const auto vanishes = [&, a = a](Op wave) {
      return below(Op::LessEqual, size_of(graph_.apply(wave, a)), zero_);
    };
    switch (node.op) {
      case Op::Div:
      case Op::Mod: return {is_zero(b), infinite};
      case Op::Tan:
      case Op::Sec: return {vanishes(Op::Cos), infinite};
      case Op::Cot:
      case Op::Csc: return {vanishes(Op::Sin), infinite};
      case Op::Sqrt: return {is_negative(a), complex};
      case Op::Log:
      case Op::Log2:
      case Op::Log10: return {is_not_positive(a), complex | infinite};
      case Op::Asin:
      case Op::Acos: return {below(Op::Less, one_, size_of(a)), complex};
      case Op::Acosh: return {below(Op::Less, a, one_), complex};
      case Op::Atanh: return {below(Op::LessEqual, one_, size_of(a)), complex | infinite};
      case Op::Pow: {
        const Rational* exponent = graph_.literal(b);
        if (exponent == nullptr) return {is_not_positive(a), complex | infinite};
        if (is_integer(*exponent)) return {*exponent < 0 ? is_zero(a) : no_node, infinite};
        if (*exponent < 0) return {is_not_positive(a), complex | infinite};
        return {is_negative(a), complex};
      }
      default: return {no_node, 0};
    }
  }

  void add_own(const Node& node, Hazard& hazard) {
    const auto [where, kinds] = outside_domain(node);
    if (where == no_node) return;
    if (outside_ == Outside::unspecified) {
      hazard.doubt = either(hazard.doubt, where);
      return;
    }
    hazard.unreal = either(hazard.unreal, where);
    hazard.kinds |= kinds;
    if (node.op == Op::Div) hazard.doubt = either(hazard.doubt, annuls(node.args[0], where));
  }

  [[nodiscard]] Sign sign_of_literal(NodeId id) const {
    const Rational* literal = id == no_node ? nullptr : graph_.literal(id);
    if (literal == nullptr || *literal < 0) return Sign::any;
    return *literal > 0 ? Sign::positive : Sign::not_negative;
  }

  [[nodiscard]] Sign sign_of(NodeId id, const Node& node) const {
    const auto of = [&](std::size_t k) { return hazards_[node.args[k]].sign; };
    switch (node.op) {
      case Op::Constant: return sign_of_literal(id);
      case Op::Variable: return sign_of_literal(model_.variables[node.index()].lower);
      case Op::Pi:
      case Op::Exp:
      case Op::Cosh: return Sign::positive;
      case Op::Abs:
      case Op::Sqrt: return std::max(of(0), Sign::not_negative);
      case Op::Add: return std::min(of(0), of(1)) == Sign::any ? Sign::any : std::max(of(0), of(1));
      case Op::Mul:
      case Op::Div:
        return std::max(std::min(of(0), of(1)),
                        node.args[0] == node.args[1] ? Sign::not_negative : Sign::any);
      case Op::Pow: {
        const Rational* exponent = graph_.literal(node.args[1]);
        const bool hides_sign = exponent != nullptr &&
                                (!is_integer(*exponent) || mpz_even_p(exponent->get_num_mpz_t()));
        return std::max(of(0), hides_sign ? Sign::not_negative : Sign::any);
      }
      default: return Sign::any;
    }
  }

  const Model& model_;
  Graph& graph_;
  Outside outside_;
  NodeId zero_;
  NodeId one_;
  NodeId always_;
  std::vector<Hazard> hazards_;
};

}  // namespace

void add_doubts(Model& model, Outside outside, const Deadline& deadline) {
  if (outside == Outside::error) return;
  std::vector<NodeId> roots{model.cost};
  for (const Constraint& constraint : model.constraints) roots.push_back(constraint.condition);
  Doubter doubter(model, outside);
  std::size_t steps = 0;
  for (const NodeId id : model.graph.schedule(roots)) {
    deadline.poll(steps++);
    doubter.visit(id);
  }
  model.objective_doubt = doubter.with_doubt_of(model.cost, model.objective_doubt);
  for (Constraint& constraint : model.constraints) {
    constraint.doubt = doubter.with_doubt_of(constraint.condition, constraint.doubt);
  }
}

}  // namespace gavel::foreign
