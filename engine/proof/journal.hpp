#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/certificate.hpp"
#include "proof/boxes.hpp"

namespace gavel {

/// One task's records of its boxes, as a chunk of a certificate's tree.
class Journal {
 public:
  /// The halves of the boxes that it records as split are numbered from `first_number`.
  void open(std::uint64_t first_number);

  /// `given` is the box as it went into the batch. The halves of a box that was split have to be
  /// the top two of `stack`, and get their numbers here.
  void record(const BoundProgram& program, Box given, const BoxBatch& batch, std::size_t column,
              certificate::Fate fate, BoxStack& stack);

  /// Empty if nothing was recorded.
  [[nodiscard]] std::string close();

 private:
  void put_hints(const BoundProgram& program, const BoxBatch& batch, std::size_t column);

  std::string records_;
  std::uint64_t count_ = 0;
  std::uint64_t first_number_ = 0;
  std::uint64_t next_number_ = 0;
  std::uint64_t last_recorded_ = 0;
};

/// The start of a tree: its first box.
[[nodiscard]] std::string first_box_record(const BoundProgram& program, Box box);

}  // namespace gavel
