#include "shell_registry/driver/escalation.hpp"

#include <utility>

namespace shell_registry {
namespace {

constexpr Duration terminate_after = std::chrono::seconds(1);
constexpr Duration kill_after = std::chrono::seconds(2);
constexpr Duration give_up_after = std::chrono::seconds(4);
/// For what is still tidying up after Ctrl-C when the shell is already back.
constexpr Duration straggler_grace = std::chrono::milliseconds(200);
constexpr Duration alert_interval = std::chrono::milliseconds(250);
/// Nothing tells us when a process that is not our child has ended, so we look this often.
constexpr Duration poll_interval = std::chrono::milliseconds(5);

}  // namespace

Escalation::Progress Escalation::advance(ProcessTree& tree, Time now) {
  if (now < due_) return Progress::working;
  due_ = now + poll_interval;
  const Duration elapsed = now - start_;

  // The alert comes first, so that it is pending when the shell's child ends and the line would go on.
  Progress progress = Progress::working;
  if (!answered() && now >= next_alert_) {
    tree.alert_shell();
    // Only with an alert: sent more often, a Ctrl-C would reach the shell just as it is ending the command.
    tree.interrupt_foreground();
    progress = next_alert_ == start_ ? Progress::alerted : Progress::alerted_again;
    next_alert_ = now + alert_interval;
  }

  auto force = ProcessTree::Force::none;
  if (elapsed >= terminate_after || (answered() && now - *answered_at_ >= straggler_grace)) {
    force = elapsed >= kill_after ? ProcessTree::Force::kill : ProcessTree::Force::terminate;
  }
  Survivors survivors = tree.signal_command(force);
  beyond_reach_ = std::move(survivors.beyond_reach);

  if (answered() && survivors.count == 0) return Progress::done;
  if (elapsed < give_up_after) return progress;
  if (answered()) return Progress::done;
  if (!beyond_reach_.empty()) return Progress::stuck;
  tree.kill_shell();
  due_ = Time::max();
  return Progress::shell_killed;
}

}  // namespace shell_registry
