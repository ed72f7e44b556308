#include "kernels/kernel_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "support/files.hpp"
#include "support/hash.hpp"

namespace gavel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_entries = 128;

/// An entry is code that will be run, and it gives a problem's formulas away.
bool make_private(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat state{};
  return stat(folder.c_str(), &state) == 0 && state.st_uid == geteuid() &&
         (state.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

void drop_oldest(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".cubin") entries.emplace_back(entry.last_write_time(), entry);
  }
  std::ranges::sort(entries, std::greater());
  for (; entries.size() > most_entries; entries.pop_back()) fs::remove(entries.back().second);
}

}  // namespace

fs::path usual_cache_folder() {
  if (const char* cache = secure_getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
    return fs::path(cache) / "gavel";
  }
  const char* home = secure_getenv("HOME");
  return home == nullptr ? fs::path() : fs::path(home) / ".cache" / "gavel";
}

std::string cached(const fs::path& folder, std::string_view key,
                   const std::function<std::string()>& make) {
  if (!make_private(folder)) return make();
  const fs::path path = folder / (Hash().add(key).digits() + ".cubin");
  const auto checksum = [&](std::string_view body) { return Hash().add(body).add(key).digits(); };
  std::ifstream file(path, std::ios::binary);
  std::string check;
  std::getline(file, check);
  std::string body = (std::ostringstream() << file.rdbuf()).str();
  if (check == checksum(body)) return body;

  body = make();
  try {
    AtomicFile entry(path);
    entry.append(checksum(body) + '\n' + body);
    entry.commit();
    drop_oldest(folder);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it only saves time.
  }
  return body;
}

}  // namespace gavel
