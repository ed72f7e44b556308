#include "model/graph.hpp"

#include <algorithm>
#include <utility>

namespace gavel {
namespace {

std::size_t hash_of(const Rational& value) {
  std::size_t hash = value < 0 ? 1 : 0;
  for (const mpz_srcptr part : {value.get_num_mpz_t(), value.get_den_mpz_t()}) {
    for (const mp_limb_t limb : std::span(mpz_limbs_read(part), mpz_size(part))) {
      hash = mix_hash(hash, limb);
    }
  }
  return hash;
}

}  // namespace

std::size_t Graph::NodeHash::operator()(const Node& node) const {
  auto hash = mix_hash(0, static_cast<std::size_t>(node.op));
  for (const NodeId arg : node.args) hash = mix_hash(hash, arg);
  return hash;
}

NodeId Graph::append(const Node& node) {
  nodes_.push_back(node);
  first_user_.push_back(no_node);
  return static_cast<NodeId>(nodes_.size() - 1);
}

NodeId Graph::intern(const Node& node) {
  const auto [entry, added] = others_.try_emplace(node, static_cast<NodeId>(nodes_.size()));
  return added ? append(node) : entry->second;
}

void Graph::reserve_for(std::size_t characters) {
  nodes_.reserve(characters / 4);
  first_user_.reserve(characters / 4);
}

NodeId Graph::constant(Rational&& value) {
  for (auto hash = static_cast<std::uint32_t>(hash_of(value));; ++hash) {
    const auto [entry, added] = constants_by_hash_.try_emplace(hash, nodes_.size());
    if (added) break;
    if (*literal(entry->second) == value) return entry->second;
  }
  literals_.emplace_back().swap(value);
  return append({.op = Op::Constant, .args = {static_cast<NodeId>(literals_.size() - 1)}});
}

NodeId Graph::leaf(Op op, std::size_t index) {
  return intern({.op = op, .varies = op == Op::Variable, .args = {static_cast<NodeId>(index)}});
}

NodeId Graph::apply(Op op, NodeId a, NodeId b, NodeId c) {
  Node node{.op = op, .args = {a, b, c}};
  node.varies = std::ranges::any_of(node.operands(), [&](NodeId id) { return nodes_[id].varies; });
  const NodeId newest = std::max({a, b, c});
  const NodeId user = first_user_[newest];
  if (user != no_node) return nodes_[user] == node ? user : intern(node);
  first_user_[newest] = static_cast<NodeId>(nodes_.size());
  return append(node);
}

NodeId Graph::copy(const Graph& from, NodeId root, tsl::robin_map<NodeId, NodeId>& images) {
  const auto is_copied = [&](NodeId id) { return images.contains(id); };
  for (std::vector<NodeId> path{root}; !is_copied(root);) {
    const NodeId id = path.back();
    Node node = from[id];
    const std::span operands = std::span(node.args).first(arity(node.op));
    if (const auto next = std::ranges::find_if_not(operands, is_copied); next != operands.end()) {
      path.push_back(*next);
      continue;
    }
    for (NodeId& operand : operands) operand = images.at(operand);
    const auto [a, b, c] = node.args;
    if (node.op == Op::Constant) {
      images[id] = constant(*from.literal(id));
    } else if (node.op == Op::Parameter) {
      images[id] = a;
    } else {
      images[id] = operands.empty() ? leaf(node.op, a) : apply(node.op, a, b, c);
    }
    path.pop_back();
  }
  return images.at(root);
}

NodeId Graph::parameter(NodeId value) { return append({.op = Op::Parameter, .args = {value}}); }

std::vector<NodeId> Graph::schedule(std::span<const NodeId> roots) const {
  std::vector<NodeId> order;
  std::vector<bool> seen(nodes_.size());
  std::vector<std::pair<NodeId, unsigned>> path;  // A node, and how many operands are done.
  const auto enter = [&](NodeId id) {
    if (!seen[id]) path.emplace_back(id, 0);
    seen[id] = true;
  };
  for (const NodeId root : roots) {
    enter(root);
    while (!path.empty()) {
      auto& [id, done] = path.back();
      if (done < arity(nodes_[id].op)) {
        enter(nodes_[id].args[done++]);
      } else {
        order.push_back(id);
        path.pop_back();
      }
    }
  }
  return order;
}

std::vector<std::uint32_t> Graph::count_uses(std::span<const NodeId> order,
                                             std::span<const NodeId> roots) const {
  std::vector<std::uint32_t> uses(nodes_.size());
  for (const NodeId root : roots) ++uses[root];
  for (const NodeId id : order) {
    for (const NodeId operand : nodes_[id].operands()) ++uses[operand];
  }
  return uses;
}

}  // namespace gavel
