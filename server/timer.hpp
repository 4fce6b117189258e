#pragma once

#include <functional>
#include <memory>

#include "shell_registry/registry.hpp"

namespace server {

/// Runs one action on the event loop, never inside a call of its own, and never once it has been destroyed.
class Timer {
 public:
  Timer(boost::asio::io_context& io, std::function<void()> action);

  /// Does nothing if it is set to ring sooner.
  void ring_by(shell_registry::Time time);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace server
