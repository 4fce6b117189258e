#include "shell_registry/sandbox/stand_ins.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fnmatch.h>

#include "base/ascii.hpp"
#include "base/environment.hpp"
#include "base/file.hpp"
#include "base/posix/folder.hpp"
#include "base/private_files.hpp"
#include "base/strings.hpp"
#include "shell_registry/sandbox/policy.hpp"
#include "shell_registry/secrets/redactor.hpp"
#include "shell_registry/secrets/variables.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_settings_bytes = 1 << 20;
/// A ring of public keys may be large.
constexpr std::uint64_t max_public_file_bytes = 64 << 20;
constexpr std::size_t max_key_folder_entries = 1'000;

std::string without_url_users(std::string_view line) {
  std::string rest(line);
  for (auto at = rest.find("://"); at != std::string::npos; at = rest.find("://", at + 1)) {
    const auto start = at + 3;
    const std::string_view authority =
        std::string_view(rest).substr(start, rest.find_first_of("/ \t\"'", start) - start);
    if (const auto user_end = authority.rfind('@'); user_end != std::string::npos)
      rest.erase(start, user_end + 1);
  }
  return rest;
}

/// Whether the line sets a credential, going by the name alone. The name need not come first, as in npm's
/// `//host/:_authToken=` or an inline table.
bool sets_credential(std::string_view line) {
  // Keep a line that opens a list, or the file would be malformed.
  if (base::trim(line).ends_with('[')) return false;
  // Yarn 1 has only a space after a name.
  if (const std::string lower = base::lower_case(line);
      lower.find("_auth") != std::string::npos || lower.find("_password") != std::string::npos)
    return true;
  for (auto at = line.find_first_of("=:"); at != std::string::npos; at = line.find_first_of("=:", at + 1)) {
    // A colon that no space follows is part of a URL or a scope.
    if (line[at] == ':' && !line.substr(at).starts_with(": ")) continue;
    const std::string_view key = line.substr(0, line.substr(0, at).find_last_not_of(" \t\"'") + 1);
    const auto is_in_name = [](char byte) { return base::is_name_part(byte) || byte == '-'; };
    if (names_secret({std::find_if_not(key.rbegin(), key.rend(), is_in_name).base(), key.end()})) return true;
  }
  return false;
}

/// A file in INI, TOML or YAML, without its comments, the lines that hold a credential, and the users and
/// passwords in its URLs.
std::string without_credentials(std::string_view settings) {
  // In UTF-16, no name would be recognised.
  if (settings.find('\0') != std::string::npos) return {};
  const std::string lines =
      base::replace_all(base::replace_all(base::without_bom(settings), "\r\n", "\n"), "\r", "\n");
  Secrets secrets;
  std::string kept;
  for (std::string_view rest = lines; !rest.empty();) {
    const std::string line = without_url_users(base::take_until(rest, '\n'));
    const bool is_comment = base::trim(line).find_first_of("#;") == 0;
    if (!is_comment && !sets_credential(line) && redacted(secrets, line) == line) kept += line + '\n';
  }
  return kept;
}

std::optional<std::string> read_unless_denied(const fs::path& file, const Paths& denied,
                                              std::uint64_t max_bytes) {
  const fs::path place = resolve_links(file).target;
  const auto holds_it = [&](const fs::path& path) { return lies_in(place, resolve_links(path).target); };
  auto text = base::File::contents_of(place, max_bytes);
  return text && std::ranges::none_of(denied, holds_it) ? std::move(text) : std::nullopt;
}

void copy_public_files(const fs::path& from, std::string_view patterns, const Paths& denied,
                       const fs::path& to) {
  base::ensure_private_folder(to);
  for (const auto& entry :
       base::list_folder(from, max_key_folder_entries).value_or(std::vector<base::FolderEntry>())) {
    bool is_public = false;
    for (std::string_view rest = patterns; !rest.empty();)
      is_public |= ::fnmatch(std::string(base::take_until(rest, ' ')).c_str(), entry.name.c_str(), 0) == 0;
    if (!is_public) continue;
    if (const auto text = read_unless_denied(from / entry.name, denied, max_public_file_bytes))
      base::write_private_file(to / entry.name, *text);
  }
}

}  // namespace

StandIns make_stand_ins(const fs::path& folder, const Paths& denied, bool with_public_keys) {
  StandIns made;
  const fs::path home = base::home_folder();
  const auto add = [&](const fs::path& place) {
    return made.try_emplace(place, folder / std::to_string(made.size())).first->second;
  };
  for (const std::string_view entry : policy::package_settings) {
    for (const fs::path& named : places_in_home(home, entry)) {
      const fs::path place = resolve_links(named).target;
      if (const auto text = read_unless_denied(place, denied, max_settings_bytes))
        base::write_private_file(add(place), without_credentials(*text));
    }
  }
  if (!with_public_keys) return made;
  for (const auto& [entry, patterns] : policy::public_key_files) {
    for (const fs::path& named : places_in_home(home, entry)) {
      const fs::path place = resolve_links(named).target;
      copy_public_files(place, patterns, denied, add(place));
    }
  }
  return made;
}

}  // namespace shell_registry
