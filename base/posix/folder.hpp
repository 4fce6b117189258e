#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace base {

struct FolderEntry {
  enum class Kind { folder, link, other };

  std::string name;
  Kind kind;
};

/// Up to `most` entries, in no order. Nothing if it can't be opened, and then `errno` says why. It takes a
/// fraction of the time of std::filesystem, which builds a path for each entry.
std::optional<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder, std::size_t most);

/// The entries whose names are numbers, as under /proc.
std::optional<std::vector<int>> numbered_entries(const std::string& folder);

}  // namespace base
