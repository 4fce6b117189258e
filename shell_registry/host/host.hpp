#pragma once

#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"

namespace shell_registry {

/// Everything that the shells need from outside this library. Tests substitute a fake, clock included.
class Host {
 public:
  /// Ends the processes that remain, and removes the private files.
  virtual ~Host() = default;

  [[nodiscard]] virtual EventLoop& loop() = 0;
  [[nodiscard]] virtual Machine& machine() = 0;
  [[nodiscard]] virtual PrivateFiles& files() = 0;
};

}  // namespace shell_registry
