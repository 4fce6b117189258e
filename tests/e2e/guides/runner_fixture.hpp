#pragma once

#include <string>
#include <vector>

#include "tests/support/harness/fixture.hpp"

namespace harness {

/// What a run of shell-registry-guide left.
struct GuideRun {
  int status;
  /// stdout, then stderr.
  std::string console;
  /// Empty if it wrote no reports.
  std::filesystem::path stem;
  std::string markdown, junit;
  Json report;

  /// The JSON report's entry for the first scenario with this id.
  [[nodiscard]] Json scenario(const std::string& id) const;
};

/// Scratch folders in which to write guides and run the runner.
class RunnerFixture : public Fixture {
 public:
  [[nodiscard]] guide::Launch runner(std::vector<std::string> arguments) const;
  GuideRun run(std::vector<std::string> arguments);
};

/// A guide's text for a scenario's heading, and for a call block.
[[nodiscard]] std::string heading(const std::string& id);
[[nodiscard]] std::string block(const std::string& json);
/// A scenario that runs `command`, and expects `output`.
[[nodiscard]] std::string one_call(const std::string& id, const std::string& command,
                                   const std::string& output);

}  // namespace harness
