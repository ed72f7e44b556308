#include "kernels/kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gavel {

extern const char* const kernel_prelude;  // The build makes it from the shared headers.

namespace {

constexpr std::uint32_t no_statement = ~std::uint32_t{0};

/// An operand is some statement's value, or else a constant.
struct Argument {
  std::string text;
  std::uint32_t source = no_statement;
};

struct Statement {
  std::string text;
  std::vector<std::uint32_t> sources;
  int values = 1;
};

bool is_cheap(Op op) {
  return (op >= Op::Abs && op <= Op::Strict && op != Op::Erf) || (op >= Op::Min && op != Op::Hypot);
}

/// Gives each result a name of its own, so that statements can be put in another order.
class Translator {
 public:
  explicit Translator(const Tape& tape) : tape_(tape), slots_(tape.slots) {
    for (const Instruction& instruction : tape.instructions) translate(instruction);
  }

  std::vector<Statement> statements;

 private:
  [[nodiscard]] Argument argument(Place place, std::uint32_t index) const {
    if (place != Place::constant) return place == Place::slot ? slots_[index] : accumulator_;
    const double value = tape_.constants[index];
    const bool is_literal = index >= tape_.uniforms && std::isfinite(value);
    return {is_literal ? fmt::format("({:a})", value) : fmt::format("constants[{}]", index)};
  }

  Argument add(std::string text, std::span<const Argument> arguments, int values) {
    const auto number = static_cast<std::uint32_t>(statements.size());
    if (values > 0) text = fmt::format("const auto v{} = {}", number, text);
    Statement& statement = statements.emplace_back(Statement{std::move(text), {}, values});
    for (const Argument& each : arguments) {
      if (each.source != no_statement && std::ranges::count(statement.sources, each.source) == 0) {
        statement.sources.push_back(each.source);
      }
    }
    return {fmt::format("v{}", number), number};
  }

  void translate(const Instruction& i) {
    const Decoded parts = decoded(i);
    std::vector<Argument> arguments;
    const auto written = [&](std::string_view pattern, std::size_t count) {
      std::array<std::string, 3> texts{"0.0", "0.0", "0.0"};
      for (std::size_t k = 0; k < count; ++k) {
        texts[k] =
            arguments.emplace_back(argument(parts.places[k], std::array{i.p, i.q, i.r}[k])).text;
      }
      return fmt::format(fmt::runtime(pattern), texts[0], texts[1], texts[2], accumulator_.text,
                         static_cast<int>(i.op), i.p, i.q);
    };
    const auto compute = [&](std::string_view pattern, std::size_t count) {
      const std::string text = written(pattern, count);
      if (parts.form == Form::add_scaled) arguments.push_back(accumulator_);
      accumulator_ = add(text, arguments, parts.form == Form::sincos ? 2 : 1);
    };
    switch (parts.form) {
      case Form::mul_add: compute("fma({0}, {1}, {2})", 3); break;
      case Form::mul_sub: compute("fma({0}, {1}, -{2})", 3); break;
      case Form::neg_mul_add: compute("fma(-{0}, {1}, {2})", 3); break;
      case Form::add: compute("{0} + {1}", 2); break;
      case Form::sub: compute("{0} - {1}", 2); break;
      case Form::mul: compute("{0} * {1}", 2); break;
      case Form::neg: compute("-{0}", 1); break;
      case Form::add_scaled: compute("fma({0} * {2}, {1}, {3})", 3); break;
      case Form::input: compute("inputs[{5} * stride]", 0); break;
      case Form::call:
        compute(is_cheap(i.op) ? "cheap<{4}>({0}, {1}, {2})" : "dear<{4}>({0}, {1}, {2})",
                arity(i.op));
        break;
      case Form::output: {
        const std::string text = written("outputs[{6} * stride] = {0}", 1);
        add(text, arguments, 0);
        break;
      }
      case Form::sincos:
        compute("sine_and_cosine({0})", 1);
        slots_[i.q] = {accumulator_.text + ".sine", accumulator_.source};
        slots_[i.r] = {accumulator_.text + ".cosine", accumulator_.source};
        break;
    }
    if (i.store != no_store) slots_[i.store] = accumulator_;
  }

