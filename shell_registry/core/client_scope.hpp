#pragma once

#include <memory>
#include <string>

#include "shell_registry/core/shell.hpp"
#include "shell_registry/host/machine.hpp"

namespace shell_registry {

/// What belongs to one client, and not to the shells.
struct ClientScope {
  /// Where its new shells start.
  [[nodiscard]] std::string home() const { return folders().front(); }
  /// Never empty. A sandbox lets the client's shells write in all of these.
  [[nodiscard]] Folders folders() const {
    return workspace.empty() ? Folders{machine.current_directory()} : workspace;
  }
  /// Where a command that names no shell would start.
  [[nodiscard]] std::string current_directory() const {
    return current && current->home() != nullptr ? current->home()->directory() : home();
  }

  /// Where its shells run.
  Machine& machine;
  Folders workspace;
  /// Where its commands go if they name no shell. It is kept after it has ended, for its directory.
  std::shared_ptr<Shell> current;
  /// It is behind with reading its replies.
  bool results_held = false;
};

}  // namespace shell_registry
