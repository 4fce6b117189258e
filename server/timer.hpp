#pragma once

#include <functional>
#include <memory>

#include "shell_registry/registry.hpp"

namespace server {

/// Runs one action on the event loop, never from inside `ring_by`, and never after the timer has been
/// destroyed.
class Timer {
 public:
  Timer(boost::asio::io_context& io, std::function<void()> action);

  /// Does nothing if the timer is already set for an earlier time.
  void ring_by(shell_registry::Time time);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace server
