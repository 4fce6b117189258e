#pragma once

// Where git keeps what. The server never runs git, since a repository's configuration can make that run code.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// The text of a file of git's. Empty unless it is a regular file of at most a megabyte.
std::string read_git_file(const std::filesystem::path& path);

struct GitSetting {
  /// The section and the key are in lower case. The section includes its subsection.
  std::string section;
  std::string key;
  std::string value;
};

/// Returns only the settings that have a value.
std::vector<GitSetting> parse_git_config(std::string_view text);

/// `tree`/.git, or what that names if it is a file, as in a linked work tree or a submodule.
std::optional<std::filesystem::path> git_folder_of(const std::filesystem::path& tree);

/// The folder with the objects and branches, which a linked work tree shares with the main one.
std::filesystem::path common_folder_of(const std::filesystem::path& git);

/// The git folder outside `tree` that a commit writes to, if `tree` is a linked work tree or a submodule. A
/// command can point `tree`/.git anywhere, so the folder counts only if it is outside `writable` and points
/// back at `tree`.
std::optional<std::filesystem::path> outside_git_folder(const std::filesystem::path& tree,
                                                        const Paths& writable);

}  // namespace shell_registry
