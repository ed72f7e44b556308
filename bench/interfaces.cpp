// Times the public library, as a user's program would call it, and prints one JSON object.
//
//   gavel_interfaces FILE COUNT   loads and solves it so many times

#include <sys/resource.h>

#include <gavel/gavel.hpp>
#include <iostream>
#include <span>

namespace {

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1000;
}

}  // namespace

int main(int argc, char** argv) try {
  using Clock = std::chrono::steady_clock;
  const std::span words(argv, argc);
  if (words.size() != 3) throw gavel::Error("usage: gavel_interfaces FILE COUNT");
  const int count = std::stoi(words[2]);
  double early = 0;
  const auto start = Clock::now();
  for (int k = 0; k < count; ++k) {
    if (!gavel::solve(gavel::Problem::load(words[1])).has_point()) throw gavel::Error("no point");
    if (k == count / 10) early = peak_megabytes();
  }
  std::cout << R"({"seconds": )"
            << std::chrono::duration<double>(Clock::now() - start).count() / count
            << R"(, "growth": )" << peak_megabytes() - early << "}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
