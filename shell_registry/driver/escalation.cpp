#include "shell_registry/driver/escalation.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

/// The shell is killed if it has not answered this long after its programs got KILL, but never sooner than
/// `least_shell_limit` after the stop began.
constexpr Duration shell_limit = 2s;
constexpr Duration least_shell_limit = 4s;
/// How long the command's `&` jobs, which Ctrl-C does not reach, outlast the shell's answer. Until then the
/// program in the foreground may be ending them in its own way.
constexpr Duration job_grace = 200ms;
/// How long a program must stand at its prompt for the next force to come early.
constexpr Duration asking_before_terminate = 200ms;
constexpr Duration asking_before_kill = 1s;
constexpr Duration alert_interval = 250ms;
/// bash forks while it abandons a step, and sleeps for a second if it can't. It gives up on a signal only
/// once that first sleep is over, so the next alert must come clearly later.
constexpr Duration abandoning_grace = 1250ms;

/// Nothing tells us when a process that is not our child has ended, so we look: often at first, then less.
constexpr Duration shortest_poll = 5ms;
constexpr Duration longest_poll = 25ms;

}  // namespace

void Escalation::on_abandoning() {
  next_alert_ = elapsed_ + abandoning_grace;
}

void Escalation::on_answer(Time now) {
  answered_at_ = elapsed_;
  due_ = now;
}

void Escalation::set_asking(bool asks) {
  asking_since_ = asks ? std::optional(asking_since_.value_or(elapsed_)) : std::nullopt;
}

/// The grace is for programs to save their work. So the next signal comes early if the program only stands at
/// its prompt, or if no survivor has had Ctrl-C.
void Escalation::hurry_on() {
  const Duration asking_for = elapsed_ - asking_since_.value_or(elapsed_);
  if (elapsed_ >= terminate_at_) {
    if (asking_for >= asking_before_kill) kill_at_ = std::min(kill_at_, elapsed_);
  } else if (asking_for >= asking_before_terminate ||
             (survivors_.missed_interrupt && elapsed_ - answered_at_.value_or(elapsed_) >= job_grace)) {
    terminate_at_ = elapsed_;
    asking_since_.reset();
  }
}

Escalation::Progress Escalation::alert(ProcessTree& tree) {
  tree.interrupt(alerts_);
  // Each alert queues a recovery line, so they thin out during a long grace.
  next_alert_ = elapsed_ + std::max(alert_interval, elapsed_ / 16);
  return alerts_++ == 0 ? Progress::alerted : Progress::alerted_again;
}

Escalation::Progress Escalation::advance(ProcessTree& tree, Time now, bool caught_up) {
  if (now < due_) return Progress::working;
  elapsed_ = now - start_;
  due_ = now + std::clamp(elapsed_ / 8, shortest_poll, longest_poll);

  const bool alert_due = !answered_at_ && elapsed_ >= next_alert_ && (caught_up || alerts_ == 0);
  const Progress progress = alert_due ? alert(tree) : Progress::working;

  hurry_on();
  using enum ProcessTree::Force;
  survivors_ = tree.stop(elapsed_ >= kill_at_ ? kill : elapsed_ >= terminate_at_ ? terminate : none);

  const bool time_is_up = elapsed_ >= std::max(kill_at_ + shell_limit, least_shell_limit);
  if (answered_at_ && (survivors_.count == 0 || time_is_up)) return Progress::done;
  if (!time_is_up || !caught_up) return progress;
  if (!beyond_reach().empty()) return Progress::stuck;
  tree.kill_shell();
  due_ = Time::max();
  return Progress::shell_killed;
}

}  // namespace shell_registry
