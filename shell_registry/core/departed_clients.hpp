#pragma once

#include <deque>
#include <memory>

#include "shell_registry/core/client_scope.hpp"
#include "shell_registry/core/shell_table.hpp"

namespace shell_registry {

/// The clients that have left, for others to take over their current shells.
class DepartedClients {
 public:
  explicit DepartedClients(ShellTable& table) : table_(table) {}
  DepartedClients(const DepartedClients&) = delete;
  ~DepartedClients();

  void add(std::shared_ptr<ClientScope> client);
  /// If `heir` has never had a current shell, gives it that of the latest client to leave, and the other
  /// shells that were opened for that client's commands. One with the same workspace is preferred, and under
  /// a sandbox no other will do, since its shells may write elsewhere.
  void hand_over_to(ClientScope& heir);

 private:
  void forget(ClientScope& client, const ClientScope* heir);

  ShellTable& table_;
  /// The latest first.
  std::deque<std::shared_ptr<ClientScope>> clients_;
};

}  // namespace shell_registry
