#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace shell_registry {

/// How unread output is cut to a limit.
struct CutStyle {
  /// Whether the limit counts bytes instead of characters.
  bool counts_bytes = false;
  /// If a command has failed and its output is too long, try dropping a compiler's repeated warnings before
  /// cutting its middle.
  bool folds_warnings = false;
};

/// Part of one command's output: clean UTF-8.
struct Excerpt {
  /// Present when `text` was cut, paged, searched or silenced.
  struct Extent {
    std::uint64_t total_lines = 0;
    std::uint64_t omitted_lines = 0;
    /// The first line that was left out or cut short, to go on reading from.
    std::optional<std::uint64_t> next_line;
    /// A file with the command's clean text. Absent if it could not be written.
    std::optional<std::string> file;
  };
  /// Present when some of the command's output is gone for good.
  struct Loss {
    std::uint64_t bytes = 0;
    /// The system's reason, such as a full disk. Absent when it was the spool limit.
    std::optional<std::string> system_error;
  };

  std::string text;
  std::optional<Extent> extent;
  std::optional<Loss> loss;
};

}  // namespace shell_registry
