#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell_registry/sandbox/folder_search.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// What the patterns of --deny-read stand for. As in .gitignore, one without a slash matches at any depth.
class DeniedPaths {
 public:
  static constexpr std::size_t max_folders = 100'000;
  static constexpr std::size_t max_entries = 1'000'000;
  static constexpr std::size_t max_matches = 2'000;

  struct Found {
    Paths paths;
    /// A pattern that has reached one of the limits.
    std::optional<std::string> cut_short;
  };

  DeniedPaths(const Paths& patterns, const Paths& workspace);

  /// Where each pattern leads if it is taken for a plain path. These need not exist.
  [[nodiscard]] const Paths& as_paths() const { return as_paths_; }
  /// Returns `as_paths`, and every file that matches a pattern now.
  Found find();

 private:
  struct Pattern {
    std::string text;
    /// The part before the first wildcard, and the names after that.
    std::filesystem::path root;
    std::vector<std::string> names;
    FolderSearch search;
  };

  void add(const std::filesystem::path& pattern, std::filesystem::path root);

  Paths as_paths_;
  std::vector<Pattern> patterns_;
};

}  // namespace shell_registry
