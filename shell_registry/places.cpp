#include "shell_registry/places.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <pwd.h>
#include <unistd.h>

#include "shell_registry/pty/private_files.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

/// Leaves a ~name that is nobody's as it is, like a shell.
std::string expand_home(const std::string& path) {
  if (!path.starts_with('~')) return path;
  const auto slash = std::min(path.find('/'), path.size());
  const std::string user = path.substr(1, slash - 1);
  const char* home = user.empty() ? std::getenv("HOME") : nullptr;
  if (home == nullptr) {
    const passwd* entry = user.empty() ? ::getpwuid(::getuid()) : ::getpwnam(user.c_str());
    if (entry == nullptr) return path;
    home = entry->pw_dir;
  }
  return home + path.substr(slash);
}

fs::path without_final_slash(const fs::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

bool lies_in(const fs::path& inner, const fs::path& outer) {
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

/// Whether writing in `folder` could change what `path` leads to: it holds the place itself, or any link or
/// folder on the way there.
bool controls(const fs::path& folder, const fs::path& path) {
  std::error_code ignored;
  fs::path way;
  for (const fs::path& part : fs::absolute(path)) {
    way /= part;
    if (lies_in(fs::weakly_canonical(way, ignored), folder)) return true;
  }
  return false;
}

}  // namespace

Outcome<std::string> resolve_directory(const std::string& asked, const std::string& base) {
  if (asked.find('\0') != std::string::npos) return error::BadDirectory{asked, "It contains a NUL byte"};
  const std::string path = without_final_slash((fs::path(base) / expand_home(asked)).lexically_normal());
  if (::access((path + "/.").c_str(), X_OK) != 0) return error::BadDirectory{path, std::strerror(errno)};
  return path;
}

Outcome<std::vector<fs::path>> writable_folders(const Sandbox& sandbox,
                                                const std::vector<fs::path>& workspace) {
  std::vector<fs::path> folders = workspace;
  folders.insert(folders.end(), sandbox.writable.begin(), sandbox.writable.end());
  for (fs::path& folder : folders) {
    const std::string refusal = "The sandbox can't allow writing in " + folder.string() + ": ";
    std::error_code failed;
    folder = fs::canonical(folder, failed);
    if (failed) return error::Failed{refusal + failed.message() + "."};
    if (!fs::is_directory(folder, failed)) return error::Failed{refusal + "it is not a folder."};

    // Landlock has no deny rules, so nothing inside a writable folder can be kept safe.
    if (controls(folder, temporary_folder())) {
      return error::Failed{
          refusal + "it contains " + temporary_folder().string() +
          ", which holds the files that shells source. Choose a narrower folder, or move TMPDIR."};
    }
    for (const fs::path& guarded : sandbox.guarded) {
      if (controls(folder, guarded) || lies_in(folder, fs::weakly_canonical(guarded, failed))) {
        return error::Failed{refusal + "it overlaps " + guarded.string() +
                             ", which holds the sockets that servers listen on. Choose a narrower folder."};
      }
    }
  }
  return folders;
}

}  // namespace shell_registry
