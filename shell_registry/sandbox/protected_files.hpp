#pragma once

#include <functional>
#include <map>
#include <set>

#include "shell_registry/sandbox/folder_search.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// Finds the files and folders that a program outside the sandbox will run or obey: those in and around the
/// writable folders, the user's own, and this executable.
class ProtectedFiles {
 public:
  /// The paths may lead through links.
  struct Found {
    /// Maps each protected file to its cause: the git folder or the configuration file that makes it
    /// protected. The cause is empty if the file's name alone does.
    std::map<std::filesystem::path, std::filesystem::path> files;
    std::set<std::filesystem::path> git_folders;
    /// The paths that could not be looked at. A command could lock a folder to hide what is in it from the
    /// search.
    std::set<std::filesystem::path> locked;
  };
  /// Whether the repository with this git folder and work tree is to be passed over.
  using Exempt = std::function<bool(const std::filesystem::path& git, const std::filesystem::path& tree)>;

  explicit ProtectedFiles(Paths writable);

  Found find(const Exempt& is_exempt);

 private:
  Paths writable_;
  FolderSearch folders_;
};

}  // namespace shell_registry
