#pragma once

// What `attach` and the live view have in common.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/registry.hpp"
#include "shell_registry/terminal/terminal.hpp"

namespace server {

using Cells = std::vector<shell_registry::Cell>;

/// Any bytes as one line of visible text, a cell for each column.
Cells cells_of(std::string_view text);

/// As much of a command as a viewer shows.
std::string shown_command(std::string_view command);

/// A shell's screen at one moment. A viewer starts from one, and skips ahead to one when it has fallen
/// behind.
struct Snapshot {
  /// `shells` must be what `Registry::peek` has just returned, so that the command fits the screen. Nothing
  /// if the shell is not among them.
  static std::optional<Snapshot> take(shell_registry::Registry& registry,
                                      const std::vector<shell_registry::ShellInfo>& shells,
                                      std::string_view shell_id);

  shell_registry::Size size;
  /// The terminal bytes that draw the screen.
  std::string repaint;
  /// The command that runs, if any.
  std::optional<std::string> command;
};

/// A viewer's own copy of a shell's screen. It differs from the server's in that it shows each command and
/// its end, and the echo of a person's keys.
class Mirror {
 public:
  explicit Mirror(const Snapshot& snapshot);

  /// True if the mirror may be wrong from here on, and should be replaced with a fresh snapshot's.
  [[nodiscard]] bool feed(std::string_view output);
  void begin_command(std::string_view command);
  /// Takes an `ending_caption`.
  void end_command(std::string_view caption);

  /// The screen, without the empty rows below the cursor.
  [[nodiscard]] shell_registry::Terminal::View view();
  [[nodiscard]] shell_registry::Terminal& terminal() { return terminal_; }
  [[nodiscard]] shell_registry::Size size() const { return size_; }
  /// The latest command, and whether it still runs.
  [[nodiscard]] const std::string& command() const { return command_; }
  [[nodiscard]] bool running() const { return running_; }

 private:
  void show_caption(std::string_view caption);

  shell_registry::Size size_;
  shell_registry::Terminal terminal_;
  std::string command_;
  bool running_;
  /// A caption has been shown, so this screen's rows are numbered differently from the server's.
  bool shifted_ = false;
};

}  // namespace server
