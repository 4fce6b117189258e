#include "shell_registry/sandbox/writable_folders.hpp"

#include <algorithm>

#include "base/posix/private_files.hpp"
#include "shell_registry/sandbox/credentials.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

Error unsafe_folder(const fs::path& folder, const std::string& cause) {
  return error::Failed{"The sandbox can't allow writing in " + folder.string() + ": " + cause + "."};
}

/// Landlock has no deny rules, so nothing inside a writable folder can be kept safe.
std::optional<std::string> hole_in(const fs::path& folder, const Sandbox& sandbox) {
  if (controls(folder, base::temporary_folder())) {
    return "it contains " + base::temporary_folder().string() +
           ", which holds the files that shells source. Choose a narrower folder, or move TMPDIR";
  }
  for (const fs::path& guarded : sandbox.guarded) {
    if (controls(folder, guarded)) {
      return "it contains " + guarded.string() +
             ", where the server keeps sockets or recordings that confined commands must not change. Choose "
             "folders that are apart";
    }
  }
  if (sandbox.isolation) {
    const auto is_folder = [&](const fs::path& path) { return resolve_links(path).target == folder; };
    if (std::ranges::any_of(sandbox.isolation->unreadable, is_folder)) return "it is also to be unreadable";
    if (std::ranges::any_of(find_credentials(), is_folder))
      return "it holds credentials, which isolation hides";
  }
  return std::nullopt;
}

}  // namespace

Outcome<std::vector<fs::path>> writable_folders(const Sandbox& sandbox,
                                                const std::vector<fs::path>& workspace) {
  std::vector<fs::path> asked = workspace;
  asked.insert(asked.end(), sandbox.writable.begin(), sandbox.writable.end());
  std::vector<fs::path> folders;
  for (const fs::path& path : asked) {
    std::error_code failed;
    folders.push_back(fs::canonical(path, failed));
    if (failed) return unsafe_folder(path, failed.message());
    if (!fs::is_directory(folders.back(), failed)) return unsafe_folder(path, "it is not a folder");
    if (const auto hole = hole_in(folders.back(), sandbox)) return unsafe_folder(path, *hole);
  }

  // A command can replace any folder inside a writable one with a link, for the next shell to follow.
  std::vector<fs::path> outermost;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    bool nested = false;
    for (const fs::path& other : folders) {
      if (lies_in(folders[index], other)) {
        nested |= folders[index] != other;
      } else if (controls(other, asked[index])) {
        return unsafe_folder(asked[index], "the way there leads through " + other.string() +
                                               ", where a confined command could have made a link. If " +
                                               folders[index].string() + " is meant, give that path");
      }
    }
    if (!nested) outermost.push_back(folders[index]);
  }
  return outermost;
}

}  // namespace shell_registry
