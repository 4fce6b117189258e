#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/delivery/feed.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/shell/shell.hpp"

namespace shell_registry {

/// The shells that a client's commands go to if they name none.
struct Route {
  /// It is kept after it has ended, for its directory and its state.
  std::shared_ptr<Shell> current;
  /// It has ended, and a command has been refused because its directory has gone too.
  bool has_lost_directory = false;
  /// All that were opened for such commands, oldest first.
  std::vector<std::weak_ptr<Shell>> auto_opened;
};

/// What a client may take a command that names no shell to mean.
struct Bearings {
  /// The id of the shell that its latest result from another machine came from. Empty if there has been none,
  /// or it was lost with an earlier registry.
  std::string far_shell;
  /// No result from this machine has come since.
  bool in_doubt = false;
};

/// What belongs to one client, or to one of its conversations, and not to the shells.
struct ClientScope {
  /// The process that stands for a client, if that is not this one.
  struct Origin {
    Variables environment;
    std::string directory;
  };

  /// What its new shells inherit.
  [[nodiscard]] Variables environment() const { return origin ? origin->environment : machine.environment(); }
  [[nodiscard]] std::string directory() const {
    return origin ? origin->directory : machine.current_directory();
  }
  /// Never empty. Its new shells start in the first, and a sandbox lets them write in all.
  [[nodiscard]] Folders folders() const { return workspace.empty() ? Folders{directory()} : workspace; }

  /// Where its shells run.
  Machine& machine;
  Config config;
  std::optional<Origin> origin;
  Folders workspace;
  /// Nothing until it has needed a shell, or has taken over another client's.
  std::optional<Route> route;
  /// The shells in the routes of all the client's conversations.
  std::shared_ptr<std::vector<std::weak_ptr<Shell>>> auto_opened =
      std::make_shared<std::vector<std::weak_ptr<Shell>>>();
  /// It is a further conversation, whose route no later client takes over.
  bool is_branch = false;
  /// Nothing until it has had a result, or has taken over another client's.
  std::optional<Bearings> bearings;
  /// It is behind with reading its replies.
  bool results_held = false;
  /// Null once the client has left.
  std::shared_ptr<const void> presence = std::make_shared<bool>();
  /// Of the reply that it is being given. Only a client that has an `origin` can lose one.
  Delivery delivery;
};

}  // namespace shell_registry
