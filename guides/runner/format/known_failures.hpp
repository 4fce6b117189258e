#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "guides/runner/format/scenario.hpp"

namespace guide {

/// Where each scenario that is expected to fail is listed, and why, by the scenario's name.
using KnownFailures = std::map<std::string, std::string>;

/// Reads lines of `GUIDE:ID reason` from `list`, or else from the known-failures.txt beside each guide.
/// Throws Malformed, also for an id that its guide doesn't have.
[[nodiscard]] KnownFailures read_known_failures(const std::vector<Scenario>& scenarios,
                                                const std::optional<std::filesystem::path>& list);

}  // namespace guide
