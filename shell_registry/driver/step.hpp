#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/driver/saved_state.hpp"

namespace shell_registry {

/// The status of a command that Ctrl-C has ended.
constexpr int interrupted_code = 130;

/// Gives a program of the server's own and its arguments, for a terminal's path. The path is known only when
/// the step is sent, since a shell that fails to start is tried again on another terminal.
using HelperWords = std::function<std::vector<std::string>(const std::string&)>;

struct CommandOrder {
  std::string text;
  /// The directory to change to before the command.
  std::optional<std::string> directory;
  bool tty = true;
  /// If set, it runs in place of the text, and leaves no trace in the shell: not even in `$?`.
  HelperWords helper;
};

/// Text for a shell to run. A command is one step among those that prepare for it and follow it up.
struct Step {
  enum class Kind {
    setup,
    hooks,
    save_state,
    restore_state,
    adopt_environment,
    change_directory,
    /// An internal step that stands in a command's place.
    helper,
    command,
    /// The EXIT trap of a command that was cut short. Its output is the command's.
    exit_trap,
  };

  /// Whether it is the server's own, and not the caller's code.
  [[nodiscard]] bool internal() const { return kind < Kind::command; }
  /// Whether it is what a CommandOrder has asked for.
  [[nodiscard]] bool is_ordered() const { return kind == Kind::helper || kind == Kind::command; }
  /// A command can define hooks, and a helper writes the files that it is told to.
  [[nodiscard]] bool may_run_callers_code() const { return kind == Kind::hooks || kind >= Kind::helper; }
  /// Whether the text may go by way of a file. Hooks and traps must run at top level, and not within a
  /// sourced file.
  [[nodiscard]] bool by_file() const {
    return kind != Kind::hooks && kind != Kind::exit_trap && kind != Kind::save_state;
  }

  Kind kind = Kind::setup;
  /// The code to run. For a change of directory and the kinds that concern state, it is written only when the
  /// step is sent.
  std::string text;
  /// Where a change of directory leads.
  std::string target;
  /// How much a save must cover.
  Change unsaved = Change::anything;
  bool tty = true;
  HelperWords helper;

  // These are set when the step is sent.
  /// Where it writes, unless that is the terminal.
  std::optional<std::string> pipe;
  int number = 0;
  int attempts = 0;
  Time sent;
  bool may_change_state = false;
  bool leaves_shell_unchanged = false;
  bool was_stuck = false;
  /// When to send the recovery line, and how long to wait before sending it once more.
  Time recover_at;
  Duration recover_again_after;

  // These come from the step's marks.
  bool begun = false;
  bool abandoned = false;
  int exit_code = 0;
  bool has_hooks = false;
  bool set_exit_trap = false;
};

}  // namespace shell_registry
