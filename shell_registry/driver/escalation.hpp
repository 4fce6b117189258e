#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// Stops a step with rising force: Ctrl-C, TERM at half of the grace, KILL at its end, and at last the shell
/// itself.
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

  Escalation(Time start, Duration grace) : start_(start), terminate_at_(grace / 2), kill_at_(grace) {}

  /// The shell is abandoning the step, and must not be disturbed while it does.
  void on_abandoning();
  /// The shell has ended the step, though some of its processes may live on.
  void on_answer(Time now);
  /// Whether the step's program is back at its prompt, and so is saving nothing.
  void set_asking(bool asks);
  /// `caught_up`: all that the shell had printed by now has been read.
  Progress advance(ProcessTree& tree, Time now, bool caught_up);

  /// When to call `advance` again.
  [[nodiscard]] Time due() const { return due_; }
  /// Whether an end mark can still change anything.
  [[nodiscard]] bool awaits_answer() const { return !answered_at_ && due_ != Time::max(); }
  [[nodiscard]] const std::vector<std::string>& beyond_reach() const { return survivors_.beyond_reach; }

 private:
  Progress alert(ProcessTree& tree);
  void hurry_on();

  Time start_;
  Time due_ = start_;
  int alerts_ = 0;

  /// All the durations from here on count from `start_`.
  Duration terminate_at_;
  Duration kill_at_;
  Duration elapsed_{};
  std::optional<Duration> asking_since_;
  Duration next_alert_{};
  std::optional<Duration> answered_at_;

  Survivors survivors_;
};

}  // namespace shell_registry
