#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "guides/runner/format/scenario.hpp"

namespace guide {

/// The scenarios of these guides, and of all guides under these folders. Throws Mistake, which lists every
/// guide that is malformed.
[[nodiscard]] std::vector<Scenario> load_guides(const std::vector<std::filesystem::path>& paths);

/// A scenario must match one entry of each list that is not empty. The id `1` also selects 1.2, but not 10.
struct Selection {
  std::vector<std::string> ids, tags;
};

/// Throws Mistake if nothing is selected, or an entry matches no scenario.
[[nodiscard]] std::vector<Scenario> select(std::vector<Scenario> scenarios, const Selection& selection);

}  // namespace guide
