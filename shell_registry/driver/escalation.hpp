#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// Stops a step with rising force: Ctrl-C, then TERM, then KILL, and at last the shell itself.
///
/// It goes by the time for which it has watched, not by the clock. While the server is stalled or overloaded,
/// a shell may have answered long ago, or may be unable to because nobody reads its terminal.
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

  explicit Escalation(Time start) : looked_(start) {}

  /// The shell is abandoning the step, and must not be disturbed while it does.
  void on_abandoning();
  /// The shell has ended the step, though some of its processes may live on.
  void on_answer(Time now);
  /// `caught_up`: all that the shell had printed by now has been read.
  Progress advance(ProcessTree& tree, Time now, bool caught_up);

  /// When to call `advance` again.
  [[nodiscard]] Time due() const { return due_; }
  /// Whether an end mark can still change anything.
  [[nodiscard]] bool awaits_answer() const { return !answered_at_ && due_ != Time::max(); }
  [[nodiscard]] const std::vector<std::string>& beyond_reach() const { return beyond_reach_; }

 private:
  Progress alert(ProcessTree& tree);

  Time looked_;
  Time due_ = looked_;
  int alerts_ = 0;

  /// These three are in watched time.
  Duration watched_{};
  Duration next_alert_{};
  std::optional<Duration> answered_at_;
  std::vector<std::string> beyond_reach_;
};

}  // namespace shell_registry
