#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// Stops a command line with rising force: Ctrl-C, then TERM, then KILL, and at last the shell itself.
class Escalation {
 public:
  enum class Progress {
    working,
    /// The shell has been alerted, and may have dropped what it had read ahead.
    alerted,
    alerted_again,
    done,
    /// The shell is waiting for processes that we may not signal.
    stuck,
    shell_killed,
  };

  explicit Escalation(Time start) : start_(start) {}

  /// The shell has ended the command, though some of its processes may live on.
  void on_answer(Time now) { answered_at_ = due_ = now; }
  Progress advance(ProcessTree& tree, Time now);

  /// When to call `advance` again.
  [[nodiscard]] Time due() const { return due_; }
  [[nodiscard]] bool answered() const { return answered_at_.has_value(); }
  [[nodiscard]] const std::vector<std::string>& beyond_reach() const { return beyond_reach_; }

 private:
  Time start_;
  Time due_ = start_;
  Time next_alert_ = start_;
  std::optional<Time> answered_at_;
  std::vector<std::string> beyond_reach_;
};

}  // namespace shell_registry