  const Tape& tape_;
  std::vector<Argument> slots_;
  Argument accumulator_;
};

/// Keeps the tape's order, except that a statement goes as soon as it lets a value go.
class Scheduler {
 public:
  explicit Scheduler(std::span<const Statement> statements)
      : statements_(statements), users_(statements.size()), done_(statements.size()) {
    for (std::uint32_t k = 0; k < statements.size(); ++k) {
      for (const std::uint32_t source : statements[k].sources) users_[source].push_back(k);
    }
    for (const auto& users : users_) uses_left_.push_back(users.size());
    for (std::uint32_t k = 0; k < statements.size(); ++k) {
      for (std::vector pending{k}; !pending.empty();) {
        const std::uint32_t next = pending.back();
        pending.pop_back();
        if (!done_[next] && (next == k || costs_nothing(next))) take(next, pending);
      }
    }
  }

  std::vector<std::uint32_t> order;
  int most_live = 0;

 private:
  [[nodiscard]] bool costs_nothing(std::uint32_t k) const {
    int freed = 0;
    for (const std::uint32_t source : statements_[k].sources) {
      if (!done_[source]) return false;
      if (uses_left_[source] == 1) freed += statements_[source].values;
    }
    return freed >= statements_[k].values;
  }

  void take(std::uint32_t k, std::vector<std::uint32_t>& pending) {
    done_[k] = true;
    order.push_back(k);
    for (const std::uint32_t source : statements_[k].sources) {
      if (--uses_left_[source] == 0) live_ -= statements_[source].values;
      if (uses_left_[source] == 1) std::ranges::copy(users_[source], std::back_inserter(pending));
    }
    live_ += statements_[k].values;
    most_live = std::max(most_live, live_);
    std::ranges::copy(users_[k], std::back_inserter(pending));
  }

  std::span<const Statement> statements_;
  std::vector<std::vector<std::uint32_t>> users_;
  std::vector<std::size_t> uses_left_;
  std::vector<bool> done_;
  int live_ = 0;
};

constexpr std::string_view opening = R"(
namespace gavel::math {
template <int op>
inline double cheap(double a, double b, double c) { return apply(static_cast<Op>(op), a, b, c); }
template <int op>
GAVEL_OUTLINED double dear(double a, double b, double c) { return cheap<op>(a, b, c); }
GAVEL_OUTLINED static SineAndCosine<double> sine_and_cosine(double a) { return sincos<double>(a); }

GAVEL_OUTLINED static void formulas(const double* __restrict constants, const double* __restrict inputs,
                                    double* __restrict outputs, std::size_t stride) {
)";

constexpr std::string_view closing = R"(}
}

using namespace gavel::threads;

struct Generated {
  GAVEL_INLINE static void evaluate(const Code& code, std::size_t, const double* inputs,
                                    double* outputs, std::size_t stride) {
    gavel::math::formulas(code.constants, inputs, outputs, stride);
  }
};

#ifdef __CUDACC_RTC__
GAVEL_KERNEL evaluate(Evaluate body) { body.run<Generated>(GAVEL_THREAD); }
GAVEL_KERNEL evolve(Evolve body) { body.run<Generated>(GAVEL_THREAD); }
#else
extern "C" void evaluate(const Evaluate& body, std::size_t thread) { body.run<Generated>(thread); }
extern "C" void evolve(const Evolve& body, std::size_t thread) { body.run<Generated>(thread); }
#endif
)";

}  // namespace

KernelSource::KernelSource(const Tape& tape) : text(kernel_prelude) {
  const std::vector<Statement> statements = Translator(tape).statements;
  const Scheduler scheduler(statements);
  most_live_values = scheduler.most_live;
  text += opening;
  for (const std::uint32_t k : scheduler.order) text.append(statements[k].text).append(";\n");
  text += closing;
}

}  // namespace gavel
