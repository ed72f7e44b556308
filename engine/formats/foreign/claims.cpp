#include "formats/foreign/claims.hpp"

#include "model/model.hpp"

namespace gavel::foreign {
namespace {

std::uint32_t word(Claim claim) { return static_cast<std::uint32_t>(claim); }

}  // namespace

Claim Claims::add(const Entry& entry) {
  entries_.push_back(entry);
  return static_cast<Claim>(entries_.size() - 1);
}

Claim Claims::compare(Op op, NodeId a, NodeId b) {
  return add({Kind::comparison, op, false, a, b});
}

Claim Claims::compare_swapped(Op op, NodeId a, NodeId b) {
  return add({Kind::comparison, op, true, b, a});
}

Claim Claims::both(Claim a, Claim b) {
  if (a == Claim::never || b == Claim::always) return a;
  if (b == Claim::never || a == Claim::always) return b;
  return add({.kind = Kind::both, .a = word(a), .b = word(b)});
}

Claim Claims::either(Claim a, Claim b) {
  if (a == Claim::always || b == Claim::never) return a;
  if (b == Claim::always || a == Claim::never) return b;
  return add({.kind = Kind::either, .a = word(a), .b = word(b)});
}

Claim Claims::negation(Claim a) {
  if (a <= Claim::always) return a == Claim::never ? Claim::always : Claim::never;
  return add({.kind = Kind::negation, .a = word(a)});
}

Claim Claims::exactly(Claim a) {
  return a <= Claim::always ? a : add({.kind = Kind::exactly, .a = word(a)});
}

Claim Claims::choice(Claim condition, Claim yes, Claim no) {
  const Claim taken = both(exactly(condition), yes);
  return either(taken, both(negation(condition), no));
}

void Claims::place(Claim claim, Span where) {
  Span& known = entries_[number(claim)].where;
  if (claim > Claim::always && known.length == 0) known = where;
}

Sense Claims::bare(Sense sense) const {
  for (const Entry* entry = &(*this)[sense.claim]; entry->kind >= Kind::negation;
       entry = &(*this)[sense.claim]) {
    sense = {Claim{entry->a}, sense.is_negated != (entry->kind == Kind::negation), true};
  }
  return sense;
}

bool Claims::is_conjunction(Sense sense) const {
  return (*this)[sense.claim].kind == (sense.is_negated ? Kind::either : Kind::both);
}

std::array<Sense, 2> Claims::sides(Sense sense) const {
  const Entry& entry = (*this)[sense.claim];
  return {Sense{Claim{entry.a}, sense.is_negated, sense.is_exact},
          Sense{Claim{entry.b}, sense.is_negated, sense.is_exact}};
}

Node Claims::comparison(Sense sense) const {
  const Entry& entry = (*this)[sense.claim];
  if (!sense.is_negated) return {.op = entry.op, .args = {entry.a, entry.b}};
  if (entry.op == Op::Equal || entry.op == Op::NotEqual) {
    return {.op = entry.op == Op::Equal ? Op::NotEqual : Op::Equal, .args = {entry.a, entry.b}};
  }
  return {.op = entry.op == Op::Less ? Op::LessEqual : Op::Less, .args = {entry.b, entry.a}};
}

NodeId Claims::choose(Claim claim, NodeId yes, NodeId no) {
  if (claim <= Claim::always) return claim == Claim::always ? yes : no;
  return graph_->apply(Op::If, translate({claim, false, true}, true), yes, no);
}

NodeId Claims::translate_leaf(Sense sense, bool for_branch) {
  if (sense.claim <= Claim::always) {
    const NodeId zero = graph_->constant(0);
    return graph_->apply(
        (sense.claim == Claim::always) != sense.is_negated ? Op::LessEqual : Op::Less, zero, zero);
  }
  const Node node = comparison(sense);
  if (node.op != Op::Equal || for_branch) return graph_->apply(node.op, node.args[0], node.args[1]);
  if (tolerance_ == no_node) tolerance_ = graph_->constant(default_tolerance());
  return graph_->apply(Op::Near, node.args[0], node.args[1],
                       sense.is_exact ? graph_->constant(0) : tolerance_);
}

NodeId Claims::join(bool is_conjunction, bool for_branch, NodeId a, NodeId b) {
  if (!is_conjunction || !for_branch) return graph_->apply(is_conjunction ? Op::And : Op::Or, a, b);
  // Elsewhere the first part of a conjunction guards the second, as it does not in a problem file.
  const NodeId zero = graph_->constant(0);
  const NodeId second = graph_->apply(Op::If, b, graph_->constant(1), zero);
  return graph_->apply(Op::Less, zero, graph_->apply(Op::If, a, second, zero));
}

/// Claims may be too deep to recurse into, and may share parts.
NodeId Claims::translate(Sense sense, bool for_branch) {
  const auto key = [&](Sense each) {
    return number(each.claim) * 8 + (each.is_negated ? 4 : 0) + (each.is_exact ? 2 : 0) +
           (for_branch ? 1 : 0);
  };
  const auto known = [&](Sense each) {
    if ((*this)[each.claim].kind < Kind::both) return translate_leaf(each, for_branch);
    const auto found = translations_.find(key(each));
    return found == translations_.end() ? no_node : found->second;
  };
  sense = bare(sense);
  if (const NodeId node = known(sense); node != no_node) return node;
  for (std::vector<Sense> path{sense}; !path.empty();) {
    const Sense top = path.back();
    const auto [left, right] = sides(top);
    const NodeId a = known(bare(left));
    const NodeId b = a == no_node ? no_node : known(bare(right));
    if (b == no_node) {
      path.push_back(bare(a == no_node ? left : right));
    } else {
      translations_[key(top)] = join(is_conjunction(top), for_branch, a, b);
      path.pop_back();
    }
  }
  return known(sense);
}

}  // namespace gavel::foreign
