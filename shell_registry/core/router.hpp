#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "shell_registry/core/shell_table.hpp"
#include "shell_registry/core/turn.hpp"

namespace shell_registry {

/// Chooses a shell for the calls that name none.
class Router {
 public:
  struct Choice {
    std::shared_ptr<Shell> shell;
    /// The command that a read is about. Null if the shell has run none.
    std::shared_ptr<Command> command;
  };
  using Routing = std::variant<Choice, Error, Later>;

  explicit Router(ShellTable& table) : table_(table) {}

  /// For a request that names no shell, fills in `shell` and `inside` by the machine that it is for. Refuses
  /// the request if that is in doubt.
  std::optional<Error> settle_place(Placement& request, ClientScope& client);
  std::optional<Error> settle_place(CopyFileRequest& request, ClientScope& client);
  /// Notes that the client gets a result from `shell`, which decides what its next request may mean.
  /// `command` is null if the result is about none.
  static void on_result(ClientScope& client, Shell& shell, const Command* command);

  /// The client's current shell if that is free, or else a copy of it. Makes `directory` say where the
  /// command is to run, if that is not where the shell is.
  Routing shell_for_command(std::optional<std::string>& directory, Turn& turn);
  /// For a read that names no shell: the command with the oldest news. While there is none, the read waits
  /// until `deadline` for a command that may get some.
  Routing command_to_read(Time deadline, Turn& turn);
  /// The driver of the shell from whose directory a command that names no shell would start. Null if it would
  /// start in the client's workspace.
  [[nodiscard]] static const ShellDriver* origin(const ClientScope& client);

  /// Whether a command that names no shell would have to start one from nothing.
  [[nodiscard]] bool needs_first_shell(const ClientScope& client) const {
    return !client.route && departed_.empty();
  }

  void on_departure(ClientScope& client);
  /// If `heir` has never needed a shell, gives it the route of the latest client to leave. A client with the
  /// same workspace is preferred. Under a sandbox no other will do, since that one's shells may write outside
  /// the heir's workspace.
  void hand_over_to(ClientScope& heir);

 private:
  struct Departed {
    Folders folders;
    std::optional<Route> route;
    std::optional<Bearings> bearings;
  };

  Outcome<std::shared_ptr<Shell>> copy_of_current(std::optional<std::string>& directory, Turn& turn);

  ShellTable& table_;
  /// The latest first.
  std::deque<Departed> departed_;
};

}  // namespace shell_registry
