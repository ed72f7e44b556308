#include "formats/certificate.hpp"

#include <algorithm>
#include <array>

#include "support/hash.hpp"

namespace gavel::certificate {
namespace {

struct Named {
  Op op;
  std::string_view name;
};

constexpr std::array operations = {
#define GAVEL_ROW(name, ...) Named{Op::name, #name},
    GAVEL_UNARY_OPS(GAVEL_ROW) GAVEL_BINARY_OPS(GAVEL_ROW)
#undef GAVEL_ROW
        Named{Op::If, "If"},
    Named{Op::Near, "Near"}};

}  // namespace

std::string_view name_of(Op op) { return std::ranges::find(operations, op, &Named::op)->name; }

std::optional<Op> operation_named(std::string_view name) {
  const auto* const found = std::ranges::find(operations, name, &Named::name);
  return found == operations.end() ? std::nullopt : std::optional(found->op);
}

std::string fingerprint_of(const Model& model) {
  std::vector<NodeId> parts{model.cost};
  for (const Variable& variable : model.variables) {
    parts.insert(parts.end(), {variable.lower, variable.upper});
  }
  for (const Constraint& constraint : model.constraints) parts.push_back(constraint.condition);
  std::vector<NodeId> roots = parts;
  std::erase(roots, no_node);

  std::vector<std::uint64_t> hashes(model.graph.size());
  for (const NodeId id : model.graph.schedule(roots)) {
    const Node& node = model.graph[id];
    Hash hash;
    switch (node.op) {
      case Op::Constant: hash.add(model.graph.literal(id)->get_str()); break;
      case Op::Pi: hash.add("Pi"); break;
      case Op::Variable: hash.add(node.index()); break;
      case Op::Parameter: hash.add("Parameter"); break;
      default: hash.add(name_of(node.op));
    }
    for (const NodeId operand : node.operands()) hash.add(hashes[operand]);
    hashes[id] = hash.value();
  }
  Hash whole;
  for (const NodeId part : parts) whole.add(part == no_node ? 0 : hashes[part]);
  for (const Variable& variable : model.variables) whole.add(variable.integer ? "integer" : "real");
  return whole.digits();
}

}  // namespace gavel::certificate
