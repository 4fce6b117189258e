#pragma once

#include <set>
#include <vector>

#include "shell_registry/host/posix/processes.hpp"

namespace shell_registry {

/// Follows the members of one Unix session. A process can only be born into a session, so it is enough to try
/// the pids that have been handed out since the last look, instead of listing all processes each time.
class SessionTracker {
 public:
  explicit SessionTracker(int leader)
      : leader_(leader), known_{leader}, last_look_{.last_pid = leader}, look_before_(last_look_) {}

  [[nodiscard]] Epoch now() const { return clock_.now(); }
  /// The live members, the leader included.
  std::vector<Process> members();
  /// The same without the leader. It reads nothing about a leader that is alone.
  std::vector<Process> members_except_shell();
  /// The present instant, from which the leader may start new processes.
  Snapshot snapshot();
  /// As `snapshot`, for a leader that has started nothing since the last look. The pids that were handed out
  /// while it was idle then need not be tried.
  Snapshot snapshot_after_idling();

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
