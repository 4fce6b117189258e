#include "shell_registry/driver/escalation.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

constexpr Duration terminate_after = 1s;
constexpr Duration kill_after = 2s;
constexpr Duration give_up_after = 4s;
/// For what is still tidying up after Ctrl-C when the shell is already back.
constexpr Duration straggler_grace = 200ms;
constexpr Duration alert_interval = 250ms;
constexpr Duration abandoning_grace = 1s;

/// Nothing tells us when a process that is not our child has ended, so we look: often at first, then less.
constexpr Duration shortest_poll = 5ms;
constexpr Duration longest_poll = 25ms;

}  // namespace

void Escalation::on_abandoning() {
  next_alert_ = watched_ + abandoning_grace;
}

void Escalation::on_answer(Time now) {
  answered_at_ = watched_;
  due_ = now;
}

Escalation::Progress Escalation::alert(ProcessTree& tree) {
  tree.interrupt(alerts_);
  next_alert_ = watched_ + alert_interval;
  return alerts_++ == 0 ? Progress::alerted : Progress::alerted_again;
}

Escalation::Progress Escalation::advance(ProcessTree& tree, Time now, bool caught_up) {
  if (now < due_) return Progress::working;
  watched_ += std::min(now - std::exchange(looked_, now), 2 * longest_poll);
  due_ = now + std::clamp(watched_ / 8, shortest_poll, longest_poll);

  const bool alert_due = !answered_at_ && watched_ >= next_alert_ && (caught_up || alerts_ == 0);
  const Progress progress = alert_due ? alert(tree) : Progress::working;

  auto force = ProcessTree::Force::none;
  if (watched_ >= terminate_after || (answered_at_ && watched_ - *answered_at_ >= straggler_grace)) {
    force = watched_ >= kill_after ? ProcessTree::Force::kill : ProcessTree::Force::terminate;
  }
  Survivors survivors = tree.stop(force);
  beyond_reach_ = std::move(survivors.beyond_reach);

  if (answered_at_ && (survivors.count == 0 || watched_ >= give_up_after)) return Progress::done;
  if (watched_ < give_up_after || !caught_up) return progress;
  if (!beyond_reach_.empty()) return Progress::stuck;
  tree.end_shell(ProcessTree::Force::kill);
  due_ = Time::max();
  return Progress::shell_killed;
}

}  // namespace shell_registry
