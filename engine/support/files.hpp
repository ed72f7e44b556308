#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace gavel {

/// A file that no other run has open in this way. Failures throw `Error`, with its name and the
/// cause.
class LockedFile {
 public:
  /// Opens or makes it, to read and to append. Throws `InputError`.
  explicit LockedFile(const std::filesystem::path& path);
  /// One with no name, which goes when this does.
  LockedFile();
  ~LockedFile();
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t length) const;
  void append(std::string_view bytes) const;
  void clear() const;
  void unlock() const;
  /// Waits until it is on the disk.
  void sync() const;

 private:
  void require(bool worked) const;

  std::string name_;
  int descriptor_;
};

/// A file that takes its name only once it is whole. Until then it is a hidden one beside that.
class AtomicFile {
 public:
  /// Throws `InputError` if nothing can be written there.
  explicit AtomicFile(const std::filesystem::path& path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void append(std::string_view bytes) const { file_.append(bytes); }
  /// Whether the file that has the name now holds just the same.
  [[nodiscard]] bool changes_nothing() const;
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  LockedFile file_;
};

/// Whether there is nothing at `path` but, at most, an empty file or one that starts with
/// `signature`.
[[nodiscard]] bool may_replace(const std::filesystem::path& path, std::string_view signature);

/// A message about a whole file.
[[nodiscard]] std::string fault_in(const std::filesystem::path& path, std::string_view cause);

}  // namespace gavel
