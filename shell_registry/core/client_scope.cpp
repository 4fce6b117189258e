#include "shell_registry/core/client_scope.hpp"

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

std::shared_ptr<Command> latest_command(const Shell& shell) {
  return std::get<0>(shell.command(std::nullopt));
}

}  // namespace

std::optional<ShellProgram> ClientScope::find_shell(const std::string& name) const {
  if (!origin) return machine.find_shell(name);
  if (name.find('/') != std::string::npos)
    return machine.find_shell(std::filesystem::path(origin->directory) / name);
  const auto path = origin->environment.find("PATH");
  if (path == origin->environment.end()) return machine.find_shell(name);
  for (std::string_view rest = path->second; !rest.empty();) {
    const std::filesystem::path folder = base::take_until(rest, ':');
    if (!folder.is_absolute()) continue;
    if (auto found = machine.find_shell(folder / name)) return found;
  }
  return std::nullopt;
}

bool ClientScope::follows(const Shell& shell) const {
  const auto latest = latest_command(shell);
  const auto owner = latest ? latest->client.lock() : nullptr;
  return !owner || owner == presence;
}

std::vector<std::shared_ptr<Shell>> ClientScope::followed(std::vector<std::shared_ptr<Shell>> shells) const {
  if (std::ranges::any_of(shells,
                          [&](const auto& shell) { return latest_command(*shell) && follows(*shell); }))
    std::erase_if(shells, [&](const auto& shell) { return !follows(*shell); });
  return shells;
}

}  // namespace shell_registry
