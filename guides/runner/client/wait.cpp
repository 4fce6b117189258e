#include "guides/runner/client/wait.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <sstream>

#include <poll.h>

namespace guide {
namespace {

constexpr double longest_slice_ms = 100;
constexpr int longest_retry_ms = 40;

std::atomic<bool> waits_aborted = false;

}  // namespace

int Deadline::slice_ms() const {
  if (waits_aborted) throw Aborted();
  return static_cast<int>(std::clamp(std::ceil(left().count() * 1000), 0.0, longest_slice_ms));
}

Timeout Deadline::missed(const std::string& what) const {
  std::ostringstream text;
  text.precision(3);
  text << "timed out after " << std::max(span_.count(), 0.0) << " s waiting for " << what;
  return Timeout(text.str());
}

bool holds_within(Deadline deadline, const std::function<bool()>& condition) {
  for (int gap_ms = 1; !condition(); gap_ms = std::min(2 * gap_ms, longest_retry_ms)) {
    if (deadline.passed()) return false;
    poll(nullptr, 0, std::min(gap_ms, deadline.slice_ms()));
  }
  return true;
}

void eventually(const std::string& what, const std::function<bool()>& condition, Deadline deadline) {
  if (!holds_within(deadline, condition)) throw deadline.missed(what);
}

void pause_for(Deadline deadline) {
  while (const int slice = deadline.slice_ms()) poll(nullptr, 0, slice);
}

bool waits_are_aborted() {
  return waits_aborted;
}

void abort_waits() {
  waits_aborted = true;
}

}  // namespace guide
