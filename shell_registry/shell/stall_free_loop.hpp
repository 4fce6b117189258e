#pragma once

#include <functional>
#include <memory>

#include "shell_registry/host/event_loop.hpp"

namespace shell_registry {

/// A loop whose clock stands still while this process does: when it is suspended, swapped out or starved, or
/// its machine sleeps. Otherwise every deadline would have passed by the time that it goes on, and would be
/// judged before the output that has been waiting.
class StallFreeLoop final : public EventLoop {
 public:
  explicit StallFreeLoop(EventLoop& real) : real_(real) {}
  StallFreeLoop(const StallFreeLoop&) = delete;

  [[nodiscard]] Time now() const override;
  void on_wake(std::function<void()> wake) override;
  void wake_at(Time time) override;
  void post(std::function<void()> work) override;

  /// When to wake on the way to `deadline`. A stall shows only as a late alarm. With a single alarm, a stall
  /// that ended just after the deadline would pass unseen, and would use up all the time until then.
  [[nodiscard]] Time halfway_to(Time deadline) const;
  /// The time by the real clock, which goes on during a stall, as a client's does.
  [[nodiscard]] Time real_now() const { return real_.now(); }
  /// Turns a deadline by the real clock into one by this clock. If it has passed during a stall, the result
  /// is a moment after the stall.
  [[nodiscard]] Time from_real(Time deadline) const;

 private:
  /// What `now` has found out.
  struct Readings {
    Time latest;
    /// How far it is behind the real clock.
    Duration lost{};
    /// The latest stall: when it began by the real clock, and when it ended by this one.
    Time stall_began;
    Time stall_ended;
  };

  /// The loop counts as working for as long as the result is kept. While it works, any long gap between
  /// readings is a stall.
  [[nodiscard]] std::shared_ptr<void> begin_work();

  EventLoop& real_;
  mutable Readings readings_{.latest = real_.now()};
  /// When the loop is to wake. Until then a gap between readings is no stall, since nothing is due.
  Time alarm_ = Time::max();
  /// Shared by the work that is running or posted, which may destroy this loop.
  std::shared_ptr<void> working_ = std::make_shared<bool>();
};

}  // namespace shell_registry
