#pragma once

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <vector>

#include "support/catch.hpp"

namespace gavel::test {

inline std::vector<std::filesystem::path> files_in(const char* folder) {
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  REQUIRE_FALSE(files.empty());
  return files;
}

inline nlohmann::json meta_of(const std::filesystem::path& path) {
  return nlohmann::json::parse(std::ifstream(path))["meta"];
}

}  // namespace gavel::test
