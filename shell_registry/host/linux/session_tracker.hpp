#pragma once

#include <set>
#include <vector>

#include "shell_registry/host/linux/processes.hpp"

namespace shell_registry {

/// Follows the members of one Unix session. A process can only be born into a session, so it is enough to try
/// the pids that have been handed out since the last look, instead of listing /proc each time.
class SessionTracker {
 public:
  explicit SessionTracker(int leader) : leader_(leader), known_{leader} {}

  [[nodiscard]] Epoch now() const { return clock_.now(); }
  /// The live ones, the leader included.
  std::vector<Process> members();
  /// The same without the leader. It reads nothing about a leader that is alone.
  std::vector<Process> followers();
  /// Says that the leader has started nothing since the last look, so that an idle time need not be searched.
  void skip_to(Epoch epoch);

 private:
  void add_newcomers(Epoch until);

  int leader_;
  EpochClock clock_;
  std::set<int> known_;
  /// A pid is handed out a moment before its process can be seen, so each is tried at two looks.
  Epoch last_look_;
  Epoch look_before_;
};

}  // namespace shell_registry
