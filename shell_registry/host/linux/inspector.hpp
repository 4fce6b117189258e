#pragma once

#include <vector>

#include "shell_registry/host/activity.hpp"
#include "shell_registry/host/linux/processes.hpp"
#include "shell_registry/host/posix/terminal_device.hpp"

namespace shell_registry {

struct InspectedTerminal {
  TerminalDevice device;
  /// It is the processes' controlling terminal, and so also their /dev/tty.
  bool controlling;
};

/// Asks the kernel what each thread of these processes is blocked in, and whether that is `terminal`.
Activity inspect_processes(const std::vector<Process>& processes, InspectedTerminal terminal);

}  // namespace shell_registry
