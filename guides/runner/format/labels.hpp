#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guides/runner/format/scenario.hpp"

namespace guide {

/// `other` is any bold label that means nothing to the runner, such as **Note:**.
enum class Label { tags, server, task, expected_behavior, criteria, approvals, examples, other };

/// A label with the rest of its line, and the lines that follow it.
struct Section {
  Label label;
  std::vector<std::string> lines;
};

/// The section that this line starts, if it starts one. Both throw Mistake.
[[nodiscard]] std::optional<Section> find_label(const std::string& line);
void apply_section(const Section& section, Scenario& scenario);

}  // namespace guide
