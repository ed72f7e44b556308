#include "formats/ampl/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ampl/expressions.hpp"
#include "gavel/error.hpp"
#include "support/text.hpp"

namespace gavel::ampl {
namespace {

using foreign::Claim;

/// Suffixes that only advise a solver. Any other may change the problem, as `sosno` does.
constexpr auto advice = std::to_array<std::string_view>(
    {"priority", "direction", "scaling_factor", "sstatus", "dual", "rc", "slack", "ipopt_zL_in",
     "ipopt_zU_in", "ipopt_zL_out", "ipopt_zU_out"});

/// One to a line; or none, if there is no such file.
std::vector<std::string> read_names(std::filesystem::path path, const char* extension, long count) {
  std::error_code no_such_file;
  if (path.empty() || !exists(path.replace_extension(extension), no_such_file)) return {};
  const Source source = Source::read(path);
  std::vector<std::string> names;
  for (std::size_t at = source.start(); at < source.text().size();) {
    const std::size_t end = std::min(source.text().find_first_of("\r\n", at), source.text().size());
    source.require_utf8_at(at);
    if (end > at) names.push_back(printable(source.text().substr(at, end - at), end - at));
    at = end + 1;
  }
  if (std::ssize(names) >= count) return names;
  throw InputError(fmt::format(
      "{}: error: {} names for {} things: write it again with the .nl file, or remove it",
      source.name(), names.size(), count));
}

/// A constraint or an objective. Its parts come in segments of their own.
struct Row {
  NodeId nonlinear = no_node;
  NodeId linear = no_node;
  bool has_linear = false;
  std::array<NodeId, 2> ends{no_node, no_node};
};

class ModelReader {
 public:
  ModelReader(const std::shared_ptr<const Source>& source, const Deadline& deadline)
      : size_(std::ssize(source->text())),
        stream_(*source),
        header_(stream_.header()),
        builder_(source, foreign::Outside::error, deadline),
        expressions_(stream_, builder_, variables_) {}

  Model read(const std::filesystem::path& path) && {
    check_header();
    add_variables(read_names(path, ".col", header_.variables));
    rows_.resize(header_.constraints + header_.objectives);
    logic_.resize(header_.logical_constraints);
    while (!stream_.at_end()) read_segment(stream_.letter());
    check_whole();
    mark_integers();

    std::vector<std::string> names =
        read_names(path, ".row", header_.constraints + header_.logical_constraints);
    names.resize(header_.constraints + header_.logical_constraints);
    for (long k = 0; k < header_.constraints; ++k) {
      builder_.require_whole(within(body_of(rows_[k]), rows_[k].ends), std::move(names[k]));
    }
    for (std::size_t k = 0; k < logic_.size(); ++k) {
      builder_.require(logic_[k].value_or(Claim::never), names[header_.constraints + k]);
    }
    if (header_.objectives > 0) builder_.model().set_objective(body_of(rows_.back()), maximizes_);
    builder_.model().ampl_echo = header_.options;
    builder_.model().ampl_echo.push_back(header_.constraints);
    return std::move(builder_).finish();
  }

 private:
  void check_header() const {
    const Header& h = header_;
    if (h.variables > static_cast<long>(max_variables) ||
        h.constraints + h.logical_constraints > static_cast<long>(max_constraints)) {
      stream_.fail(fmt::format("more than the limit of {} variables or constraints", max_variables),
                   "split the problem");
    }
    if (h.variables == 0) stream_.fail("the problem has no variables", "add one");
    if (h.objectives > 1) stream_.fail("more than one objective is not supported", "keep one");
    if (h.defined_variables > size_) stream_.fail("the header promises more than the file holds");
  }

  void add_variables(const std::vector<std::string>& names) {
    for (long k = 0; k < header_.variables; ++k) {
      variables_.push_back(
          builder_.add_variable(names.empty() ? 'v' + std::to_string(k) : names[k], false, {0, 0}));
    }
    variables_.resize(header_.variables + header_.defined_variables, no_node);
  }

  /// Where the variables end that are nonlinear in the objective alone. JuMP counts `nlvo` without
  /// those that are so in constraints alone, as AMPL and Pyomo do not.
  [[nodiscard]] long end_of_objective_group() {
    const Header& h = header_;
    const long as_jump_counts = h.nlvc + h.nlvo - h.nlvb;
    if (h.objectives == 0 || h.nlvo <= h.nlvb || as_jump_counts > h.variables) return h.nlvo;
    const std::vector<NodeId> used = builder_.graph().schedule(std::array{rows_.back().nonlinear});
    return std::ranges::count(used, variables_[as_jump_counts - 1]) > 0 ? as_jump_counts : h.nlvo;
  }

