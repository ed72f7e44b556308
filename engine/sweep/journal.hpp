#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "support/files.hpp"

namespace gavel {

/// The finished rows of a sweep, in a file that is only ever added to. After a heading, each line
/// has a check, a row's number, and its result as JSON. A line that fails its check is passed over.
class RowJournal {
 public:
  /// In a file with no name.
  explicit RowJournal(std::size_t rows) : places_(rows) {}
  /// Reads what the file has. Throws `InputError` if it is not a journal with this fingerprint.
  RowJournal(const std::filesystem::path& path, std::string_view fingerprint, std::size_t rows);

  [[nodiscard]] bool has(std::size_t row) const { return places_.at(row).length > 0; }
  [[nodiscard]] std::string record_of(std::size_t row) const {
    return file_.read(places_[row].offset, places_[row].length);
  }
  /// Throws `Error` if the disk is full; what was added before is kept.
  void add(std::size_t row, std::string_view record);
  /// Lets another run resume it. This one may still read it.
  void unlock() const { file_.unlock(); }

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::size_t length = 0;
  };

  void note(std::string_view line, std::uint64_t offset);

  LockedFile file_;
  std::vector<Place> places_;
  std::uint64_t size_ = 0;
  std::optional<Clock::time_point> last_synced_;
};

}  // namespace gavel
