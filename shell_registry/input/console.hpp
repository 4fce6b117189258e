#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/input/input_queue.hpp"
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
    /// Set when the program may have just learnt it, and so may address rows by number.
    std::optional<int> cursor_row;
  };

  Shown show(std::string_view bytes, Time now);
  /// False if the queue is full.
  bool type(std::vector<std::string> pieces, Time now);
  void hide_echo_of(std::string_view secret) { echo_.hide(secret); }
  /// Returns what was held back as a possible echo.
  std::string stop_hiding() { return std::string(echo_.reset()); }

  void begin_command(Time now);
  /// Returns how much input the command left unread.
  std::size_t end_command(Pty& pty);

  /// Types what is due, and if `asked`, looks whether the program waits. Returns when to call it again.
  /// Output may be delivered meanwhile.
  Time advance(Pty& pty, Time now, bool asked);
  /// For a question out of the blue, when there are no recent samples to go by.
  void confirm(Pty& pty, Time now);

  [[nodiscard]] const std::optional<InputWait>& wait() const { return detector_.wait(); }
  /// A wait stays reported until there is new input or output.
  [[nodiscard]] bool wait_reported() const { return wait_reported_; }
  void report_wait() { wait_reported_ = true; }
  [[nodiscard]] std::size_t pending_input(const Pty& pty) const;
  [[nodiscard]] Terminal& terminal() { return terminal_; }

 private:
  void sample(Pty& pty, Time now);
  void answer_queries(Pty& pty, Time now);

  Terminal terminal_;
  EchoFilter echo_;
  InputQueue queue_;
  WaitDetector detector_;
  std::string answers_;
  bool typed_ = false;
  bool wait_reported_ = false;
};

}  // namespace shell_registry