  /// The variables come in groups, each with its integers last.
  void mark_integers() {
    const Header& h = header_;
    const long end = end_of_objective_group();
    if (h.nlvbi > h.nlvb || h.nlvb + h.nlvci > h.nlvc || h.nlvoi > std::max(0L, end - h.nlvc) ||
        std::max(h.nlvc, end) + h.nbv + h.niv > h.variables) {
      stream_.fail("the header's counts of variables do not add up");
    }
    for (long k = 0; k < h.variables; ++k) {
      const auto is_among_last = [k](long count, long last) {
        return k >= last - count && k < last;
      };
      builder_.variable(variables_[k]).integer =
          is_among_last(h.nlvbi, h.nlvb) || is_among_last(h.nlvci, h.nlvc) ||
          is_among_last(h.nlvoi, end) || is_among_last(h.nbv + h.niv, h.variables);
      if (is_among_last(h.nbv, h.variables - h.niv)) {
        builder_.require(within(variables_[k], {builder_.whole(0), builder_.whole(1)}));
      }
    }
  }

  /// A file that is cut off between segments would otherwise pass for a whole one.
  void check_whole() const {
    const auto is_missing = [](const Row& row) { return row.nonlinear == no_node; };
    if (std::ranges::any_of(rows_, is_missing) ||
        std::ranges::count(logic_, std::optional<Claim>()) > 0 || !has_bounds_ ||
        (!has_ranges_ && header_.constraints > 0) || entries_[0] < header_.jacobian_entries ||
        (header_.gradient_entries > 0 && entries_[1] == 0)) {
      stream_.fail("the file lacks a part that its header promises",
                   "it is cut off; write it again");
    }
  }

  void require_first(bool is_first) const {
    if (!is_first) stream_.fail("this segment comes twice");
  }

  Row& read_row(bool is_objective) {
    return is_objective
               ? rows_[header_.constraints + stream_.index(header_.objectives, "an objective")]
               : rows_[stream_.index(header_.constraints, "a constraint")];
  }

  void read_segment(char letter) {
    switch (letter) {
      case 'C':
      case 'O': read_nonlinear_part(letter == 'O'); break;
      case 'J':
      case 'G': read_linear_part(letter == 'G'); break;
      case 'L': read_logic(); break;
      case 'V': read_definition(); break;
      case 'S': read_suffix(); break;
      case 'b': read_bounds(); break;
      case 'r': read_ranges(); break;
      case 'x': read_starts(); break;
      case 'd': skip_lines(stream_.count(), 1, 1); break;
      case 'k':
      case 'K': skip_lines(stream_.count(), 1, 0); break;
      case 'F':
        stream_.integer();
        stream_.integer();
        stream_.integer();
        stream_.fail(
            fmt::format("the imported function '{}' is not supported", printable(stream_.name())),
            "write it as a formula");
      default: stream_.fail("expected the letter of a segment");
    }
  }

  void skip_lines(long count, int integers, int reals) {
    stream_.end_line();
    for (; count > 0; --count) {
      for (int k = 0; k < integers; ++k) stream_.integer();
      for (int k = 0; k < reals; ++k) stream_.skip_real();
      stream_.end_line();
    }
  }

  void read_nonlinear_part(bool is_objective) {
    Row& row = read_row(is_objective);
    require_first(row.nonlinear == no_node);
    if (is_objective) maximizes_ = stream_.integer() != 0;
    stream_.end_line();
    row.nonlinear = expressions_.read_number();
  }

  void read_linear_part(bool is_objective) {
    Row& row = read_row(is_objective);
    require_first(!std::exchange(row.has_linear, true));
    const long terms = stream_.count();
    entries_.at(is_objective ? 1 : 0) += terms;
    row.linear = read_terms(terms);
  }

  /// `no_node` if every coefficient is zero.
  NodeId read_terms(long count) {
    NodeId total = no_node;
    for (stream_.end_line(); count > 0; --count, stream_.end_line()) {
      builder_.step();
      const NodeId variable = expressions_.read_variable();
      const NodeId coefficient = stream_.real(builder_);
      if (coefficient == builder_.whole(0)) continue;
      total = sum(total, coefficient == builder_.whole(1)
                             ? variable
                             : builder_.apply(Op::Mul, coefficient, variable));
    }
    return total;
  }

