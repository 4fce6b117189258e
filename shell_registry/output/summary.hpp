#pragma once

#include <cstdint>
#include <string>

#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/output/output_view.hpp"

namespace shell_registry {

struct Limits {
  std::size_t characters;
  std::uint64_t lines;
};

/// The text from `offset`, which is on line `line`: all of it, or its head and its tail with a line between
/// them that says what is missing. An extent that it gives lacks the file.
Excerpt head_and_tail(const OutputView& text, std::uint64_t offset, std::uint64_t line, Limits limits);

/// Adds a line of our own, set apart from the command's.
void add_remark(std::string& text, const std::string& remark);
/// "line 4" or "lines 4 to 9".
std::string name_lines(std::uint64_t first, std::uint64_t last);

}  // namespace shell_registry
