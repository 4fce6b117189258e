#include "shell_registry/sandbox/caches.hpp"

#include <algorithm>
#include <system_error>

#include "base/environment.hpp"
#include "shell_registry/sandbox/paths.hpp"
#include "shell_registry/sandbox/policy.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

fs::path users_cache(const policy::Cache& cache, const Variables& environment) {
  const auto moved = environment.find(cache.variable);
  if (moved != environment.end() && moved->second.starts_with('/')) return moved->second;
  return places_in_home(base::home_folder(), cache.usual).back();
}

/// CARGO_HOME moves cargo's settings and programs along with its cache, so link those into the private
/// folder.
void link_cargo_home(const Launch& launch, const fs::path& usual, const fs::path& ours) {
  // cargo also reads .cargo/config.toml in each folder above a project. If it found the same file twice, each
  // list in it would be doubled.
  const bool finds_config = usual.filename() == ".cargo" && lies_in(launch.directory, usual.parent_path());
  Paths names{"env", "bin"};
  if (!finds_config) names.emplace_back("config.toml");
  if (!launch.sandbox.isolation) names.emplace_back("credentials.toml");
  // A command may have put a link in the folder's place, so a folder that exists is left alone.
  std::error_code ignored;
  if (!fs::is_directory(usual, ignored) || !fs::create_directory(ours, ignored)) return;
  for (const fs::path& name : names) {
    if (fs::exists(usual / name, ignored)) fs::create_symlink(usual / name, ours / name, ignored);
  }
}

}  // namespace

Variables private_caches(const Launch& launch, const fs::path& folder) {
  const auto& isolation = launch.sandbox.isolation;
  const bool can_fetch =
      !isolation || isolation->allow_network || !isolation->hosts.empty() || !isolation->host_ports.empty();
  Variables variables;
  for (const policy::Cache& cache : policy::caches) {
    const fs::path usual = resolve_links(users_cache(cache, launch.environment)).target;
    const bool is_writable = std::ranges::any_of(*launch.writable, [&](const fs::path& writable) {
      return lies_in(usual, writable) || lies_in(writable, usual);
    });
    if (is_writable || (cache.holds_sources && !can_fetch)) continue;
    const fs::path ours = folder / cache.variable;
    variables.emplace(cache.variable, ours);
    if (cache.variable == "CARGO_HOME") link_cargo_home(launch, usual, ours);
  }
  return variables;
}

}  // namespace shell_registry
