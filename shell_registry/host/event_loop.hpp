#pragma once

#include <functional>

#include "shell_registry/config.hpp"

namespace shell_registry {

/// Time, wake-ups and posted work. No function calls back before it returns.
class EventLoop {
 public:
  [[nodiscard]] virtual Time now() const = 0;
  /// `wake` runs when a shell has printed something or has exited, and at the time given to `wake_at`.
  virtual void on_wake(std::function<void()> wake) = 0;
  virtual void wake_at(Time time) = 0;
  virtual void post(std::function<void()> work) = 0;

 protected:
  ~EventLoop() = default;
};

}  // namespace shell_registry
