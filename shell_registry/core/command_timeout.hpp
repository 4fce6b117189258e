#pragma once

#include <optional>

#include "shell_registry/config.hpp"

namespace shell_registry {

/// When the running command is stopped, if ever. Its Shell is the only owner.
class CommandTimeout {
 public:
  CommandTimeout() = default;
  explicit CommandTimeout(std::optional<Duration> limit) : limit_(limit) {}

  /// The shell is ready for the command. The time that it took to start does not count.
  void start(Time now) { deadline_ = limit_ ? now + *limit_ : Time::max(); }
  /// From now on the command may run for ever.
  void lift() { *this = {}; }

  [[nodiscard]] Time deadline() const { return deadline_; }
  /// Only while there is a deadline.
  [[nodiscard]] Duration limit() const { return *limit_; }

 private:
  std::optional<Duration> limit_;
  Time deadline_ = Time::max();
};

}  // namespace shell_registry
