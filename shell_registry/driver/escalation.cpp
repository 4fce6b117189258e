#include "shell_registry/driver/escalation.hpp"

namespace shell_registry {
namespace {

constexpr Duration terminate_after = std::chrono::seconds(1);
constexpr Duration kill_after = std::chrono::seconds(2);
constexpr Duration give_up_after = std::chrono::seconds(4);
/// For what is still tidying up after Ctrl-C when the shell is already back.
constexpr Duration straggler_grace = std::chrono::milliseconds(200);
constexpr Duration alert_interval = std::chrono::milliseconds(250);

}  // namespace

Escalation::Progress Escalation::step(Pty& pty, Time now, bool answered) {
  if (answered && !answered_at_) answered_at_ = now;
  const Duration elapsed = now - start_;

  // The alert comes first, so that it is pending when the shell's child ends and the line would go on.
  const bool alert = !answered && now >= next_alert_;
  if (alert) {
    pty.alert_shell();
    // Not at every tick: the shell would get one too, just as it is ending the command.
    pty.interrupt_foreground();
    next_alert_ = now + alert_interval;
  }

  Pty::Force force = Pty::Force::none;
  if (elapsed >= terminate_after || (answered && now - *answered_at_ >= straggler_grace)) {
    force = elapsed >= kill_after ? Pty::Force::kill : Pty::Force::terminate;
  }
  Survivors survivors = pty.signal_command(force);
  beyond_reach_ = std::move(survivors.beyond_reach);

  if (answered && survivors.count == 0) return Progress::done;
  if (elapsed < give_up_after) return alert ? Progress::alerted : Progress::working;
  if (answered) return Progress::done;
  if (!beyond_reach_.empty()) return Progress::stuck;
  pty.kill_shell();
  return Progress::shell_killed;
}

}  // namespace shell_registry
