#pragma once

#include <algorithm>
#include <chrono>

#include "shell_registry/config.hpp"

namespace server::session {

/// When a session without clients ends.
struct Lifetime {
  using Duration = shell_registry::Duration;
  using Time = shell_registry::Time;

  static constexpr std::chrono::hours max_without_client{24};
  static constexpr std::chrono::seconds min_look_gap{1};

  /// When to look again. A time no later than `now` means that the session is over. While a command runs, the
  /// looks go on, because no event announces the end of a command that is refused before it begins.
  [[nodiscard]] Time next_look(Time now, bool command_runs) const {
    const Duration stay = std::min<Duration>(linger, max_without_client);
    const Time look = command_runs ? now + std::max<Duration>(stay, min_look_gap)
                                   : std::max(client_left, command_ended) + stay;
    return std::min<Time>(look, client_left + max_without_client);
  }

  /// The --linger of the last client to leave.
  Duration linger{};
  Time client_left;
  Time command_ended;
};

}  // namespace server::session
