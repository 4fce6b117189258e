#pragma once

#include <sys/stat.h>

namespace shell_registry {

/// Each sandbox or container numbers its terminals from 0, so it takes the file system too to tell them
/// apart.
struct TerminalDevice {
  [[nodiscard]] bool is(const struct stat& file) const {
    return S_ISCHR(file.st_mode) && file.st_rdev == number && file.st_dev == file_system;
  }

  dev_t number = 0;
  dev_t file_system = 0;
};

struct InspectedTerminal {
  TerminalDevice device;
  /// It is the processes' controlling terminal, and so also their /dev/tty.
  bool controlling;
};

}  // namespace shell_registry
