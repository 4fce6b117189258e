#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "shell_registry/config.hpp"
#include "shell_registry/errors.hpp"

namespace shell_registry {

/// A command wants to connect to a host that `Isolation::hosts` does not allow.
struct HostQuestion {
  /// host:port.
  std::string host;
  /// A yes holds for all shells from then on, and a no until the shell's next command. The connection waits
  /// for two minutes at most. This may be called at any later time, on the event loop.
  std::function<void(bool allowed)> answer;
};

/// The caller's side of one request. Its functions run on the event loop, never inside the request itself.
template <class T>
struct Call {
  /// Runs exactly once, unless the call is cancelled first.
  std::function<void(Outcome<T>)> reply;
  /// Cancelling an execute call interrupts its command; cancelling another only ends its wait.
  std::stop_token cancel;
  /// If set, gets the latest line of output about once a second while the call waits.
  std::function<void(std::string)> progress;
  /// When the request arrived, if that was earlier: `Config::max_wait` counts from then.
  std::optional<Time> arrived;
  /// Takes the place of `Config::max_wait` while the call waits on a command.
  std::optional<Duration> max_wait;
  /// If set, the call runs and types nothing outside it. `Config::sandbox` holds as well.
  std::shared_ptr<const ClientSandbox> sandbox;
  /// If set, gets the questions that come up in the shell that the call waits on. If no waiting call has
  /// this, the answer is no.
  std::function<void(HostQuestion)> ask;
};

}  // namespace shell_registry
