#pragma once

#include <optional>

#include <windows.h>

namespace shell_registry {

/// Nothing if the process still runs after `wait_ms`. A status such as 0xC0000005 is negative, as shells show
/// it.
inline std::optional<int> exit_code_of(HANDLE process, DWORD wait_ms = 0) {
  DWORD code = 1;
  if (::WaitForSingleObject(process, wait_ms) == WAIT_TIMEOUT) return std::nullopt;
  ::GetExitCodeProcess(process, &code);
  return static_cast<int>(code);
}

inline int await_exit(HANDLE process) {
  return exit_code_of(process, INFINITE).value_or(1);
}

}  // namespace shell_registry
