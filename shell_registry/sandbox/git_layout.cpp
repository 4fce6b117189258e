#include "shell_registry/sandbox/git_layout.hpp"

#include <algorithm>
#include <cstdint>
#include <system_error>

#include "base/environment.hpp"
#include "base/file.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

std::string read_git_file(const fs::path& path) {
  return base::File::contents_of(resolve_links(path).target, max_git_file_bytes).value_or("");
}

std::vector<GitSetting> parse_git_config(std::string_view text) {
  std::vector<GitSetting> settings;
  std::string section;
  for (text = base::without_bom(text); !text.empty();) {
    std::string_view line = base::trim(base::take_until(text, '\n'));
    if (line.starts_with('[')) section = base::lower_case(base::take_until(line, ']').substr(1));
    std::string key = base::lower_case(base::trim(base::take_until(line, '=')));
    if (std::string value = git_config_value(line); !value.empty())
      settings.push_back({section, std::move(key), std::move(value)});
  }
  return settings;
}

std::optional<fs::path> git_folder_of(const fs::path& tree) {
  fs::path git = tree / ".git";
  std::error_code ignored;
  const fs::file_status status = fs::status(git, ignored);
  if (fs::is_directory(status)) return git;
  constexpr std::string_view prefix = "gitdir:";
  const std::string text = fs::is_regular_file(status) ? read_git_file(git) : "";
  if (!text.starts_with(prefix)) return std::nullopt;
  return tree / base::trim(std::string_view(text).substr(prefix.size()));
}

fs::path common_folder_of(const fs::path& git) {
  return resolve_links(git / base::trim(read_git_file(git / "commondir"))).target;
}

std::optional<fs::path> outside_git_folder(const fs::path& tree, const Paths& writable) {
  const auto named = git_folder_of(tree);
  if (!named) return std::nullopt;
  const fs::path git = resolve_links(*named).target;
  if (lies_in_any(git, writable)) return std::nullopt;
  const auto is_tree = [&](const fs::path& path) { return resolve_links(git / path).target == tree; };

  // Find the main git folder from the path, since an earlier command may have rewritten the file `commondir`.
  if (git.parent_path().filename() == "worktrees" &&
      is_tree(fs::path(base::trim(read_git_file(git / "gitdir"))).parent_path()))
    return git.parent_path().parent_path();
  const bool is_submodule =
      std::ranges::any_of(parse_git_config(read_git_file(git / "config")), [&](const GitSetting& setting) {
        return setting.section == "core" && setting.key == "worktree" && is_tree(setting.value);
      });
  return is_submodule ? std::optional(git) : std::nullopt;
}

}  // namespace shell_registry
