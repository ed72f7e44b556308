#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gavel/sweep.hpp"

namespace gavel::cli {

enum class Command : std::uint8_t { solve, eval, sweep, compare, verify, convert, ampl };

struct Arguments {
  Command command = Command::solve;
  std::string file;
  std::string point_file;
  std::string certificate_file;
  std::vector<std::string> settings;  ///< Each is NAME=VALUE.
  Format format = Format::by_extension;
  bool json = false;
  bool wolfram = false;
  std::string table_file;
  std::vector<std::string> grids;  ///< Each is NAME=FROM:TO:COUNT.
  std::string report_file;
  Options options;
  SweepOptions sweep;
};

/// Empty once it has printed the help or the version. Throws `InputError` for bad usage.
[[nodiscard]] std::optional<Arguments> parse_arguments(const std::vector<std::string>& words);

}  // namespace gavel::cli
