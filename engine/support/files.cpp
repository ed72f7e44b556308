#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "gavel/error.hpp"
#include "support/text.hpp"

namespace gavel {
namespace {

namespace fs = std::filesystem;

std::string system_cause() { return std::generic_category().message(errno); }

/// A link stays a link.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(path, error);
  if (error) throw InputError(fault_in(path, error.message()));
  if (!fs::is_directory(fs::absolute(target).parent_path(), error)) {
    throw InputError(fault_in(path, "its folder does not exist"));
  }
  return target;
}

}  // namespace

std::string fault_in(const fs::path& path, std::string_view cause) {
  return fmt::format("{}: error: {}", printable(path.string(), 4096), cause);
}

bool may_replace(const fs::path& path, std::string_view signature) {
  std::error_code error;
  if (!fs::exists(path, error)) return true;
  if (!fs::is_regular_file(path, error)) return false;
  std::string start(signature.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == signature || fs::is_empty(path, error);
}

LockedFile::LockedFile(const fs::path& path)
    : name_(printable(path.string(), 4096)),
      descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw InputError(fault_in(path, "cannot write the file: " + system_cause()));
  // Some clusters' file systems have no locks, which is no reason to stop.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw InputError(fault_in(path, "another run is writing this file"));
}

LockedFile::LockedFile()
    : name_(fs::temp_directory_path() / "gavel-XXXXXX"),
      descriptor_(mkostemp(name_.data(), O_APPEND | O_CLOEXEC)) {
  require(descriptor_ >= 0);
  unlink(name_.c_str());
}

LockedFile::~LockedFile() { close(descriptor_); }

void LockedFile::require(bool worked) const {
  if (!worked) throw Error(fmt::format("{}: {}", name_, system_cause()));
}

std::uint64_t LockedFile::size() const {
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  require(end >= 0);
  return end;
}

std::string LockedFile::read(std::uint64_t offset, std::size_t length) const {
  std::string bytes(length, '\0');
  std::size_t done = 0;
  for (ssize_t count = 1; done < length && count > 0; done += count) {
    count = pread(descriptor_, &bytes[done], length - done, static_cast<off_t>(offset + done));
    require(count >= 0);
  }
  bytes.resize(done);
  return bytes;
}

void LockedFile::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    require(count >= 0);
    bytes.remove_prefix(count);
  }
}

void LockedFile::clear() const { require(ftruncate(descriptor_, 0) == 0); }

void LockedFile::unlock() const { flock(descriptor_, LOCK_UN); }

void LockedFile::sync() const { require(fdatasync(descriptor_) == 0); }

AtomicFile::AtomicFile(const fs::path& path)
    : path_(resolved(path)),
      partial_(path_.parent_path() / fmt::format(".{}.partial", path_.filename().string())),
      file_(partial_) {
  file_.clear();
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

bool AtomicFile::changes_nothing() const {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream before(path_);
  std::ifstream after(partial_);
  return std::equal(Bytes(before), Bytes(), Bytes(after), Bytes());
}

void AtomicFile::commit() {
  file_.sync();
  std::error_code error;
  fs::rename(partial_, path_, error);
  if (error) throw Error(fmt::format("{}: {}", printable(path_.string(), 4096), error.message()));
  partial_.clear();
}

}  // namespace gavel
