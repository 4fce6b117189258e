#include "shell_registry/sandbox/protected_files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/posix/environment.hpp"
#include "base/posix/file.hpp"
#include "base/posix/folder.hpp"
#include "base/strings.hpp"
#include "shell_registry/sandbox/policy.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;
using EntryKind = base::FolderEntry::Kind;

// The search runs whenever a shell opens, so it is bounded. Nearer folders come first.
constexpr int max_search_depth = 4;
constexpr std::size_t max_searched_folders = 1'000;
constexpr std::size_t max_searched_entries = 20'000;
constexpr std::size_t max_git_files_read = 1'000;
constexpr std::size_t max_git_folder_entries = 1'000;
constexpr std::uint64_t max_git_file_bytes = 1 << 20;

/// The value on a line of git's configuration, without its quotes and comment.
std::string git_config_value(std::string_view text) {
  std::string value;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && (quoted || (text[at] != '#' && text[at] != ';')); ++at) {
    if (text[at] == '"') {
      quoted = !quoted;
    } else {
      value += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
    }
  }
  return base::expand_home(std::string(base::trim(value)));
}

class ProtectedFileSearch {
 public:
  explicit ProtectedFileSearch(const Paths& writable) {
    std::error_code ignored;
    add(fs::read_symlink("/proc/self/exe", ignored));
    const fs::path home = base::home_folder();
    for (const std::string_view entry : policy::user_files) {
      for (const fs::path& place : places_in_home(home, entry)) add(place);
    }
    for (const std::string_view entry : policy::user_git_configs) {
      for (const fs::path& place : places_in_home(home, entry)) add_git_config(place, user_hooks_);
    }

    for (const fs::path& folder : writable) {
      add_project(folder);
      // A repository further up may keep its hooks down here.
      for (fs::path above = folder; above.has_relative_path();) add_work_tree(above = above.parent_path());
      unsearched_.emplace_back(folder, 0);
    }
    for (; !unsearched_.empty(); unsearched_.pop_front())
      search(unsearched_.front().first, unsearched_.front().second);
  }

  [[nodiscard]] Paths found() const { return {found_.begin(), found_.end()}; }

 private:
  /// Says whether it exists. One that can't be looked at may.
  bool add(const fs::path& path) {
    std::error_code ignored;
    if (fs::symlink_status(path, ignored).type() == fs::file_type::not_found) return false;
    found_.insert(path);
    return true;
  }

  /// A command could lock a folder to hide what is in it from this search, so a locked one is protected
  /// whole.
  std::vector<base::FolderEntry> list(const fs::path& folder, std::size_t most) {
    if (auto entries = base::list_folder(folder, most)) return std::move(*entries);
    if (errno == EACCES) add(folder);
    return {};
  }

  static bool marks_project(const std::string& name) {
    const auto starts_entry = [&](std::string_view entry) { return base::take_until(entry, '/') == name; };
    return name.starts_with('.') &&
           (name == ".git" || std::ranges::any_of(policy::project_files, starts_entry));
  }

  static bool is_git_folder(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / "HEAD", ignored) && fs::is_directory(folder / "objects", ignored);
  }

  void search(const fs::path& folder, int depth) {
    const auto entries = list(folder, entries_left_);
    entries_left_ -= entries.size();
    if (std::ranges::any_of(entries, marks_project, &base::FolderEntry::name)) add_project(folder);
    if (std::ranges::count(entries, "HEAD", &base::FolderEntry::name) > 0 && is_git_folder(folder))
      return add_git_folder(folder, folder);
    if (depth == max_search_depth) return;
    for (const auto& [name, kind] : entries) {
      if (kind == EntryKind::folder && name != ".git" && name != "node_modules" && folders_left_ > 0) {
        --folders_left_;
        unsearched_.emplace_back(folder / name, depth + 1);
      }
    }
  }

  void add_project(const fs::path& folder) {
    for (const std::string_view entry : policy::project_files) add(folder / entry);
    add_work_tree(folder);
  }

  void add_work_tree(const fs::path& tree) {
    std::error_code ignored;
    const fs::path git = tree / ".git";
    if (fs::is_directory(git, ignored)) return add_git_folder(git, tree);
    // In a linked work tree or a submodule, .git is a file that names the git directory.
    constexpr std::string_view prefix = "gitdir:";
    if (const std::string text = add(git) ? read(git) : ""; text.starts_with(prefix))
      add_git_folder(tree / base::trim(std::string_view(text).substr(prefix.size())), tree);
  }

  /// Relative paths of hooks start at `tree`.
  void add_git_folder(const fs::path& named, const fs::path& tree) {
    const fs::path git = resolve_links(named).target;
    if (git_folders_.size() == max_git_files_read ||
        !git_folders_.emplace(git, resolve_links(tree).target).second) {
      return;
    }
    for (const std::string_view entry : policy::git_files) add(named / entry);
    add_hooks(git / "hooks");

    Paths hooks = user_hooks_;
    for (const char* name : {"config", "config.worktree"}) add_git_config(git / name, hooks);
    for (const fs::path& folder : hooks) add_hooks(tree / folder);

    if (const std::string common = read(git / "commondir"); !common.empty())
      add_git_folder(git / base::trim(common), tree);
    for (const auto& entry : list(git / "worktrees", max_git_folder_entries))
      add_git_folder(git / "worktrees" / entry.name, git / "worktrees" / entry.name);
    add_submodules(git / "modules");
  }

  /// A submodule's name may have slashes, so its git directory is at any depth.
  void add_submodules(const fs::path& folder) {
    for (const auto& entry : list(folder, max_git_folder_entries)) {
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
  void add_hooks(const fs::path& folder) {
    if (!add(folder)) return;
    for (const auto& entry : list(folder, max_git_folder_entries)) {
      if (entry.kind == EntryKind::link) add(folder / entry.name);
    }
  }

  /// Adds the file and those that it includes, and appends the values of core.hooksPath to `hooks`.
  void add_git_config(const fs::path& file, Paths& hooks, int depth = 0) {
    constexpr int max_include_depth = 10;  // As in git.
    const std::string text = add(file) && depth <= max_include_depth ? read(file) : "";
    std::string section;
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = base::trim(base::take_until(rest, '\n'));
      if (line.starts_with('[')) section = base::lower_case(base::take_until(line, ']').substr(1));
      const std::string key = base::lower_case(base::trim(base::take_until(line, '=')));
      const std::string value = git_config_value(line);
      if (value.empty()) continue;
      if (section == "core" && key == "hookspath") hooks.emplace_back(value);
      if (section == "core" && key == "worktree") add_project(file.parent_path() / value);
      if (section.starts_with("include") && key == "path")
        add_git_config(file.parent_path() / value, hooks, depth + 1);
    }
  }

  /// Empty unless it is a small regular file.
  std::string read(const fs::path& path) {
    if (reads_left_ == 0) return {};
    const auto text = base::File::contents_of(resolve_links(path).target, max_git_file_bytes);
    if (text) --reads_left_;
    return text.value_or("");
  }

  std::set<fs::path> found_;
  std::deque<std::pair<fs::path, int>> unsearched_;
  /// Each with a work tree that it has been looked at for.
  std::set<std::pair<fs::path, fs::path>> git_folders_;
  Paths user_hooks_;
  std::size_t folders_left_ = max_searched_folders;
  std::size_t entries_left_ = max_searched_entries;
  std::size_t reads_left_ = max_git_files_read;
  std::size_t module_folders_left_ = max_searched_folders;
};

}  // namespace

Paths find_protected_files(const Paths& writable) {
  return ProtectedFileSearch(writable).found();
}

}  // namespace shell_registry
