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
  const auto error = registry_.set_workspace(folders_);
  if (!error) return;
  if (!follows_roots_) throw std::runtime_error(explain(*error));
  // A sandbox may refuse ~ or / as a workspace, but clients start servers there and name the project later.
  // So go on, unless the error stays without any workspace, as that of a bad --allow-write does.
  if (const auto lasting = registry_.set_workspace({})) throw std::runtime_error(explain(*lasting));
  refuse("No shell can be opened until the client names a workspace. ", *error, spdlog::level::warn);
}

void Workspace::refuse(const std::string& situation, const shell_registry::Error& error,
                       spdlog::level::level_enum level) {
  refusal_ = situation + explain(error) +
             " Ask the user to open another folder, or to start the server with --workspace.";
  log_.log(level, *refusal_);
}

void Workspace::fall_back_on(const std::filesystem::path& folder) {
  std::error_code failure;
  if (!follows_roots_ || initial_ == Folders{folder} || !is_directory(folder, failure)) return;
  initial_ = {folder};
  adopt(roots_);
}

void Workspace::adopt(const Folders& roots) {
  roots_ = roots;
  Folders usable;
  Folders as_named;
  for (const auto& root : roots) {
    std::error_code failure;
    auto folder = canonical(root, failure);
    if (!is_directory(folder, failure)) {
      log_.warn("skipping the client's root {}, which is no directory here", root.string());
    } else if (std::ranges::count(usable, folder) == 0) {
      usable.push_back(std::move(folder));
      as_named.push_back(root);
    }
  }
  if (usable.empty()) usable = as_named = initial_;

  // Have the sandbox check the roots as they were named too, since a confined command may have made a
  // symbolic link on the way to one.
  auto error = registry_.set_workspace(as_named);
  if (!error) error = registry_.set_workspace(usable);
  if (error) {
    refuse("No shell can be opened in the client's workspace. ", *error, spdlog::level::err);
  } else {
    refusal_.reset();
    folders_ = std::move(usable);
  }
}

}  // namespace server
