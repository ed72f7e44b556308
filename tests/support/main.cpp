#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "support/catch.hpp"

namespace gavel::test {
namespace {

bool skipped = false;

}  // namespace

void skip(std::string_view reason) {
  std::cout << "SKIPPED: " << reason << '\n';
  skipped = true;
}

}  // namespace gavel::test

int main(int argc, char** argv) {
  constexpr int skip_status = 77;
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return gavel::test::skipped ? skip_status : 0;
}
