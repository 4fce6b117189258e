#include "shell_registry/sandbox/protected_files.hpp"

#include <algorithm>
#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <sys/stat.h>

#include "base/environment.hpp"
#include "base/own_process.hpp"
#include "base/posix/folder.hpp"
#include "base/strings.hpp"
#include "shell_registry/sandbox/git_layout.hpp"
#include "shell_registry/sandbox/policy.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;
using EntryKind = base::FolderEntry::Kind;

// The search runs around every command, so it is bounded.
constexpr FolderSearch::Limits project_search_limits{.depth = 4, .folders = 1'000, .entries = 20'000};
constexpr std::size_t max_git_files_read = 1'000;
constexpr std::size_t max_git_folder_entries = 1'000;

/// A file by which a bare repository is recognised.
constexpr std::string_view git_folder_mark = "HEAD";

bool marks_project(const std::string& name) {
  const auto starts_entry = [&](std::string_view entry) { return base::take_until(entry, '/') == name; };
  return name.starts_with('.') &&
         (name == ".git" || std::ranges::any_of(policy::project_files, starts_entry));
}

/// One search for protected files. For the parameters named `cause`, see `Found::files`.
class ProtectedFileSearch {
 public:
  ProtectedFileSearch(const Paths& writable, FolderSearch& folders, const ProtectedFiles::Exempt& is_exempt)
      : is_exempt_(is_exempt) {
    add(base::own_executable().value_or(""));
    const fs::path home = base::home_folder();
    for (const std::string_view entry : policy::user_files) {
      for (const fs::path& place : places_in_home(home, entry)) add(place);
    }
    for (const std::string_view entry : policy::user_git_configs) {
      for (const fs::path& place : places_in_home(home, entry)) add_git_config(place, {}, user_hooks_);
    }

    for (const fs::path& folder : writable) {
      add_project(folder);
      // A repository further up may keep its hooks down here.
      for (fs::path above = folder; above.has_relative_path();) add_work_tree(above = above.parent_path());
    }
    const auto gaps = folders.run(
        writable, [this](const fs::path& folder, const auto& names) { return visit(folder, names); });
    found_.locked.insert(gaps.locked.begin(), gaps.locked.end());
  }

  [[nodiscard]] ProtectedFiles::Found take() { return std::move(found_); }

 private:
  /// A value of core.hooksPath, and the file that has it.
  using HookFolders = std::vector<std::pair<fs::path, fs::path>>;

  /// Adds the path if it exists, and returns whether it does.
  bool add(const fs::path& path, const fs::path& cause = {}) {
    if (struct stat status{}; ::lstat(path.c_str(), &status) != 0) {
      if (errno == EACCES) found_.locked.insert(path);
      return false;
    }
    found_.files.emplace(path, cause);
    return true;
  }

  std::vector<base::FolderEntry> list(const fs::path& folder) {
    if (auto entries = base::list_folder(folder, max_git_folder_entries)) return std::move(*entries);
    if (errno == EACCES) found_.locked.insert(folder);
    return {};
  }

  bool visit(const fs::path& folder, const std::vector<std::string>& names) {
    if (std::ranges::any_of(names, marks_project)) add_project(folder);
    std::error_code ignored;
    const bool is_git_folder =
        std::ranges::count(names, git_folder_mark) > 0 && fs::is_directory(folder / "objects", ignored);
    if (is_git_folder) add_git_folder(folder, folder);
    return !is_git_folder;
  }

  void add_project(const fs::path& folder, const fs::path& cause = {}) {
    for (const std::string_view entry : policy::project_files) add(folder / entry, cause);
    add_work_tree(folder);
  }

  void add_work_tree(const fs::path& tree) {
    const auto git = git_folder_of(tree);
    if (git && !add_git_folder(*git, tree)) return;
    // A `.git` file is given as its own cause, so that a new one is never taken for a change to a known
    // repository.
    if (git != tree / ".git") add(tree / ".git", tree / ".git");
  }

  /// Relative paths of hooks start at `tree`. False if the repository is exempt.
  bool add_git_folder(const fs::path& named, const fs::path& tree) {
    const fs::path git = resolve_links(named).target;
    if (is_exempt_(git, tree)) return false;
    if (visited_.size() == max_git_files_read || !visited_.emplace(git, resolve_links(tree).target).second)
      return true;
    found_.git_folders.insert(git);
    for (const std::string_view entry : policy::git_files) add(named / entry, git);
    add_hooks(git / "hooks", git);

    HookFolders hooks = user_hooks_;
    for (const char* name : {"config", "config.worktree"}) add_git_config(git / name, git, hooks);
    for (const auto& [folder, cause] : hooks) add_hooks(tree / folder, cause);

    if (const fs::path common = common_folder_of(git); common != git) add_git_folder(common, tree);
    for (const auto& entry : list(git / "worktrees"))
      add_git_folder(git / "worktrees" / entry.name, git / "worktrees" / entry.name);
    add_submodules(git / "modules");
    return true;
  }

  /// A submodule's name may have slashes, so its git directory is at any depth.
  void add_submodules(const fs::path& folder) {
    for (const auto& entry : list(folder)) {
      if (entry.kind != EntryKind::folder || module_folders_left_ == 0) continue;
      --module_folders_left_;
      const fs::path inner = folder / entry.name;
      if (std::error_code ignored; fs::is_regular_file(inner / "config", ignored)) {
        add_git_folder(inner, inner);
      } else {
        add_submodules(inner);
      }
    }
  }

  /// A hook is often a link to a script in the project.
  void add_hooks(const fs::path& folder, const fs::path& cause) {
    if (!add(folder, cause)) return;
    for (const auto& entry : list(folder)) {
      if (entry.kind == EntryKind::link) add(folder / entry.name, folder);
    }
  }

  /// Adds the file and those that it includes, and appends to `hooks`.
  void add_git_config(const fs::path& file, const fs::path& cause, HookFolders& hooks, int depth = 0) {
    constexpr int max_include_depth = 10;  // As in git.
    if (!add(file, cause) || depth > max_include_depth || reads_left_ == 0) return;
    --reads_left_;
    for (const auto& [section, key, value] : parse_git_config(read_git_file(file))) {
      if (section == "core" && key == "hookspath") hooks.emplace_back(value, file);
      if (section == "core" && key == "worktree")
        add_project(resolve_links(file.parent_path() / value).target, file);
      if (section.starts_with("include") && key == "path")
        add_git_config(file.parent_path() / value, file, hooks, depth + 1);
    }
  }

  const ProtectedFiles::Exempt& is_exempt_;
  ProtectedFiles::Found found_;
  /// Git folders, each with a work tree that it has been looked at for.
  std::set<std::pair<fs::path, fs::path>> visited_;
  HookFolders user_hooks_;
  std::size_t reads_left_ = max_git_files_read;
  std::size_t module_folders_left_ = project_search_limits.folders;
};

}  // namespace

ProtectedFiles::ProtectedFiles(Paths writable)
    : writable_(std::move(writable)), folders_(project_search_limits, [](const std::string& name) {
        return marks_project(name) || name == git_folder_mark;
      }) {}

ProtectedFiles::Found ProtectedFiles::find(const Exempt& is_exempt) {
  return ProtectedFileSearch(writable_, folders_, is_exempt).take();
}

}  // namespace shell_registry
