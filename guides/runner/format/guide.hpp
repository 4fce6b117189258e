#pragma once

#include <filesystem>
#include <vector>

#include "guides/runner/format/scenario.hpp"

namespace guide {

/// A guide's scenarios, with everything checked that can be before they run. Throws Malformed.
/// Empty for Markdown that shows no sign of being a guide.
[[nodiscard]] std::vector<Scenario> read_guide(const std::filesystem::path& file);

}  // namespace guide
