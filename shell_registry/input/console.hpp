#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/input/input_queue.hpp"
#include "shell_registry/input/liveness_meter.hpp"
#include "shell_registry/input/wait_detector.hpp"
#include "shell_registry/terminal/echo_filter.hpp"
#include "shell_registry/terminal/terminal.hpp"

namespace shell_registry {

/// What a person at the terminal would do: watch the screen, notice a question, and type.
class Console {
 public:
  explicit Console(Size size) : terminal_(size) {}

  struct Shown {
    /// Without the echo of hidden input. Valid until the next call.
    std::string_view bytes;
    /// Set when the terminal has answered a query: the program may go on to address rows by number.
    std::optional<int> cursor_row;
  };

  Shown show(std::string_view bytes, Time now);
  /// For a person who attaches: the end of what a command without a terminal has written.
  void show_piped(std::string_view bytes, Time now);
  /// False if the queue is full.
  bool type(std::vector<std::string> pieces, Time now);
  /// Whether what is typed now is a password. A raw terminal's modes can't tell, so there the prompt does.
  [[nodiscard]] bool hides_input(const Tty& tty) {
    return hides_input(tty.modes().value_or(TerminalModes{}));
  }
  [[nodiscard]] bool at_shell_prompt(const Tty& tty);
  /// As `at_shell_prompt`, but false at what could be the prompt of a REPL on this machine.
  [[nodiscard]] bool at_launchers_prompt(const Tty& tty);
  void hide_echo_of(std::string_view secret) { echo_.hide(secret); }
  /// Returns what was held back as a possible echo.
  std::string stop_hiding() { return std::string(echo_.reset()); }

  /// Answers a question that no caller can see with end-of-file, which says no as a line or as a key.
  void decline(Time now) { type({"\4"}, now); }

  void begin_command(Time now);
  /// Returns how much input the command left unread.
  std::size_t end_command(Tty& tty);

  /// Types what is due. Returns when to call it again.
  Time advance(Tty& tty, Time now);

  /// When to look whether the program waits. `asked`: somebody wants to know.
  [[nodiscard]] Time next_sample(bool asked) const;
  /// The first half of a look at whether the program waits: asks the system. Nothing if the program is busy,
  /// or has input to read.
  std::optional<WaitDetector::Sample> sample(ShellProcess& process, Time now);
  /// The second half: judges the sample. Show all waiting output between the two halves, since a program
  /// prints its prompt before it blocks.
  void judge(std::optional<WaitDetector::Sample> sample, Tty& tty, Time now);

  [[nodiscard]] const std::optional<InputWait>& wait() const { return detector_.wait(); }
  /// The time and the number of a wait stay the same until the program gets input or prints.
  [[nodiscard]] Time wait_began() const { return detector_.last_event().at; }
  [[nodiscard]] std::uint64_t wait_number() const { return detector_.last_event().number; }
  /// What the command was doing, as of the latest look.
  [[nodiscard]] note::Liveness liveness(Time now) const { return liveness_.judge(now); }
  [[nodiscard]] Time looked() const { return liveness_.looked(); }
  [[nodiscard]] std::size_t pending_input(const Tty& tty) const;
  [[nodiscard]] Terminal& terminal() { return terminal_; }

 private:
  [[nodiscard]] bool hides_input(const TerminalModes& modes);
  void answer_queries(Tty& tty, Time now);

  Terminal terminal_;
  EchoFilter echo_;
  InputQueue queue_;
  WaitDetector detector_;
  LivenessMeter liveness_;
  std::string answers_;
  bool typed_ = false;
};

}  // namespace shell_registry
