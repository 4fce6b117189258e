#include "shell_registry/core/environment.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <vector>

#include <unistd.h>

#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {
namespace {

std::vector<std::string_view> path_entries(std::string_view path) {
  std::vector<std::string_view> entries;
  for (const auto entry : std::views::split(path, ':')) entries.emplace_back(entry.begin(), entry.end());
  return entries;
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

Variables inherited_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  // These describe the terminal and prompt of whoever started us.
  for (const char* name : {"COLUMNS", "LINES", "PROMPT_COMMAND", "PS0", "PS1", "TMOUT"})
    variables.erase(name);

  const auto is_set = [&](const char* name) { return variables.contains(name) && !variables[name].empty(); };
  if (!is_set("LC_ALL") && !is_set("LC_CTYPE") && !is_set("LANG")) variables["LANG"] = "C.UTF-8";
  // Even without start-up files, bash would cut the history file down to its default length.
  variables["HISTFILE"] = "";
  return variables;
}

Variables fixed_variables() {
  Variables variables{{"TERM", "xterm-256color"}, {"SHELL_REGISTRY", "1"}};
  for (const char* pager : {"PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER",
                            "BAT_PAGER", "PSQL_PAGER"}) {
    variables[pager] = "cat";
  }
  return variables;
}

std::string merge_path(std::string_view current, std::string_view inherited) {
  auto merged = path_entries(current);
  const auto wanted = path_entries(inherited);
  const auto kept = [&](std::string_view entry) { return std::ranges::count(merged, entry) > 0; };

  const auto first_kept = std::ranges::find_if(wanted, kept);
  auto front = std::ranges::find_first_of(merged, wanted) - merged.begin();
  for (auto entry = wanted.begin(); entry != wanted.end(); ++entry) {
    if (kept(*entry)) continue;
    merged.insert(entry < first_kept ? merged.begin() + front++ : merged.end(), *entry);
  }

  std::string path;
  for (const std::string_view entry : merged) path.append(entry).append(":");
  if (!path.empty()) path.pop_back();
  return path;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return std::filesystem::absolute(name);
    return std::nullopt;
  }
  const char* path = std::getenv("PATH");
  for (const std::filesystem::path folder :
       path_entries(path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin")) {
    if (folder.is_absolute() && is_program(folder / name)) return folder / name;
  }
  return std::nullopt;
}

std::string default_shell() {
  if (const char* preferred = std::getenv("SHELL"); preferred != nullptr && find_program(preferred)) {
    const Dialect* dialect = dialect_of(preferred);
    if (dialect != nullptr && (dialect->name() == "bash" || dialect->name() == "zsh")) return preferred;
  }
  return find_program("bash") ? "bash" : "sh";
}

}  // namespace shell_registry
