#include "server/workspace/git.hpp"

#include "base/strings.hpp"
#include "base/text_file.hpp"

namespace server {
namespace {

std::string git_line(const std::filesystem::path& file) {
  return std::string(base::trim(base::without_bom(base::read_text_file(file, 8192))));
}

std::optional<std::string> after_prefix(std::string_view text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  return std::string(base::trim(text.substr(prefix.size())));
}

GitHead read_git_head(std::filesystem::path git) {
  // In a worktree or a submodule, .git is a file that names the real one.
  if (!is_directory(git)) git = git.parent_path() / after_prefix(git_line(git), "gitdir:").value_or(".git");
  const auto head = git_line(git / "HEAD");
  if (const auto reference = after_prefix(head, "ref:")) {
    if (*reference == "refs/heads/.invalid") return {};  // A reftable's placeholder.
    return {.branch = after_prefix(*reference, "refs/heads/").value_or(*reference)};
  }
  if (head.size() < 40 || head.find_first_not_of("0123456789abcdef") != std::string::npos) return {};
  return {.branch = "HEAD", .detached_at = head.substr(0, 12)};
}

}  // namespace

std::optional<GitHead> find_git_head(const std::filesystem::path& folder) {
  for (auto top = folder;; top = top.parent_path()) {
    try {
      if (exists(top / ".git")) return read_git_head(top / ".git");
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): no repository, so look further up.
    }
    if (!top.has_relative_path()) return std::nullopt;
  }
}

}  // namespace server
