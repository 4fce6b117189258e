#include "shell_registry/shell/stall_free_loop.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

/// A reading of the clock that is later than expected by more than this shows a stall.
constexpr Duration max_lateness = 100ms;
/// What a stall counts for, so that deadlines still come on a machine that stalls all the time.
constexpr Duration stall_charge = 10ms;
/// Enough to read what has been printed during a stall, and to see that a command has ended.
constexpr Duration time_after_stall = 500ms;

}  // namespace

Time StallFreeLoop::now() const {
  auto& [latest, lost, stall_began, stall_ended] = readings_;
  const Time reading = real_.now() - lost;
  const Time expected = working_.use_count() > 1 ? latest : std::max(latest, alarm_);
  if (reading - max_lateness <= expected) return latest = reading;
  // Nobody knows when the stall began, so it is taken to have followed the latest reading.
  stall_began = latest + lost;
  stall_ended = latest += stall_charge;
  lost += reading - latest;
  return latest;
}

Time StallFreeLoop::from_real(Time deadline) const {
  const Time own = deadline - readings_.lost;
  return deadline < readings_.stall_began ? own : std::max(own, readings_.stall_ended + time_after_stall);
}

Time StallFreeLoop::halfway_to(Time deadline) const {
  const Time from = now();
  return deadline == Time::max() || deadline <= from + 2 * max_lateness ? deadline
                                                                        : from + (deadline - from) / 2;
}

void StallFreeLoop::on_wake(std::function<void()> wake) {
  real_.on_wake([this, wake = std::move(wake)] {
    const auto working = begin_work();
    wake();
  });
}

void StallFreeLoop::wake_at(Time time) {
  alarm_ = time;
  real_.wake_at(time == Time::max() ? time : time + readings_.lost);
}

void StallFreeLoop::post(std::function<void()> work) {
  real_.post([working = begin_work(), work = std::move(work)] { work(); });
}

std::shared_ptr<void> StallFreeLoop::begin_work() {
  readings_.latest = now();
  return working_;
}

}  // namespace shell_registry
