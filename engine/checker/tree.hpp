#pragma once

#include <cstdint>
#include <optional>
#include <streambuf>
#include <unordered_map>
#include <vector>

#include "checker/contractor.hpp"
#include "model/model.hpp"

namespace gavel::checker {

/// What is to be shown of one box: that it holds no solution outside `kept`.
struct Duty {
  Box box;
  Box kept;  ///< With no ends, it holds nothing.
  std::vector<Hint> hints;
};

/// Two boxes that between them hold all of a box's points, or all its whole ones.
[[nodiscard]] std::pair<Box, Box> halves_of(const Box& box, std::size_t variable, double at,
                                            bool integer);

/// Reads a certificate's tree as duties. If all are met, the claim holds over the first duty's box.
class Tree {
 public:
  /// A box whose recorded bound is at least `bound` becomes a leaf.
  Tree(std::streambuf& file, std::uint64_t bytes, std::span<const Variable> variables,
       std::size_t outputs, double bound);

  /// The box from which the tree grows.
  [[nodiscard]] Box read_first_box();
  /// Empty at the end. Throws `Rejection`, also if the tree leaves a box open.
  [[nodiscard]] std::optional<Duty> next();
  [[nodiscard]] std::uint64_t boxes() const { return boxes_; }

 private:
  [[nodiscard]] std::optional<Duty> read_record();
  [[nodiscard]] std::vector<Hint> read_hints();
  [[nodiscard]] Box read_kept(Box box);
  void read_split(const Box& box, bool is_settled);
  [[nodiscard]] std::uint64_t read_whole();
  [[nodiscard]] double read_real(double reference);

  std::streambuf* file_;
  std::uint64_t bytes_left_;
  std::span<const Variable> variables_;
  std::size_t outputs_;
  double bound_;
  /// By number. One with no ends lies within a leaf, and needs no record.
  std::unordered_map<std::uint64_t, Box> open_;
  std::size_t unsettled_ = 0;
  std::uint64_t records_left_ = 0;
  std::uint64_t next_number_ = 0;
  std::uint64_t last_number_ = 0;
  std::uint64_t boxes_ = 0;
};

}  // namespace gavel::checker
