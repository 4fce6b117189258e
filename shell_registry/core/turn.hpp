#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <set>

#include "shell_registry/core/client_scope.hpp"

namespace shell_registry {

/// The call must wait for another turn.
struct Later {};

/// A call's chance to start: whose it is, how long it can wait, and what the calls ahead of it hold.
struct Turn {
  /// What is the same at each turn of one call.
  struct Caller {
    ClientScope& client;
    Time arrived;
    /// The call can wait for its turn until `limit`, and for its command until `command_limit`. Both are by
    /// the real clock, since a client that gave up on the call would cancel its command.
    Time limit;
    Time command_limit;
    std::shared_ptr<const ClientSandbox> sandbox;
    bool has_had_turn = false;
    /// The shell that is looking for an inner shell on this call's behalf. A copy has one for each of its two
    /// files.
    std::array<std::shared_ptr<Shell>, 2> awaited;
  };

  /// Whether the call may go on waiting, which it may until `time` or its own limit. If so, `wake` is brought
  /// forward to then.
  bool can_wait_until(Time time = Time::max()) {
    time = std::min(time, loop.from_real(caller->limit));
    if (now < time) wake = std::min(wake, time);
    return now < time;
  }
  /// Whether an earlier call, a stop or some quick work on a file is under way there.
  [[nodiscard]] bool is_occupied(Shell& shell) const {
    return taken.contains(&shell) || shell.stopping() || shell.is_briefly_busy();
  }
  /// Whether the shell was opened under the call's policy, and still keeps it.
  [[nodiscard]] bool may_use(Shell& shell) const {
    const std::string& policy = shell.root().spec().policy;
    if (!caller->sandbox) return policy.empty();
    const ShellProcess* process = shell.root().driver().process();
    return policy == caller->sandbox->policy && (process == nullptr || process->is_sandbox_intact());
  }
  [[nodiscard]] const Config& config() const { return caller->client.config; }

  const StallFreeLoop& loop;
  Time now;
  Caller* caller = nullptr;
  Time wake = Time::max();
  /// Shells that an earlier call holds.
  std::set<const Shell*> taken;
  /// The commands that calls in flight are going to report.
  std::function<bool(const Command&)> is_awaited;
};

}  // namespace shell_registry
