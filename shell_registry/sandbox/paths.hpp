#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace shell_registry {

using Paths = std::vector<std::filesystem::path>;

/// Whether `inner` is `outer` or below it, going by their names alone.
bool lies_in(const std::filesystem::path& inner, const std::filesystem::path& outer);
bool lies_in_any(const std::filesystem::path& inner, const Paths& folders);

/// Whether writing in `folder` could change what `path` leads to: it holds the place itself, or any link or
/// folder on the way there.
bool controls(const std::filesystem::path& folder, const std::filesystem::path& path);

/// Where a path leads, and through which symbolic links. In these paths, only the last name can be a link.
struct ResolvedPath {
  std::filesystem::path target;
  Paths links;
};

/// The target need not exist.
ResolvedPath resolve_links(const std::filesystem::path& path);

/// The paths that an entry in policy.hpp stands for: the one in `home`, and another if a variable such as
/// XDG_CONFIG_HOME has moved its folder.
Paths places_in_home(const std::filesystem::path& home, std::string_view entry);

}  // namespace shell_registry
