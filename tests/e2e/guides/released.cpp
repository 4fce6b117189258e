// Guides and a report from an earlier release. tests/e2e/released/README.md says how they were made.

#include "tests/e2e/guides/runner_fixture.hpp"
#include "tests/support/catch.hpp"

using namespace harness;

TEST_CASE("the guides of release 0.2.0 pass, given that release's default for --on-timeout") {
  RunnerFixture t;
  const auto run =
      t.run({"--server", "'" + built() + "' --on-timeout interrupt", RELEASED_DIR "/0.2.0/guides"});
  INFO(run.console);
  CHECK(run.status == 0);
  says(run.console, {"PASS: 13 passed in"});
}

TEST_CASE("a report of release 0.2.0 serves for a comparison") {
  RunnerFixture t;
  const auto run =
      t.run({"--compare-with", RELEASED_DIR "/0.2.0/tour-report.json", RELEASED_DIR "/0.2.0/guides/tour.md"});
  for (const char* id : {"1", "2", "3"})
    has(run.scenario(id), {{"status", "PASS"}, {"differences", nullptr}});
  // Since that release, a timeout leaves the command running by default.
  says(run.scenario("4")["differences"], {R"(result.status was "timed-out", and is "running")"});
}
