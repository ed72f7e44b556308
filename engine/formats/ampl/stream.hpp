#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "formats/foreign/builder.hpp"

namespace gavel::ampl {

/// What the ten lines that start a file say, by the format's own names.
struct Header {
  std::vector<long> options;
  long variables = 0;
  long constraints = 0;
  long objectives = 0;
  long logical_constraints = 0;
  long nlvc = 0, nlvo = 0,
       nlvb = 0;          ///< Variables that are nonlinear in constraints, objectives, both.
  long nbv = 0, niv = 0;  ///< Linear ones that are binary, and other integers.
  long nlvbi = 0, nlvci = 0, nlvoi = 0;  ///< The integers among the nonlinear ones.
  long jacobian_entries = 0;
  long gradient_entries = 0;
  long defined_variables = 0;
};

/// The letters and numbers of an .nl file, whether it is text or binary. Everything here throws
/// `InputError`.
class Stream {
 public:
  explicit Stream(const Source& source);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] bool at_end();
  /// Of the last thing that was read.
  [[nodiscard]] std::size_t offset() const { return last_; }

  char letter();
  /// It takes `bytes` in a binary file.
  long integer(std::size_t bytes = 4);
  /// From zero, and below `limit`.
  long index(long limit, std::string_view what);
  /// Of things still to be read, so no more than the file has room for.
  long count();
  /// `no_node` for an infinite one, which has to be of the sign `infinite`.
  NodeId real(foreign::Builder& builder, int infinite = 0);
  void skip_real();
  std::string_view name();
  void end_line();

  [[noreturn]] void fail(std::string_view cause,
                         std::string_view hint = "the file is damaged; write it again") const;

 private:
  void read_header();
  std::vector<long> read_header_line(std::size_t fewest);
  std::string_view word();
  std::uint64_t bytes(std::size_t count);

  const Source* source_;
  std::string_view text_;
  std::size_t offset_;
  std::size_t last_ = 0;
  bool is_binary_ = false;
  bool is_big_endian_ = false;
  Header header_;
};

}  // namespace gavel::ampl
