#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "shell_registry/config.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/bubblewrap.hpp"
#include "shell_registry/sandbox/isolated_sandbox.hpp"

namespace shell_registry {

/// Makes the sandboxes of a server's isolated shells, which share a network and a /tmp.
class Isolator {
 public:
  explicit Isolator(PrivateFiles& files) : files_(files) {}

  /// Null unless the launch asks for isolation. This must outlive it. Throws std::system_error.
  std::unique_ptr<IsolatedSandbox> sandbox_for(const Launch& launch);

  /// Whether the latest shell could enter this folder. This process does not see those in the shells' /tmp.
  [[nodiscard]] bool can_enter(const std::filesystem::path& folder) const;

 private:
  PrivateFiles& files_;
  /// Made for the first shell.
  std::optional<SharedNamespaces> shared_;
  /// The latest shell's. It is kept after the shell has gone, for a copy that is to start in its directory.
  std::shared_ptr<const MountNamespace> latest_;
};

/// Tries the sandbox out. Throws std::system_error, which says what is missing, if this machine can't give
/// it.
void require_sandbox(const Sandbox& sandbox);

}  // namespace shell_registry