  NodeId sum(NodeId a, NodeId b) {
    if (b == no_node) return a;
    return a == no_node || a == builder_.whole(0) ? b : builder_.apply(Op::Add, a, b);
  }

  NodeId body_of(const Row& row) { return sum(row.nonlinear, row.linear); }

  void read_logic() {
    std::optional<Claim>& claim = logic_[stream_.index(std::ssize(logic_), "a logical constraint")];
    require_first(!claim);
    stream_.end_line();
    claim = expressions_.read_truth();
  }

  void read_definition() {
    const long index = stream_.index(std::ssize(variables_), "a defined variable");
    require_first(variables_[index] == no_node);
    const long terms = stream_.count();
    stream_.integer();
    const NodeId linear = read_terms(terms);
    variables_[index] = sum(expressions_.read_number(), linear);
  }

  void read_suffix() {
    const bool has_reals = (stream_.integer() & 4) != 0;
    const long count = stream_.count();
    const std::string_view name = stream_.name();
    if (std::ranges::count(advice, name) == 0) {
      stream_.fail(fmt::format("the suffix '{}' is not supported", printable(name)),
                   name.starts_with("sos") || name == "ref"
                       ? "write the special ordered set with binary variables"
                       : "it may change the problem, so remove it");
    }
    builder_.note(0, fmt::format("the suffix '{}' is ignored", name));
    skip_lines(count, has_reals ? 1 : 2, has_reals ? 1 : 0);
  }

  std::array<NodeId, 2> read_ends() {
    builder_.step();
    const char kind = stream_.letter();
    if (kind == '5') {
      stream_.fail("complementarity is not supported", "write it as a product or a disjunction");
    }
    if (kind < '0' || kind > '4') stream_.fail("expected a kind of bound");
    std::array ends{no_node, no_node};
    if (kind == '0' || kind == '2') ends[0] = stream_.real(builder_, -1);
    if (kind == '0' || kind == '1') ends[1] = stream_.real(builder_, 1);
    if (kind == '4') ends[0] = ends[1] = stream_.real(builder_);
    stream_.end_line();
    return ends;
  }

  Claim within(NodeId body, std::array<NodeId, 2> ends) {
    foreign::Claims& claims = builder_.claims();
    const auto [lower, upper] = ends;
    // A row with no ends still has to be defined.
    if (lower == upper) {
      return lower == no_node ? claims.compare(Op::LessEqual, body, body)
                              : claims.compare(Op::Equal, body, lower);
    }
    const Claim above =
        lower == no_node ? Claim::always : claims.compare(Op::LessEqual, lower, body);
    return claims.both(
        above, upper == no_node ? Claim::always : claims.compare(Op::LessEqual, body, upper));
  }

  void read_bounds() {
    require_first(!std::exchange(has_bounds_, true));
    stream_.end_line();
    for (const NodeId variable : std::span(variables_).first(header_.variables)) {
      const std::array ends = read_ends();
      if (ends[0] != no_node || ends[1] != no_node) builder_.require(within(variable, ends));
    }
  }

  void read_ranges() {
    require_first(!std::exchange(has_ranges_, true));
    stream_.end_line();
    for (Row& row : std::span(rows_).first(header_.constraints)) row.ends = read_ends();
  }

  void read_starts() {
    long count = stream_.count();
    for (stream_.end_line(); count > 0; --count, stream_.end_line()) {
      Variable& variable =
          builder_.model().variables[stream_.index(header_.variables, "a variable")];
      const double start = nearest_double(*builder_.graph().literal(stream_.real(builder_)));
      variable.start = std::clamp(start, -largest_double, largest_double);
    }
  }

  long size_;
  Stream stream_;
  const Header& header_;
  foreign::Builder builder_;
  std::vector<NodeId> variables_;
  ExpressionReader expressions_;
  std::vector<Row> rows_;  // The constraints, and then any objective.
  std::vector<std::optional<Claim>> logic_;
  std::array<long, 2> entries_{};  // Of the Jacobian, and of the gradient.
  bool maximizes_ = false;
  bool has_bounds_ = false;
  bool has_ranges_ = false;
};

}  // namespace

Model read_model_file(const std::shared_ptr<const Source>& source,
                      const std::filesystem::path& path, const Deadline& deadline) {
  return ModelReader(source, deadline).read(path);
}

}  // namespace gavel::ampl
