#include "checker/heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/certificate.hpp"
#include "support/text.hpp"

namespace gavel::checker {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_slopes = 256;
constexpr std::size_t most_lemmas = 256;
constexpr std::size_t longest_number = 100'000;

void require(bool holds) {
  if (!holds) throw Rejection("the certificate is damaged");
}

std::string read_line(std::istream& file, std::size_t most_bytes) {
  std::string line;
  for (char byte = 0; file.get(byte) && line.size() < most_bytes; line += byte) {
    if (byte == '\n') return line;
  }
  require(!file);
  throw Rejection("the certificate is cut short");
}

/// `read` may throw nlohmann/json's exceptions.
auto read_json_line(std::istream& file, auto read) {
  const std::string line = read_line(file, certificate::most_line_bytes);
  try {
    return read(Json::parse(line));
  } catch (const Json::exception&) {
    throw Rejection("the certificate is damaged");
  }
}

void read_version(std::istream& file) {
  std::string start(certificate::signature.size(), '\0');
  file.read(start.data(), std::ssize(start));
  if (start != certificate::signature) throw Rejection("the file is not a certificate");
  const std::string version = read_line(file, 16);
  if (version.ends_with('\r')) {
    throw Rejection("the certificate's line endings were changed; copy it as a binary file");
  }
  if (version != std::to_string(certificate::version)) {
    throw Rejection(fmt::format("the certificate has format version {}, and this Gavel reads {}",
                                printable(version), certificate::version));
  }
}

void match_problem(const Json& head, const Model& model) {
  const std::string made_for = head.at("fingerprint");
  const std::string given = certificate::fingerprint_of(model);
  if (made_for == given) return;
  std::string settings;
  for (const Parameter& parameter : model.parameters) {
    const std::string text = head.at("parameters").value(parameter.name, parameter.text);
    if (text == parameter.text) continue;
    settings += fmt::format("{}{}={}", settings.empty() ? "; it was made with " : ", ",
                            printable(parameter.name), printable(text, 200));
  }
  throw Rejection(fmt::format("the certificate is for another problem (fingerprint {}, not {}){}",
                              printable(made_for), given, settings));
}

std::size_t index_in(const Json& value, std::size_t size) {
  require(value.is_number_unsigned() && value.get<std::uint64_t>() < size);
  return value;
}

Rational rational_of(const Json& value) {
  const std::string text = value;
  Rational number;
  require(text.size() <= longest_number && number.set_str(text, 10) == 0 && number.get_den() > 0);
  number.canonicalize();
  return number;
}

Rational weight_of(const Json& term) {
  Rational weight = rational_of(term.at(0));
  require(weight > 0);
  return weight;
}

NodeId node_of(const Json& entry, std::span<const NodeId> earlier, const Model& model,
               Graph& graph) {
  const std::string name = entry.at(0);
  if (name == "Constant") return graph.constant(rational_of(entry.at(1)));
  if (name == "Pi") return graph.leaf(Op::Pi);
  if (name == "Variable") {
    return graph.leaf(Op::Variable, index_in(entry.at(1), model.variables.size()));
  }
  if (name == "Parameter") {
    const auto found = model.names.find(entry.at(1).get<std::string>());
    require(found != model.names.end() && graph[found->second].op == Op::Parameter);
    return found->second;
  }
  const Op op = certificate::operation_named(name).value_or(Op::Constant);
  require(op != Op::Constant && entry.size() == 1 + arity(op));
  const auto operand = [&](unsigned k) {
    return k < arity(op) ? earlier[index_in(entry[1 + k], earlier.size())] : 0;
  };
  return graph.apply(op, operand(0), operand(1), operand(2));
}

}  // namespace

Claim read_claim(std::istream& file, const Model& model) {
  read_version(file);
  return read_json_line(file, [&](const Json& head) {
    match_problem(head, model);
    if (!head.contains("verdict")) throw Rejection("the certificate is unfinished");
    Claim claim{.optimum = {}, .tree_bytes = index_in(head.at("tree_bytes"), SIZE_MAX)};
    if (head.at("verdict") == "infeasible") return claim;
    const Claim::Optimum optimum{head.at("bound"), head.at("gap"), head.at("point")};
    require(head.at("verdict") == "optimal" && model.objective && optimum.gap >= 0 &&
            optimum.point.size() == model.variables.size());
    claim.optimum = optimum;
    return claim;
  });
}

Rewrites read_rewrites(std::istream& file, const Model& model, Statement& statement) {
  return read_json_line(file, [&](const Json& formulas) {
    std::vector<NodeId> nodes;
    for (const Json& entry : formulas.at("nodes")) {
      nodes.push_back(node_of(entry, nodes, model, statement.graph));
    }
    const auto node_at = [&](const Json& place) { return nodes[index_in(place, nodes.size())]; };
    Rewrites rewrites;
    for (const Json& place : formulas.at("outputs")) rewrites.outputs.push_back(node_at(place));
    for (const Json& entry : formulas.at("lemmas")) {
      Rewrites::Lemma& lemma = rewrites.lemmas.emplace_back();
      for (const Json& term : entry.at("outputs")) {
        lemma.outputs.emplace_back(weight_of(term), index_in(term.at(1), statement.outputs.size()));
        require(lemma.outputs.back().second != 0);  // The cost may be negative.
      }
      for (const Json& term : entry.at("squares")) {
        lemma.squares.emplace_back(weight_of(term), node_at(term.at(1)));
      }
    }
    for (const Json& entry : formulas.at("slopes")) {
      rewrites.slopes.emplace_back(index_in(entry.at(0), model.variables.size()),
                                   node_at(entry.at(1)));
    }
    require(rewrites.slopes.size() <= std::min(model.variables.size(), most_slopes) &&
            rewrites.lemmas.size() <= most_lemmas);
    if (rewrites.outputs.size() != statement.outputs.size() + rewrites.lemmas.size()) {
      throw Rejection("the certificate has formulas for another number of constraints");
    }
    return rewrites;
  });
}

}  // namespace gavel::checker
