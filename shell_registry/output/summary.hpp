#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "shell_registry/output/error_finder.hpp"
#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/output/limits.hpp"
#include "shell_registry/output/output_view.hpp"

namespace shell_registry {

/// The text from `offset`, if all of it is within the limits.
std::optional<std::string> whole_text(const OutputView& text, std::uint64_t offset, Limits limits);
/// The text from `offset`, which is on line `line`, cut down to the limits. Runs of equal lines are folded.
/// If that is not enough, the middle goes, apart from its errors. The extent lacks the file.
Excerpt summarise(const OutputView& text, std::uint64_t offset, std::uint64_t line, Limits limits,
                  const ErrorFinder& errors);

/// Adds the line `[... remark ...]`.
void add_remark(std::string& text, const std::string& remark);
/// "line 4" or "lines 4 to 9".
std::string name_lines(std::uint64_t first, std::uint64_t last);

}  // namespace shell_registry
