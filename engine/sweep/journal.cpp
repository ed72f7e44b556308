#include "sweep/journal.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>

#include "gavel/error.hpp"
#include "support/hash.hpp"

namespace gavel {
namespace {

constexpr std::string_view signature = "gavel sweep journal ";
constexpr std::string_view format_version = "1";
constexpr double seconds_between_syncs = 2;

}  // namespace

RowJournal::RowJournal(const std::filesystem::path& path, std::string_view fingerprint,
                       std::size_t rows)
    : file_(path), places_(rows), last_synced_(Clock::now()) {
  const std::string heading = fmt::format("{}{} {}\n", signature, format_version, fingerprint);
  const std::string found = file_.read(0, heading.size());
  if (!heading.starts_with(found)) {
    std::string_view cause = "this is not the journal of a sweep";
    if (found.starts_with(signature)) cause = "the journal has a later format version";
    if (found.starts_with(heading.substr(0, heading.size() - fingerprint.size() - 1))) {
      cause =
          "the journal is of another problem, table or options; give the same as before, or name "
          "another output";
    }
    throw InputError(fault_in(path, cause));
  }
  file_.append(heading.substr(found.size()));

  std::ifstream lines(path, std::ios::binary);
  for (std::string line; std::getline(lines, line); size_ += line.size() + 1) note(line, size_);
  if (size_ > file_.size()) file_.append("\n");  // The last line was cut off.
}

void RowJournal::note(std::string_view line, std::uint64_t offset) {
  if (line.size() <= Hash::length ||
      !line.starts_with(Hash().add(line.substr(Hash::length + 1)).digits())) {
    return;
  }
  std::size_t row = 0;
  const char* const end = std::from_chars(&line[Hash::length + 1], line.end(), row).ptr;
  if (row == 0 || row > places_.size() || end == line.end()) return;
  const auto start = static_cast<std::size_t>(end - line.data()) + 1;
  places_[row - 1] = {offset + start, line.size() - start};
}

void RowJournal::add(std::size_t row, std::string_view record) {
  const std::string body = fmt::format("{} {}", row + 1, record);
  const std::string line = fmt::format("{} {}\n", Hash().add(body).digits(), body);
  file_.append(line);
  size_ += line.size();
  places_[row] = {size_ - 1 - record.size(), record.size()};
  if (!last_synced_ || seconds_since(*last_synced_) < seconds_between_syncs) return;
  file_.sync();
  last_synced_ = Clock::now();
}

}  // namespace gavel
