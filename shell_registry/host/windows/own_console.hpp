#pragma once

// What a helper does to the console that it is on. init.windows.ps1 resets it in the same way.

#include <cstddef>
#include <vector>

#include <windows.h>

namespace shell_registry {

inline constexpr std::size_t max_console_processes = 256;

/// What a new console has: lines are edited and echoed, and Ctrl-C is an event.
inline constexpr DWORD line_input_mode = 0x1F7;

/// How long to wait for a late Ctrl-C. The console starts a thread in each process to deliver it, and nothing
/// shows that one is still to come.
inline constexpr DWORD late_interrupt_ms = 100;

/// Restores the console's input modes, and discards unread input.
inline void reset_console_input(HANDLE input) {
  ::SetConsoleMode(input, line_input_mode);
  ::SetConsoleCP(CP_UTF8);
  ::FlushConsoleInputBuffer(input);
}

/// Only in this mode does a console pass on text and escape sequences as they were written.
inline void reset_console_output(HANDLE screen) {
  ::SetConsoleMode(screen,
                   ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  ::SetConsoleOutputCP(CP_UTF8);
}

/// Empty if there are more than we expect on one console.
inline std::vector<DWORD> console_processes() {
  std::vector<DWORD> pids(max_console_processes);
  const DWORD count = ::GetConsoleProcessList(pids.data(), pids.size());
  pids.resize(count <= pids.size() ? count : 0);
  return pids;
}

inline void press_key(HANDLE input, WORD key, wchar_t character, DWORD modifiers = 0) {
  INPUT_RECORD record{.EventType = KEY_EVENT};
  record.Event.KeyEvent = {TRUE, 1, key, 0, {character}, modifiers};
  DWORD count = 0;
  ::WriteConsoleInputW(input, &record, 1, &count);
}

}  // namespace shell_registry
