#include "shell_registry/sandbox/writable_folders.hpp"

#include <algorithm>

#include "base/posix/private_files.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

/// As many as the kernel follows.
constexpr int max_links = 40;

bool lies_in(const fs::path& inner, const fs::path& outer) {
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

/// Whether writing in `folder` could change what `path` leads to: it holds the place itself, or any link or
/// folder on the way there.
bool controls(const fs::path& folder, const fs::path& path, int links_left = max_links) {
  std::error_code ignored;
  fs::path way;
  for (const fs::path& part : fs::absolute(path)) {
    const fs::path next = way / part;
    if (fs::is_symlink(next, ignored) && links_left > 0 &&
        controls(folder, way / fs::read_symlink(next, ignored), links_left - 1)) {
      return true;
    }
    way = fs::weakly_canonical(next, ignored);
    if (lies_in(way, folder)) return true;
  }
  return false;
}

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
