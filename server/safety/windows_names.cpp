#include "server/safety/windows_names.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

/// A cmdlet, then its aliases and the commands of cmd.exe that do its work.
constexpr auto windows_aliases = std::to_array<std::string_view>({
    "remove-item del erase rd ri rm rmdir",
    "clear-content clc",
    "copy-item copy cp cpi",
    "get-childitem dir gci ls",
    "get-content cat gc type",
    "invoke-command icm",
    "invoke-expression iex",
    "invoke-item ii",
    "invoke-restmethod irm",
    "invoke-webrequest iwr",
    "move-item mi move mv",
    "new-item ni",
    "remove-itemproperty rp",
    "rename-item ren rename rni",
    "set-item si",
    "set-itemproperty sp",
    "set-location cd chdir sl",
    "start-process saps start",
    "start-service sasv",
    "stop-process kill spps",
    "stop-service spsv",
});

/// Their options start with a slash, and ignore case.
constexpr std::string_view programs_with_switches =
    "attrib bcdedit cacls chkdsk cipher dism format icacls msiexec net reg robocopy schtasks setx shutdown "
    "takeown taskkill vssadmin wevtutil wmic xcopy";

/// `git-lfs` and `docker-compose` are named like cmdlets too, but don't start with one of PowerShell's verbs.
bool is_cmdlet(std::string_view name) {
  return base::has_any(name, "-") &&
         among(name.substr(0, name.find('-')),
               "add clear copy disable dismount enable export format get import initialize install invoke "
               "mount move new out publish register remove rename reset restart restore send set start stop "
               "uninstall unregister update");
}

/// `/s`, `/s/q` or `/fs:ntfs`, but not the path /data/old.
bool is_switch(std::string_view word, std::size_t max_name_bytes) {
  const auto is_name = [&](std::string_view part) {
    return !part.empty() && part.substr(0, part.find(':')).size() <= max_name_bytes;
  };
  return word.starts_with('/') && std::ranges::all_of(split(word.substr(1), '/'), is_name);
}

/// `-Force:$true` becomes `--force=$true`.
std::string as_long_option(std::string_view name) {
  std::string option = "--" + std::string(name.substr(std::min(name.find_first_not_of('-'), name.size())));
  if (const auto colon = option.find(':'); colon != std::string::npos) option[colon] = '=';
  return option;
}

/// For `rd /s /q`, `del /f` and `rm -rf`. False if the word is none of their options.
bool add_removal_options(std::string_view word, std::vector<std::string>& words) {
  const bool is_cluster =
      word.size() > 1 && word.starts_with('-') && word.find_first_not_of("rfvd", 1) == std::string::npos;
  const bool is_slashed = is_switch(word, 1);
  if (!is_cluster && !is_slashed && word != "--recursive") return false;
  const auto has = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
  if (is_slashed ? has("/s") : has("r")) words.emplace_back("-recurse");
  if (is_slashed ? has("/q") || has("/f") : has("f")) words.emplace_back("-force");
  return true;
}

}  // namespace

std::string windows_program_name(std::string_view word) {
  std::string name = base::lower_case(word.substr(word.find_last_of("/\\") + 1));
  // cmd.exe's `@` only keeps a command from being echoed.
  name.erase(0, std::min(name.find_first_not_of('@'), name.size()));
  if (name.size() > 2 && name[1] == ':') name.erase(0, 2);
  // Windows ignores dots and spaces at the end of a file's name.
  if (const auto last = name.find_last_not_of(". "); last != std::string::npos) name.erase(last + 1);
  const std::size_t dot = name.rfind('.');
  if (dot != std::string::npos && among(name.substr(dot), ".exe .com .cmd .bat .ps1")) name.erase(dot);
  return name;
}

std::vector<std::string> canonical_windows_command(Words words) {
  std::string program = windows_program_name(words.front());
  const auto* alias =
      std::ranges::find_if(windows_aliases, [&](auto names) { return among(program, names); });
  if (alias != windows_aliases.end()) program = alias->substr(0, alias->find(' '));
  const bool removes = program == "remove-item";
  const bool has_switches = among(program, programs_with_switches);
  const bool has_parameters = has_switches || is_cmdlet(program);

  std::vector<std::string> canonical{program};
  for (const std::string& written : without_first(words)) {
    std::string word = base::lower_case(written);
    if (removes && add_removal_options(word, canonical)) continue;
    if (has_switches && is_switch(word, word.size())) {
      for (const auto name : split(std::string_view(word).substr(1), '/'))
        canonical.push_back(as_long_option(name));
    } else if (word.size() < 2 || !word.starts_with('-')) {
      std::ranges::replace(word, '\\', '/');
      canonical.push_back(std::move(word));
    } else {
      // Other programs tell `-d` from `-D`. Remove-Item's own parameters are known to `usages_of`.
      canonical.push_back(removes ? word : has_parameters ? as_long_option(word) : written);
    }
  }
  return canonical;
}

}  // namespace server
