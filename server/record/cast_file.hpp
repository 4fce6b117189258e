#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "shell_registry/results.hpp"

namespace server {

/// An asciicast v2 file that holds whole lines at every moment, whatever stops the writing.
class CastFile {
 public:
  enum class Stream : char { output = 'o', input = 'i' };

  /// Makes a new private file in `folder`. Throws std::system_error.
  CastFile(const std::filesystem::path& folder, const shell_registry::ShellInfo& shell);

  /// Adds `text`, with U+FFFD for bytes that are not UTF-8. If that fails, it adds none of it and throws
  /// std::system_error.
  void add(Stream stream, std::string_view text);

 private:
  void append(std::string_view lines);

  std::string path_;
  std::optional<base::File> file_;
  std::uint64_t size_ = 0;
  shell_registry::Time began_ = shell_registry::Clock::now();
};

}  // namespace server
