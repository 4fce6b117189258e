#include "base/posix/thread.hpp"

#include <utility>

#include "base/posix/blocked_signals.hpp"

namespace base {

std::thread start_thread(std::function<void()> work) {
  const BlockedSignals inherited;
  return std::thread(std::move(work));
}

}  // namespace base
