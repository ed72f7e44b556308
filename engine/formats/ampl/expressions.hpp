#pragma once

#include <span>
#include <vector>

#include "formats/ampl/stream.hpp"

namespace gavel::ampl {

struct Operator;

/// Reads expressions, which come in prefix form. It never recurses.
class ExpressionReader {
 public:
  /// `variables` has the variables and then the defined ones, with `no_node` for those to come.
  ExpressionReader(Stream& stream, foreign::Builder& builder, const std::vector<NodeId>& variables)
      : stream_(&stream), builder_(&builder), variables_(&variables) {}

  NodeId read_number() { return number(read()); }
  foreign::Claim read_truth() { return truth(read()); }
  NodeId read_variable();

 private:
  /// A truth has no node.
  struct Value {
    NodeId node = no_node;
    foreign::Claim claim = foreign::Claim::never;
  };

  struct Frame {
    const Operator* op;
    std::size_t first_value;
    std::size_t count;
  };

  Value read();
  NodeId read_leaf(char letter);
  void open();
  NodeId arithmetic(const Operator& op, std::span<const Value> values);
  foreign::Claim logic(const Operator& op, std::span<const Value> values);
  foreign::Claim all_different(std::span<const Value> values);
  NodeId piecewise_linear(std::span<const Value> values);
  NodeId number(Value value);
  foreign::Claim truth(Value value);

  Stream* stream_;
  foreign::Builder* builder_;
  const std::vector<NodeId>* variables_;
  std::vector<Frame> frames_;
  std::vector<Value> values_;
  std::size_t pairs_ = 0;
};

}  // namespace gavel::ampl
