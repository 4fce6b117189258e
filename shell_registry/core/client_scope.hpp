#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/core/shell.hpp"
#include "shell_registry/host/machine.hpp"

namespace shell_registry {

/// What belongs to one client, and not to the shells.
struct ClientScope {
  /// The process that stands for a client, if that is not this one.
  struct Origin {
    Variables environment;
    std::string directory;
  };

  /// Where its new shells start.
  [[nodiscard]] std::string home() const { return folders().front(); }
  /// Never empty. A sandbox lets the client's shells write in all of these.
  [[nodiscard]] Folders folders() const {
    return workspace.empty() ? Folders{origin ? origin->directory : machine.current_directory()} : workspace;
  }
  /// Where a command that names no shell would start.
  [[nodiscard]] std::string current_directory() const {
    return current && current->home() != nullptr ? current->home()->directory() : home();
  }
  /// What its new shells inherit.
  [[nodiscard]] Variables environment() const { return origin ? origin->environment : machine.environment(); }
  /// As `Machine::find_shell`, but by the client's own PATH and directory.
  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& name) const;

  /// Whether the shell's ends and questions are this client's to hear of. They are not while another client
  /// is here that ran the shell's latest command.
  [[nodiscard]] bool follows(const Shell& shell) const;
  /// Those of `shells` that it follows. A client that follows no command is an onlooker, and gets them all.
  [[nodiscard]] std::vector<std::shared_ptr<Shell>> followed(
      std::vector<std::shared_ptr<Shell>> shells) const;

  /// Where its shells run.
  Machine& machine;
  Config config;
  std::optional<Origin> origin;
  Folders workspace;
  /// Where its commands go if they name no shell. It is kept after it has ended, for its directory.
  std::shared_ptr<Shell> current;
  /// It has had a current shell, and so takes over no other client's.
  bool had_current = false;
  /// It is behind with reading its replies.
  bool results_held = false;
  /// Null once the client has left.
  std::shared_ptr<const void> presence = std::make_shared<bool>();
  /// Makes what its latest reply told it unread again. It is kept only for a client that has an `origin`.
  std::vector<std::function<void()>> undo;
};

}  // namespace shell_registry
