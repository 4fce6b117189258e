#include "server/workspace/workspace.hpp"

#include <algorithm>

#include "server/render/errors.hpp"

namespace server {

Workspace::Workspace(shell_registry::Registry& registry, const Folders& chosen, Log& log,
                     const std::filesystem::path& directory)
    : registry_(registry),
      log_(log),
      follows_roots_(chosen.empty()),
      initial_(follows_roots_ ? Folders{directory.empty() ? std::filesystem::current_path() : directory}
                              : chosen),
      folders_(initial_) {
  if (const auto error = registry_.set_workspace(folders_)) throw std::runtime_error(explain(*error));
}

void Workspace::adopt(const Folders& roots) {
  Folders usable;
  Folders as_named;
  for (const auto& root : roots) {
    std::error_code failure;
    auto folder = canonical(root, failure);
    if (!is_directory(folder, failure)) {
      log_.write(LogLevel::warn,
                 "skipping the client's root " + root.string() + ", which is no directory here");
    } else if (std::ranges::count(usable, folder) == 0) {
      usable.push_back(std::move(folder));
      as_named.push_back(root);
    }
  }
  if (usable.empty()) usable = as_named = initial_;

  // A sandbox must see the links on the way to a root: a confined command may have made them.
  auto error = registry_.set_workspace(as_named);
  if (!error) error = registry_.set_workspace(usable);
  if (error) {
    refusal_ = "No shell can be opened in the client's workspace. " + explain(*error) +
               " Ask the user to open another folder, or to start the server with --workspace.";
    log_.write(LogLevel::error, *refusal_);
  } else {
    refusal_.reset();
    folders_ = std::move(usable);
  }
}

}  // namespace server
