#include "shell_registry/sandbox/credentials.hpp"

#include <cstdlib>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/environment.hpp"
#include "base/posix/folder.hpp"
#include "base/strings.hpp"
#include "shell_registry/sandbox/policy.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

/// How many entries of a folder of credentials are checked for being links.
constexpr std::size_t max_credentials_in_folder = 256;

/// A manager of dotfiles leaves links in ~/.ssh, and the keys themselves in a folder of its own.
void add_linked_files(const fs::path& folder, Paths& places) {
  for (const auto& [name, kind] :
       base::list_folder(folder, max_credentials_in_folder).value_or(std::vector<base::FolderEntry>())) {
    if (std::error_code ignored;
        kind == base::FolderEntry::Kind::link && fs::is_regular_file(folder / name, ignored))
      places.push_back(folder / name);
  }
}

}  // namespace

Paths find_credentials() {
  Paths named;
  const fs::path home = base::home_folder();
  for (const std::string_view entry : policy::credentials) {
    for (fs::path& place : places_in_home(home, entry)) named.push_back(std::move(place));
  }
  for (const char* variable : policy::credential_variables) {
    const char* value = std::getenv(variable);
    for (std::string_view rest = value != nullptr ? value : ""; !rest.empty();) {
      // KUBECONFIG=/dev/null is a way to say that there is none.
      const std::string_view place = base::take_until(rest, ':');
      if (place.starts_with('/') && place != "/dev/null") named.emplace_back(place);
    }
  }

  Paths places = named;
  for (const fs::path& place : named) add_linked_files(place, places);
  return places;
}

}  // namespace shell_registry
