#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "guides/runner/scenarios/outcome.hpp"

namespace guide {

/// An earlier run, to compare outcomes with. Times, pids and scratch paths are no difference.
class Baseline {
 public:
  /// Takes any of a run's three reports, and reads the JSON one. Throws Mistake.
  explicit Baseline(std::filesystem::path report);

  /// How the outcome differs from the earlier run's, in words. A long list is cut.
  [[nodiscard]] std::vector<std::string> differences(const Outcome& outcome) const;
  /// The earlier run's scenarios that these outcomes lack.
  [[nodiscard]] std::vector<std::string> missing_from(const std::vector<Outcome>& outcomes) const;

 private:
  std::map<std::string, Json> scenarios_;
};

}  // namespace guide
