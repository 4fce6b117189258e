#pragma once

namespace shell_registry {

/// What the threads in a terminal's foreground group are doing at one instant.
struct Activity {
  /// In rising order of how surely it means "waiting for input".
  enum class Input {
    none,
    /// A process can't be inspected: it is setuid, or /proc is closed.
    unknown,
    /// Watches the terminal along with a socket, or for a moment only.
    polling,
    /// Watches the terminal, and expects nothing from the network or the clock.
    listening,
    /// Nothing but input can wake it.
    reading,
  };

  Input input = Input::none;
  /// Some thread is using a processor.
  bool running = false;
  /// Some other thread will wake by itself.
  bool ticking = false;
};

}  // namespace shell_registry
