#pragma once

#include <vector>

#include <sys/types.h>

#include "shell_registry/host/activity.hpp"
#include "shell_registry/host/linux/processes.hpp"

namespace shell_registry {

struct TerminalDevice {
  dev_t number;
  /// It is the processes' controlling terminal, and so also their /dev/tty.
  bool controlling;
};

/// Asks the kernel what each thread of these processes is blocked in, and whether that is `terminal`.
Activity inspect_processes(const std::vector<Process>& processes, TerminalDevice terminal);

}  // namespace shell_registry
