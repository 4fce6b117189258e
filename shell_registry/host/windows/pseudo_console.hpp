#pragma once

#include "base/windows/handle.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

/// A console without a window: Microsoft's own host if that lies beside this program, or else the system's.
class PseudoConsole {
 public:
  /// The console reads keys from `input`, and writes to `output`. Throws std::system_error.
  PseudoConsole(Size size, const base::Handle& input, const base::Handle& output);
  PseudoConsole(const PseudoConsole&) = delete;
  ~PseudoConsole() { close(); }

  [[nodiscard]] HPCON get() const { return console_; }
  /// Whether it passes output on as it was written, which the host does from version 1.22. The system's
  /// paints its screen buffer instead, some time later. That breaks long lines, turns tabs into spaces, and
  /// lets a mark overtake the text before it.
  [[nodiscard]] bool passes_output_on() const { return close_ != ::ClosePseudoConsole; }
  /// As when a window is closed, each process on it is told, and has five seconds. This does not wait.
  void close();

 private:
  HPCON console_ = nullptr;
  decltype(&::ClosePseudoConsole) close_ = ::ClosePseudoConsole;
};

}  // namespace shell_registry
