#include "shell_registry/sandbox/linux/workspace_watch.hpp"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <system_error>
#include <utility>

#include <sys/stat.h>

#include "base/linux/file_identity.hpp"
#include "shell_registry/sandbox/linux/git_index.hpp"
#include "shell_registry/sandbox/linux/quarantine.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_workspace_notes = 100;
/// How far a file's time may be off, on a file system with coarse times or with a clock of its own.
constexpr std::chrono::minutes file_time_slack{1};

/// Files get their times from this clock, which lags the usual one.
std::chrono::nanoseconds file_time_now() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

/// Whether the path no longer exists. A file in a folder that can't be entered does not count as gone.
bool is_gone(const fs::path& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

}  // namespace

WorkspaceWatch::WorkspaceWatch(Paths writable, DeniedPaths denied)
    : writable_(std::move(writable)), denied_(std::move(denied)), protected_(writable_) {}

Paths WorkspaceWatch::before_new_shell() {
  if (const auto pattern = review_denied()) {
    throw std::system_error(
        E2BIG, std::generic_category(),
        "the denied pattern " + *pattern + " takes in over " + std::to_string(DeniedPaths::max_folders) +
            " folders, " + std::to_string(DeniedPaths::max_entries) + " files or " +
            std::to_string(DeniedPaths::max_matches) + " matches, so give it a folder to start in");
  }
  const auto locked = review_protected(may_be_written());
  return {locked.begin(), locked.end()};
}

void WorkspaceWatch::begin_command() {
  if (const auto pattern = review_denied(); pattern && !std::exchange(has_told_of_cut_, true))
    add_notes({note::SearchCutShort{*pattern}});
  review_protected(may_be_written());
  ++commands_;
}

void WorkspaceWatch::end_command(bool others_run) {
  --commands_;
  others_run_ = others_run;
  review_protected(true);
}

void WorkspaceWatch::add_notes(std::vector<Note> notes) {
  for (Note& note : notes) {
    if (notes_.size() < max_workspace_notes) notes_.push_back(std::move(note));
  }
}

std::optional<std::string> WorkspaceWatch::review_denied() {
  auto found = denied_.find();
  // Forget only the files that are gone, so that one stays hidden even if a search hits its limit before
  // reaching it.
  std::erase_if(files_.denied, is_gone);
  files_.denied.insert(found.paths.begin(), found.paths.end());
  return std::move(found.cut_short);
}

std::set<fs::path> WorkspaceWatch::review_protected(bool suspect) {
  const auto began = file_time_now();
  auto& known = files_.protected_files;
  for (auto* paths : {&known, &git_folders_, &commands_folders_}) std::erase_if(*paths, is_gone);
  auto found = protected_.find(
      [&](const fs::path& git, const fs::path& tree) { return is_commands_repository(git, tree, suspect); });

  Paths admitted;
  for (const auto& [file, cause] : found.files) {
    if (known.contains(file) ||
        std::ranges::any_of(commands_folders_, [&](const fs::path& folder) { return lies_in(file, folder); }))
      continue;
    // A file that only a new configuration names, as through core.hooksPath, may be an old one of the user's.
    // It must not be moved aside.
    const bool may_be_commands =
        suspect && (cause.empty() || known.contains(cause) || git_folders_.contains(cause));
    if (!may_be_commands || admit(file)) admitted.push_back(file);
  }
  for (const fs::path& file : admitted) {
    if (const fs::path& cause = found.files.at(file); cause.empty() || !is_gone(cause)) known.insert(file);
  }
  git_folders_.merge(found.git_folders);
  if (!may_be_written()) quiet_at_ = began;
  return std::move(found.locked);
}

bool WorkspaceWatch::is_newly_made(const fs::path& folder) const {
  return lies_in_any(folder.parent_path(), writable_) &&
         base::times_of_file(folder.c_str()).made >= quiet_at_;
}

bool WorkspaceWatch::is_commands_repository(const fs::path& git, const fs::path& tree, bool suspect) {
  const auto is_commands = [&] { return commands_folders_.contains(git); };
  if (git_folders_.contains(git) || !suspect || !(is_commands() || is_newly_made(git))) return is_commands();
  commands_folders_.insert(git);
  if (is_newly_made(tree)) commands_folders_.insert(tree);
  return true;
}

bool WorkspaceWatch::admit(const fs::path& file) {
  // If a command has made `.vscode` a link to another folder, the link must be moved aside, not its target.
  ResolvedPath resolved = resolve_links(file);
  resolved.links.push_back(resolved.target);
  const auto culprit = std::ranges::find_if(resolved.links, [&](const fs::path& place) {
    // An old file can turn up too, when a bounded search gets further than before.
    const auto changed = std::max(base::times_of_file(place.c_str()).changed,
                                  base::times_of_file(place.parent_path().c_str()).changed);
    return lies_in_any(place.parent_path(), writable_) && changed + file_time_slack >= quiet_at_;
  });
  if (culprit == resolved.links.end()) return true;

  const GitIndex index(*culprit);
  if (commands_ > 0 && index.is_locked()) return false;
  auto written = files_at(*culprit);
  const bool has_checked_out_any = written && std::erase_if(*written, [&](const fs::path& each) {
                                                return index.has_checked_out(each);
                                              }) > 0;
  for (const fs::path& place : has_checked_out_any ? *written : Paths{*culprit}) {
    if (!is_gone(place)) add_notes({move_aside(place)});
  }
  return !is_gone(file);
}

}  // namespace shell_registry
