#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/host/host.hpp"

namespace shell_registry {

/// Stops a command line with rising force: Ctrl-C, then TERM, then KILL, and at last the shell itself.
class Escalation {
 public:
  /// How often to call `step`: nothing tells us when a stranger's child has ended.
  static constexpr Duration tick = std::chrono::milliseconds(5);

  enum class Progress {
    working,
    /// The shell has been alerted, and may have dropped what it had read ahead.
    alerted,
    done,
    /// The shell is waiting for processes that we may not signal.
    stuck,
    shell_killed,
  };

  explicit Escalation(Time start) : start_(start) {}

  /// `answered`: the shell has ended the command, though some of its processes may live on.
  Progress step(Pty& pty, Time now, bool answered);
  [[nodiscard]] const std::vector<std::string>& beyond_reach() const { return beyond_reach_; }

 private:
  Time start_;
  Time next_alert_ = start_;
  std::optional<Time> answered_at_;
  std::vector<std::string> beyond_reach_;
};

}  // namespace shell_registry
