#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "guides/runner/client/process.hpp"

namespace guide {

/// A mistake in something that the user wrote.
struct Mistake : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A mistake, with its place.
struct Malformed : std::runtime_error {
  Malformed(const std::filesystem::path& file, int line, const std::string& cause)
      : runtime_error(file.string() + ":" + std::to_string(line) + ": " + cause) {}
};

/// Guides, assets and lists larger than this are refused.
inline constexpr size_t max_file_bytes = size_t{8} << 20;

/// The bytes of a regular file within the limit. Throws Mistake or std::system_error.
[[nodiscard]] std::string read_bounded(const std::filesystem::path& file);

/// The lines of a UTF-8 file, without a byte-order mark or line endings. Throws Malformed.
[[nodiscard]] std::vector<std::string> read_lines(const std::filesystem::path& file);

/// The lines of a list file that are neither blank nor `#` comments, trimmed, by their numbers.
[[nodiscard]] std::map<int, std::string> read_entries(const std::filesystem::path& file);

/// A file of `NAME=value` lines. Throws Malformed.
[[nodiscard]] Environment read_environment(const std::filesystem::path& file);

/// Splits at blanks that are outside quotes and `{{placeholders}}`, and drops the quotes. Throws Mistake.
[[nodiscard]] std::vector<std::string> split_words(const std::string& line);

}  // namespace guide
