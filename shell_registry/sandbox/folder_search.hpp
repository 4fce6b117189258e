#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// Looks for names in folder trees, nearer folders first. It follows no link, and does not enter .git or
/// node_modules. It runs around every command, so it lists again only the folders that have changed.
class FolderSearch {
 public:
  struct Limits {
    /// At 0, only the roots themselves are listed.
    std::size_t depth;
    std::size_t folders;
    std::size_t entries;
  };
  /// Gets a folder and the wanted names in it, and says whether to look below it.
  using Visit =
      std::function<bool(const std::filesystem::path& folder, const std::vector<std::string>& names)>;
  struct Gaps {
    /// The folders that could not be listed for lack of permission.
    Paths locked;
    bool has_too_many = false;
  };

  FolderSearch(Limits limits, std::function<bool(const std::string& name)> is_wanted)
      : limits_(limits), is_wanted_(std::move(is_wanted)) {}

  Gaps run(const Paths& roots, const Visit& visit);

 private:
  struct Listing {
    /// The folder's inode and change time. Left unset if the folder changed so recently that another change
    /// could get the same time.
    std::pair<std::uint64_t, std::int64_t> version;
    std::size_t size = 0;
    std::vector<std::string> wanted;
    std::vector<std::string> folders;
  };

  /// False, with `errno` set, if the folder can't be listed.
  bool refresh(const std::string& folder, Listing& listing) const;

  Limits limits_;
  std::function<bool(const std::string&)> is_wanted_;
  std::unordered_map<std::string, Listing> listings_;
};

}  // namespace shell_registry
