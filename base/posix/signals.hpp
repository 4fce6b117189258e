#pragma once

#include <csignal>
#include <functional>
#include <thread>
#include <utility>

#include <pthread.h>

namespace base {

/// Blocks every signal in this thread for as long as it lives.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

/// A thread that takes none of the process's signals. Throws std::system_error.
inline std::thread start_thread(std::function<void()> work) {
  const BlockedSignals inherited;
  return std::thread(std::move(work));
}

}  // namespace base
