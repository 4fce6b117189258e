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
  /// The shell that gets the next such command. It is kept after it has ended, since its successor gets its
  /// directory and its state.
  std::shared_ptr<Shell> current;
  /// `current` has ended, and a command has been refused because its directory has gone too. The next command
  /// starts in the workspace.
  bool has_lost_directory = false;
  /// The shells that were opened for commands that named none, oldest first.
  std::vector<std::weak_ptr<Shell>> auto_opened;
};

/// Which machine a client may have in mind when it names no shell.
struct Bearings {
  /// The id of the shell that gave the client its latest result from another machine. Empty if there has been
  /// no such result, or the shell was lost with an earlier registry.
  std::string far_shell;
  /// The client's latest result came from another machine, so its next command must say where it is to run.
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
  /// Nothing until the client has needed a shell, or has taken over the route of a client that has left.
  std::optional<Route> route;
  /// The shells in the routes of all the client's conversations.
  std::shared_ptr<std::vector<std::weak_ptr<Shell>>> auto_opened =
      std::make_shared<std::vector<std::weak_ptr<Shell>>>();
  /// This is a further conversation, such as a subagent. No later client takes over its route.
  bool is_branch = false;
  /// Nothing until the client has had a result, or has taken over the bearings of a client that has left.
  std::optional<Bearings> bearings;
  /// The client is behind with reading its replies, so it gets no more results for now.
  bool results_held = false;
  /// Stands for the client: commands and shells hold weak pointers to it. Null once the client has left.
  std::shared_ptr<const void> presence = std::make_shared<bool>();
  /// What to make unread again if the reply that is being given gets lost. Only a client that has an `origin`
  /// can lose one.
  Delivery delivery;
};

}  // namespace shell_registry
