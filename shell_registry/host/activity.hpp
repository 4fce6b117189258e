#pragma once

#include <cstdint>
#include <optional>

namespace shell_registry {

/// What a command's threads are doing at one instant: those in the terminal's foreground, and any other that
/// reads the terminal.
struct Activity {
  /// In rising order of how surely it means "waiting for input".
  enum class Input {
    none,
    /// A process can't be inspected: it is setuid or of another architecture, or the kernel does not say.
    unknown,
    /// Watches the terminal along with a socket, or for a moment only.
    polling,
    /// Watches the terminal, and expects nothing from the network or the clock.
    listening,
    /// Nothing but input can wake it.
    reading,
  };

  /// What can still be guessed on a kernel that does not show what a process is blocked in, as gVisor and
  /// macOS don't.
  enum class Estimate {
    /// The kernel does show that.
    not_needed,
    /// Only the terminal and the use of the processors can tell.
    no_hint,
    /// The shell has no child to wait for, so it is probably in its `read`.
    shell_may_read,
  };

  Input input = Input::none;
  /// Some thread is using a processor.
  bool running = false;
  /// Some other thread will wake by itself.
  bool ticking = false;
  /// How many bytes the threads have written so far, which tells their output from a job's. It is known only
  /// if one of them may be waiting for input.
  std::optional<std::uint64_t> written;
  /// Changes whenever they have used a processor for some milliseconds.
  std::uint64_t work = 0;
  /// They run behind a relay such as ssh, so none of the above is known.
  bool out_of_sight = false;
  Estimate estimate = Estimate::not_needed;
};

}  // namespace shell_registry
