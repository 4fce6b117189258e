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

  /// In words; at most a screenful.
  [[nodiscard]] std::vector<std::string> differences(const Outcome& outcome) const;
  /// The earlier run's scenarios that these outcomes lack.
  [[nodiscard]] std::vector<std::string> missing_from(const std::vector<Outcome>& outcomes) const;

 private:
  std::map<std::string, Json> scenarios_;
};

}  // namespace guide
