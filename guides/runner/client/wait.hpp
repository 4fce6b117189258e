#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

namespace guide {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

/// Something that was waited for did not happen in time.
struct Timeout : std::runtime_error {
  using runtime_error::runtime_error;
};

/// `abort_waits` was called.
struct Aborted : std::runtime_error {
  Aborted() : runtime_error("interrupted") {}
};

/// The end of a wait. A duration converts to one, counted from now.
class Deadline {
 public:
  template <class Rep, class Period>
  Deadline(std::chrono::duration<Rep, Period> span) : began_(Clock::now()), span_(span) {}

  [[nodiscard]] Seconds elapsed() const { return Clock::now() - began_; }
  [[nodiscard]] Seconds left() const { return span_ - elapsed(); }
  [[nodiscard]] bool passed() const { return left() <= Seconds::zero(); }
  /// How long one poll may block: briefly enough to notice `abort_waits`. Throws Aborted.
  [[nodiscard]] int slice_ms() const;
  [[nodiscard]] Timeout missed(const std::string& what) const;

 private:
  Clock::time_point began_;
  Seconds span_;
};

/// Tries `condition`, less and less often, until it holds. False if the time ran out.
[[nodiscard]] bool holds_within(Deadline deadline, const std::function<bool()>& condition);

/// The same, but throws a Timeout that names `what`.
void eventually(const std::string& what, const std::function<bool()>& condition,
                Deadline deadline = Seconds(20));

/// Sleeps. Throws Aborted.
void pause_for(Deadline deadline);

/// Makes every wait, on every thread, throw Aborted, so that destructors clean up. Safe in a signal handler.
void abort_waits();
[[nodiscard]] bool waits_are_aborted();

}  // namespace guide
