#include "proof/lowering.hpp"

namespace gavel {
namespace {

NodeId lowered(Graph& graph, Op op, NodeId a, NodeId b, NodeId c) {
  const NodeId one = graph.constant(1);
  const auto times = [&](NodeId x, NodeId y) { return graph.apply(Op::Mul, x, y); };
  const auto over = [&](NodeId x, NodeId y) {
    const NodeId inverse = graph.apply(Op::Div, one, y);
    return x == one ? inverse : times(x, inverse);
  };
  switch (op) {
    case Op::Div: return over(a, b);
    case Op::Tan:
    case Op::Cot: {
      const NodeId sine = graph.apply(Op::Sin, a);
      const NodeId cosine = graph.apply(Op::Cos, a);
      return op == Op::Tan ? over(sine, cosine) : over(cosine, sine);
    }
    case Op::Sec: return over(one, graph.apply(Op::Cos, a));
    case Op::Csc: return over(one, graph.apply(Op::Sin, a));
    case Op::Mod: return graph.apply(Op::Sub, a, times(b, graph.apply(Op::Floor, over(a, b))));
    case Op::Hypot: {
      const NodeId first = times(a, a);
      return graph.apply(Op::Sqrt, graph.apply(Op::Add, first, times(b, b)));
    }
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
    case Op::NotEqual: {
      const NodeId difference = graph.apply(Op::Sub, a, b);
      return graph.apply(op, difference, graph.constant(0));
    }
    default: return graph.apply(op, a, b, c);
  }
}

}  // namespace

std::vector<NodeId> lower_for_proof(Graph& graph, std::vector<NodeId> roots,
                                    const Deadline& deadline) {
  std::vector<NodeId> images(graph.size());
  std::size_t steps = 0;
  for (const NodeId id : graph.schedule(roots)) {
    deadline.poll(steps++);
    const Node node = graph[id];
    const auto arg = [&](std::size_t k) { return k < arity(node.op) ? images[node.args[k]] : 0; };
    images[id] = arity(node.op) == 0 ? id : lowered(graph, node.op, arg(0), arg(1), arg(2));
  }
  for (NodeId& root : roots) root = images[root];
  return roots;
}

}  // namespace gavel
