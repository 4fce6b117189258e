#pragma once

#include <cstdint>
#include <optional>

#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/output/limits.hpp"
#include "shell_registry/output/output_view.hpp"

namespace shell_registry {

/// The text from `offset`, which is on line `line`, with only the first warning for each of a compiler's -W
/// options. Nothing unless that is within the limits. The extent lacks the file.
std::optional<Excerpt> fold_warnings(const OutputView& text, std::uint64_t offset, std::uint64_t line,
                                     Limits limits);

}  // namespace shell_registry
