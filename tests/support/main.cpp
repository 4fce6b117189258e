#include <cstdlib>
#include <iostream>

#if CATCH2_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#endif

#include "tests/support/catch.hpp"

namespace {

/// The suites' SKIP_RETURN_CODE.
constexpr int skipped_status = 77;

bool skipped = false;

}  // namespace

void skip(const std::string& reason) {
  std::cout << "Skipped: " << reason << '\n';
  skipped = true;
}

int main(int argc, char** argv) {
  if (Catch::Session().run(argc, argv) != 0) return EXIT_FAILURE;
  if (!skipped) return EXIT_SUCCESS;
  return std::getenv("CI") != nullptr ? EXIT_FAILURE : skipped_status;
}
