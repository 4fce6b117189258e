#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace shell_registry {

inline std::uint64_t count_newlines(std::string_view text) {
  // A fixed length and a one-byte sum are what GCC needs to vectorise this at -O2.
  constexpr std::size_t stride = 128;
  std::uint64_t total = 0;
  for (; text.size() >= stride; text.remove_prefix(stride)) {
    std::uint8_t sum = 0;
    for (std::size_t at = 0; at < stride; ++at) sum += text[at] == '\n' ? 1 : 0;
    total += sum;
  }
  return total + std::ranges::count(text, '\n');
}

/// An unfinished last line counts.
inline std::uint64_t count_lines(std::string_view text) {
  return count_newlines(text) + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

/// The first `count` lines, or all.
inline std::string_view first_lines(std::string_view text, std::uint64_t count) {
  std::size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = std::min(text.find('\n', end), text.size() - 1) + 1;
  return text.substr(0, end);
}

/// Where the line that `offset` is in starts.
inline std::size_t line_start(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).rfind('\n') + 1;
}

/// Where the line that `offset` is in ends, before its newline.
inline std::size_t line_end(std::string_view text, std::size_t offset) {
  return std::min(text.find('\n', offset), text.size());
}

/// The last `count` lines, or all.
inline std::string_view last_lines(std::string_view text, std::uint64_t count) {
  std::size_t begin = text.size();
  for (; count > 0 && begin > 0; --count) begin = line_start(text, begin - 1);
  return text.substr(begin);
}

}  // namespace shell_registry
