#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"
#include "shell_registry/sandbox/linux/isolated_sandbox.hpp"

namespace shell_registry {

/// Confines shells with Landlock alone, or isolates them. A server's isolated shells share a network and a
/// /tmp.
class Isolator final : public Confiner {
 public:
  explicit Isolator(PrivateFiles& files) : files_(files) {}

  std::unique_ptr<Confinement> confinement_for(const Launch& launch) override;
  [[nodiscard]] bool can_enter(const std::filesystem::path& folder) const override;

 private:
  std::unique_ptr<IsolatedSandbox> isolate(const Launch& launch);

  PrivateFiles& files_;
  /// Made for the first shell.
  std::optional<SharedNamespaces> shared_;
  /// The latest shell's. It is kept after the shell has gone, for a copy that is to start in its directory.
  std::shared_ptr<const MountNamespace> latest_;
};

}  // namespace shell_registry
