#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include <sys/ioctl.h>
#include <termios.h>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/posix/terminal_device.hpp"
#include "shell_registry/host/posix/watched_descriptor.hpp"
#include "shell_registry/host/tty.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

/// A pseudo-terminal. We hold the programs' side open too, to see its input queue and reset its modes.
class Pty final : public Tty {
 public:
  /// All terminals share `last_addressed`: when any shell was last given a command or input.
  /// `root` leads to the root directory of a shell that has terminals of its own, and is otherwise empty.
  /// Throws std::system_error.
  Pty(AsioLoop& loop, Size size, Time& last_addressed, std::string root);

  [[nodiscard]] const std::string& path() const override { return path_; }
  std::size_t take_turn() override;
  std::string_view read() override;
  std::size_t type(std::string_view bytes) override;
  [[nodiscard]] std::optional<TerminalModes> modes() const override;
  [[nodiscard]] std::optional<std::size_t> unread_input() const override;
  [[nodiscard]] std::size_t input_room() const override;
  void reset() override;

  [[nodiscard]] int master() const { return master_.get(); }
  [[nodiscard]] int slave() const { return slave_.get(); }
  [[nodiscard]] TerminalDevice device() const { return device_; }
  /// Nothing if the kernel does not say, as gVisor doesn't.
  [[nodiscard]] std::optional<int> foreground_group() const;
  /// Whether any process at all is blocked in a read of this terminal. Only Linux itself says.
  [[nodiscard]] std::optional<bool> has_blocked_reader() const;
  /// Has the terminal send SIGINT to its foreground group. That reaches sudo's children too, whatever the
  /// terminal's modes.
  void interrupt_foreground() const;
  /// `send` gets the signal for Ctrl-C and each key like it, and says whether it has sent that in the
  /// kernel's place.
  void on_signal_key(std::function<bool(int signal)> send) { send_key_signal_ = std::move(send); }
  /// The shell has been given something to do, so its output goes before the others' for a moment.
  void prioritise();

 private:
  void await_output();
  void on_readable();
  [[nodiscard]] bool turns_readers_away() const;
  /// The signal that this key stands for, or 0.
  [[nodiscard]] int signal_for(char key) const;
  void discard_input();

  AsioLoop& loop_;
  std::string root_;
  WatchedDescriptor master_;
  base::Descriptor slave_;
  std::string path_;
  TerminalDevice device_;
  termios modes_{};
  winsize size_{};
  bool names_foreground_ = false;
  std::function<bool(int)> send_key_signal_;
  bool shows_readers_ = false;
  /// Something has been typed since the input was last discarded.
  bool typed_ = false;

  Time& last_addressed_;
  Time addressed_;
  AsioLoop::Timer rest_;
  std::size_t turn_ = 0;
  /// The kernel hands over no more at once.
  std::array<char, 4096> buffer_;
};

}  // namespace shell_registry
