#pragma once

#include <chrono>
#include <optional>
#include <vector>

namespace shell_registry {

/// Ends every process in some sessions: first by asking, then by force.
class SessionKiller {
 public:
  explicit SessionKiller(std::vector<int> sessions) : sessions_(std::move(sessions)) {}

  /// How long to pause before the next step; nothing once all that can be ended are gone.
  std::optional<std::chrono::milliseconds> step();

 private:
  std::vector<int> sessions_;
  std::chrono::milliseconds paused_{0};
};

}  // namespace shell_registry
