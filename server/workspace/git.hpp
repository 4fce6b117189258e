#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace server {

/// Both are absent if the repository keeps its HEAD in a way that only git can read.
struct GitHead {
  /// "HEAD" when detached, as git itself puts it.
  std::optional<std::string> branch;
  std::optional<std::string> detached_at;
};

/// The HEAD of the repository or worktree that `folder` is in, if any. It is read from the files, without
/// running git.
std::optional<GitHead> find_git_head(const std::filesystem::path& folder);

}  // namespace server
