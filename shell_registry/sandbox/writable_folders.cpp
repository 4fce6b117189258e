#include "shell_registry/sandbox/writable_folders.hpp"

#include <algorithm>

#include "base/private_files.hpp"
#include "shell_registry/sandbox/credentials.hpp"
#include "shell_registry/sandbox/denied_paths.hpp"
#include "shell_registry/sandbox/git_layout.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

using Unsafe = error::UnsafeFolder::Cause;

/// Why `folder` can't be made writable, if it holds something that commands must not change. Landlock has no
/// deny rules, so it can't exempt part of a folder.
std::optional<error::UnsafeFolder> hole_in(const fs::path& asked, const fs::path& folder,
                                           const Sandbox& sandbox, const Paths& denied) {
  if (controls(folder, base::temporary_folder()))
    return {{asked, Unsafe::holds_temporary, base::temporary_folder()}};
  for (const fs::path& guarded : sandbox.guarded) {
    if (controls(folder, guarded)) return {{asked, Unsafe::holds_guarded, guarded}};
  }
  if (sandbox.isolation) {
    const auto is_folder = [&](const fs::path& path) { return resolve_links(path).target == folder; };
    if (std::ranges::any_of(denied, is_folder)) return {{asked, Unsafe::unreadable}};
    if (std::ranges::any_of(find_credentials(), is_folder)) return {{asked, Unsafe::credentials}};
  }
  return std::nullopt;
}

}  // namespace

Outcome<std::vector<fs::path>> writable_folders(const Sandbox& sandbox,
                                                const std::vector<fs::path>& workspace) {
  std::vector<fs::path> asked = workspace;
  asked.insert(asked.end(), sandbox.writable.begin(), sandbox.writable.end());
  const Paths denied =
      DeniedPaths(sandbox.isolation ? sandbox.isolation->unreadable : Paths(), workspace).as_paths();
  std::vector<fs::path> folders;
  for (const fs::path& path : asked) {
    std::error_code failed;
    folders.push_back(fs::canonical(path, failed));
    if (failed) return error::UnsafeFolder{.folder = path, .cause = Unsafe::system, .system_error = failed};
    if (!fs::is_directory(folders.back(), failed)) return error::UnsafeFolder{path, Unsafe::no_folder};
    if (auto hole = hole_in(path, folders.back(), sandbox, denied)) return std::move(*hole);
  }
  for (std::size_t index = 0; index < workspace.size(); ++index) {
    const auto git = outside_git_folder(folders[index], folders);
    if (!git || hole_in(*git, *git, sandbox, denied)) continue;
    asked.push_back(*git);
    folders.push_back(*git);
  }

  // Keep only the outermost folders, since a command could replace an inner one with a link for the next
  // shell to follow.
  std::vector<fs::path> outermost;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    bool nested = false;
    for (const fs::path& other : folders) {
      if (lies_in(folders[index], other)) {
        nested |= folders[index] != other;
      } else if (controls(other, asked[index])) {
        return error::UnsafeFolder{asked[index], Unsafe::replaceable, other, folders[index]};
      }
    }
    if (!nested) outermost.push_back(folders[index]);
  }
  return outermost;
}

}  // namespace shell_registry
