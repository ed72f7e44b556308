#include "proof/certificate_writer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "formats/certificate.hpp"
#include "gavel/error.hpp"
#include "proof/journal.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// Lists the nodes of a model's graph and of formulas made from it, each after its operands.
class NodeList {
 public:
  NodeList(const Model& model, const Graph& source) : source_(source), places_(source.size(), -1) {
    for (const Parameter& parameter : model.parameters) names_[parameter.node] = parameter.name;
  }

  /// Returns the places of `roots`.
  std::vector<long> add_written(std::span<const NodeId> roots) {
    return add(source_, roots, places_, {});
  }

  std::vector<long> add_simplified(const Formulas& formulas, std::span<const NodeId> roots) {
    const std::vector<long> uniforms = add_written(formulas.uniforms);
    std::vector<long> places(formulas.graph.size(), -1);
    return add(formulas.graph, roots, places, uniforms);
  }

  Json nodes = Json::array();

 private:
  std::vector<long> add(const Graph& graph, std::span<const NodeId> roots,
                        std::vector<long>& places, std::span<const long> uniforms) {
    for (const NodeId id : graph.schedule(roots)) {
      if (graph[id].op == Op::Uniform) places[id] = uniforms[graph[id].index()];
      if (places[id] >= 0) continue;
      places[id] = static_cast<long>(nodes.size());
      nodes.push_back(entry_of(graph, id, places));
    }
    std::vector<long> found;
    for (const NodeId root : roots) found.push_back(places[root]);
    return found;
  }

  [[nodiscard]] Json entry_of(const Graph& graph, NodeId id, std::span<const long> places) const {
    const Node& node = graph[id];
    switch (node.op) {
      case Op::Constant: return Json::array({"Constant", graph.literal(id)->get_str()});
      case Op::Pi: return Json::array({"Pi"});
      case Op::Variable: return Json::array({"Variable", node.index()});
      case Op::Parameter: return Json::array({"Parameter", names_.at(id)});
      default: break;
    }
    Json entry = Json::array({certificate::name_of(node.op)});
    for (const NodeId operand : node.operands()) entry.push_back(places[operand]);
    return entry;
  }

  const Graph& source_;
  std::vector<long> places_;
  tsl::robin_map<NodeId, std::string_view> names_;
};

std::string formulas_line(const Model& model, const Relaxation& relaxation) {
  const Lemmas none;
  const Lemmas& added = relaxation.lemmas ? *relaxation.lemmas : none;
  NodeList list(model, relaxation.lemmas ? added.graph : model.graph);
  // The checker makes a slope's two margins itself, from the slope.
  const Formulas& formulas = relaxation.formulas;
  const std::size_t first_slope = formulas.roots.size() - 2 * added.slopes.size();
  std::vector<NodeId> roots(formulas.roots.begin(),
                            formulas.roots.begin() + static_cast<long>(first_slope));
  for (std::size_t k = first_slope; k < formulas.roots.size(); k += 2) {
    roots.push_back(formulas.graph[formulas.roots[k]].args[0]);
  }
  std::vector<long> outputs = list.add_simplified(formulas, roots);
  Json slopes = Json::array();
  for (std::size_t k = 0; k < added.slopes.size(); ++k) {
    slopes.push_back(Json::array({added.slopes[k].variable, outputs[first_slope + k]}));
  }
  outputs.resize(first_slope);

  Json lemmas = Json::array();
  for (const Lemma& lemma : added.list) {
    Json& entry = lemmas.emplace_back(Json{{"outputs", Json::array()}, {"squares", Json::array()}});
    for (const auto& [weight, row] : lemma.rows) {
      entry["outputs"].push_back(Json::array({weight.get_str(), 1 + row}));
    }
    for (const auto& [weight, base] : lemma.squares) {
      entry["squares"].push_back(
          Json::array({weight.get_str(), list.add_written(std::array{base})[0]}));
    }
  }
  return Json{{"outputs", outputs},
              {"lemmas", lemmas},
              {"slopes", slopes},
              {"nodes", std::move(list.nodes)}}
             .dump() +
         '\n';
}

/// The first two lines. Their length is the same whatever the claim, so they can be written last.
std::string heading(const Model& model, const Json& claim) {
  Json head{{"fingerprint", certificate::fingerprint_of(model)}, {"parameters", Json::object()}};
  for (const Parameter& parameter : model.parameters) {
    head["parameters"][parameter.name] = parameter.text;
  }
  const std::size_t length = head.dump().size() + 160 + 26 * model.variables.size();
  head.update(claim);
  std::string line = head.dump();
  line.resize(length, ' ');
  return fmt::format("{}{}\n{}\n", certificate::signature, certificate::version, line);
}

std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace

CertificateWriter::CertificateWriter(const Options& options)
    : most_bytes_(options.certificate_limit), gap_(options.gap) {
  const fs::path& path = options.certificate;
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: error: cannot write the certificate: {}",
                                  printable(path.string(), 4096), cause));
  };
  if (!may_replace(path, certificate::signature)) {
    throw refuse("something that is not a certificate has that name");
  }
  std::error_code error;
  path_ = fs::weakly_canonical(path, error);
  if (error) throw refuse(error.message());
  partial_ = path_.parent_path() / fmt::format(".gavel-{:08x}.partial", std::random_device()());
  file_.open(partial_, std::ios::binary);
  if (!file_) throw refuse(system_cause());
}

CertificateWriter::~CertificateWriter() { discard(); }

void CertificateWriter::discard() {
  file_.close();
  std::error_code already_gone;
  fs::remove(partial_, already_gone);
}

void CertificateWriter::give_up(std::string reason) {
  failure_ = std::move(reason);
  discard();
}

void CertificateWriter::begin(const Model& model, const Relaxation& relaxation) {
  file_ = std::ofstream();
  file_.open(partial_, std::ios::binary);
  failure_.clear();
  bytes_ = 0;
  const std::string lines = heading(model, Json::object()) + formulas_line(model, relaxation);
  if (lines.size() > certificate::most_line_bytes) give_up("its formulas are too long");
  append(lines);
  tree_start_ = bytes_;
  append(first_box_record(relaxation.program(), relaxation.first_box));
}

bool CertificateWriter::append(std::string_view tree_bytes) {
  if (!failure_.empty()) return false;
  bytes_ += tree_bytes.size();
  if (bytes_ > most_bytes_) {
    give_up(fmt::format("it would pass the limit of {} bytes", most_bytes_));
  } else if (!(file_ << tree_bytes)) {
    give_up(system_cause());
  }
  return failure_.empty();
}

CertificateReport CertificateWriter::finish(const Model& model, const Result& result,
                                            std::span<const double> coordinates) {
  if (result.verdict != Verdict::infeasible && result.verdict != Verdict::optimal) {
    return {.reason = "only the verdicts infeasible and optimal have one"};
  }
  if (!failure_.empty()) return {.reason = failure_};
  Json claim{{"verdict", "infeasible"}, {"tree_bytes", bytes_ - tree_start_}};
  if (result.verdict == Verdict::optimal) {
    claim["verdict"] = "optimal";
    claim["bound"] = result.bound.value_or(undefined);
    claim["gap"] = gap_;
    claim["point"] = coordinates;
  }
  file_.seekp(0) << heading(model, claim);
  file_.close();
  if (!file_) return {.reason = system_cause()};
  std::error_code error;
  fs::rename(partial_, path_, error);
  if (error) return {.reason = error.message()};
  return {.written = true, .bytes = bytes_};
}

}  // namespace gavel
